//! Saved failures: a folder each under .judge/failures, whole in itself.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Setting;
use super::shrink::Studied;
use super::trial::Exhibit;
use crate::digest::Digest;
use crate::error::{Error, Result, refuse};
use crate::events::VERSION;
use crate::files::{self, DraftFolder};
use crate::problem::{Comparison, Extras, Problem, Protocol, Rules, Source, Test, games, kattis};
use crate::process::Limits;
use crate::toolchain::ProgramSpec;
use crate::units::Size;
use crate::verdict::{Reason, Verdict};

pub const SAVE_FOLDER: &str = ".judge";
pub const INPUT: &str = "failure.in";
pub const STDIN: &str = "stdin";
const ANSWER: &str = "failure.ans";
const RECORD: &str = "failure.json";
const FAILURES: &str = "failures";
/// Holds the name of the failure saved last.
const LATEST: &str = "latest";
const FORMAT: u32 = 1;

/// failure.json. Users keep these: add a field with a default, and never change one.
#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    version: String,
    problem: String,
    builtin: Option<String>,
    solution: ProgramSpec,
    case: String,
    seed: Option<u64>,
    verdict: Verdict,
    reason: Option<Reason>,
    message: String,
    flaky: bool,
    /// False if the problem's programs failed before the solution ran.
    replayable: bool,
    time_limit_ms: u64,
    memory_limit_bytes: u64,
    output_limit_bytes: Option<u64>,
    program_time_limit_ms: u64,
    program_memory_limit_bytes: u64,
    checkers: Vec<ProgramSpec>,
    interactor: Option<ProgramSpec>,
    protocol: Protocol,
    comparison: Comparison,
    package: Option<kattis::Format>,
    extras: Extras,
    sanitize: bool,
    sandbox: Option<Vec<PathBuf>>,
}

/// A failure read back from its folder.
#[derive(Clone)]
pub struct Saved {
    pub folder: PathBuf,
    record: Record,
    /// Where the judge ran when it saved this, which the record's paths are relative to.
    base: PathBuf,
}

impl Record {
    pub(super) fn of(
        setting: &Setting,
        problem: &Problem,
        solution: &ProgramSpec,
        studied: &Studied,
    ) -> Self {
        let (Exhibit { case, outcome }, rules) = (studied.best(), &problem.rules);
        Self {
            format: FORMAT,
            version: VERSION.into(),
            problem: problem.name.clone(),
            builtin: problem.game.map(|game| game.name.into()),
            solution: solution.clone(),
            case: case.name.clone(),
            seed: case.seed,
            verdict: Verdict::of(outcome.reason()),
            reason: outcome.reason(),
            message: outcome.fault.as_ref().map(|fault| fault.message.clone()).unwrap_or_default(),
            flaky: studied.flaky,
            replayable: case.defect.is_none(),
            time_limit_ms: rules.time.as_millis() as u64,
            memory_limit_bytes: rules.memory.0,
            output_limit_bytes: rules.output.map(|limit| limit.0),
            program_time_limit_ms: rules.program_limits.time.as_millis() as u64,
            program_memory_limit_bytes: rules.program_limits.memory.0,
            checkers: rules.checkers.clone(),
            interactor: rules.interactor.clone(),
            protocol: rules.protocol,
            comparison: rules.comparison,
            package: rules.package,
            extras: case.extras.clone(),
            sanitize: setting.sanitize,
            sandbox: setting.sandbox.clone(),
        }
    }

    /// The folder is named after its content, so the same failure is kept once, and judges that
    /// share a folder never overwrite each other's.
    pub(super) fn save(&self, studied: &Studied) -> io::Result<PathBuf> {
        let record = serde_json::to_vec_pretty(self)?;
        let mut contents = vec![(RECORD.to_owned(), &record[..])];
        contents.extend(contents_of(studied.best(), "failure", ""));
        if studied.smaller.is_some() {
            contents.extend(contents_of(&studied.original, "original", "original-"));
        }
        let root = Path::new(SAVE_FOLDER);
        let draft = DraftFolder::inside(&root.join(FAILURES))?;
        let mut digest = Digest::default();
        for (name, content) in contents {
            draft.write(Path::new(&name), content)?;
            digest.add(name).add(content);
        }
        let plain = |character: char| if character.is_ascii_alphanumeric() { character } else { '-' };
        let title: String = format!("{}-{}", self.problem, self.case).chars().map(plain).take(48).collect();
        let name = format!("{}-{}", title.trim_start_matches('-'), &digest.name()[..8]);
        let folder = root.join(FAILURES).join(name.trim_start_matches('-'));
        draft.publish(&folder)?;
        files::write_atomically(&root.join(".gitignore"), b"*\n")?;
        if self.replayable {
            files::write_atomically(&root.join(LATEST), files::name_of(&folder).as_bytes())?;
        }
        Ok(folder)
    }
}

fn contents_of<'a>(
    Exhibit { case, outcome }: &'a Exhibit,
    stem: &str,
    prefix: &str,
) -> Vec<(String, &'a [u8])> {
    let evidence = &outcome.evidence;
    let mut contents = vec![
        (format!("{stem}.in"), &case.input[..]),
        (format!("{prefix}{STDIN}"), evidence.stdin.as_deref().unwrap_or(&case.input)),
        (format!("{prefix}output.txt"), &evidence.output),
        (format!("{prefix}stderr.txt"), &evidence.errors),
    ];
    // A checker that needs no answer is still given an empty one.
    let answer = case.answer.as_deref().or(evidence.stdin.is_none().then_some(&[]).map(|empty| &empty[..]));
    contents.extend(answer.filter(|_| case.defect.is_none()).map(|answer| (format!("{stem}.ans"), answer)));
    let optional = [("transcript.txt", &evidence.transcript), ("remarks.txt", &evidence.remarks)];
    contents.extend(
        optional
            .into_iter()
            .filter(|(_, content)| !content.is_empty())
            .map(|(name, content)| (format!("{prefix}{name}"), &content[..])),
    );
    contents
}

impl Saved {
    /// A failure's folder, a file in it, or its name. Without one, the latest.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let failures = Path::new(SAVE_FOLDER).join(FAILURES);
        let folder = match given {
            Some(path) if path.is_file() => files::folder_of(path).to_owned(),
            Some(path) if !path.exists() && failures.join(path).is_dir() => failures.join(path),
            Some(path) => path.to_owned(),
            None => match std::fs::read_to_string(Path::new(SAVE_FOLDER).join(LATEST)) {
                Ok(name) => failures.join(name.trim()),
                Err(_) => refuse!(
                    "no failure has been saved in this folder; run `judge test` or `judge stress` first"
                ),
            },
        };
        if !folder.join(RECORD).is_file() {
            refuse!(
                "{} is not a saved failure: there is no {RECORD} in it; look in {}",
                folder.display(),
                failures.display()
            );
        }
        let record = Self::read_record(&folder.join(RECORD))?;
        if !record.replayable {
            refuse!(
                "{} cannot be replayed, because the solution never ran: {}",
                folder.display(),
                record.message
            );
        }
        let base = folder
            .ancestors()
            .find(|ancestor| ancestor.ends_with(SAVE_FOLDER))
            .and_then(Path::parent)
            .map(files::shorten)
            .unwrap_or_default();
        Ok(Self { folder, record, base })
    }

    fn read_record(path: &Path) -> Result<Record> {
        let damaged =
            |cause: serde_json::Error| Error::Usage(format!("{} is damaged: {cause}", path.display()));
        let value: serde_json::Value = serde_json::from_str(&files::read_settings(path)?).map_err(damaged)?;
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            refuse!(
                "{} has format {}, and this judge reads format {FORMAT}; upgrade it",
                path.display(),
                value["format"]
            );
        }
        serde_json::from_value(value).map_err(damaged)
    }

    fn rebased(&self, program: &ProgramSpec) -> ProgramSpec {
        ProgramSpec { folder: files::shorten(&self.base.join(&program.folder)), ..program.clone() }
    }

    pub fn solution(&self) -> ProgramSpec {
        self.rebased(&self.record.solution)
    }

    pub fn sanitize(&self) -> bool {
        self.record.sanitize
    }

    pub fn sandbox(&self) -> Option<Vec<PathBuf>> {
        self.record.sandbox.clone()
    }

    /// The problem as it was judged, with the saved case as its only test.
    pub fn problem(&self) -> Result<Problem> {
        let record = &self.record;
        let unknown = |name| {
            Error::Usage(format!(
                "{} is of the problem `{name}`, which this judge lacks; upgrade it",
                self.folder.display()
            ))
        };
        let game =
            record.builtin.as_ref().map(|name| games::find(name).ok_or_else(|| unknown(name))).transpose()?;
        let rules = Rules {
            time: Duration::from_millis(record.time_limit_ms),
            memory: Size(record.memory_limit_bytes),
            output: record.output_limit_bytes.map(Size),
            program_limits: Limits {
                time: Duration::from_millis(record.program_time_limit_ms),
                memory: Size(record.program_memory_limit_bytes),
                ..Rules::default().program_limits
            },
            checkers: record.checkers.iter().map(|checker| self.rebased(checker)).collect(),
            interactor: record.interactor.as_ref().map(|interactor| self.rebased(interactor)),
            protocol: record.protocol,
            comparison: record.comparison,
            package: record.package,
        };
        let source = Source::Files {
            input: self.folder.join(INPUT),
            answer: Some(self.folder.join(ANSWER)).filter(|answer| answer.exists()),
        };
        let extras = Extras {
            files: record.extras.files.as_ref().map(|folder| self.base.join(folder)),
            ..record.extras.clone()
        };
        let test = Test { name: record.case.clone(), source, die_seed: record.seed, extras };
        Ok(Problem { game, rules, tests: vec![test], ..Problem::blank(&record.problem) })
    }
}
