//! Turning a failure into what the user gets: saved files, excerpts, a story, a command.

use std::path::Path;

use super::record::{self, Record, Saved};
use super::shrink::Studied;
use super::trial::Exhibit;
use super::{Journal, Setting};
use crate::events::{Failure, FailureReport, Section, Shrunk, Story};
use crate::judging::{Case, Jury};
use crate::problem::{Problem, Source};
use crate::text;
use crate::toolchain::ProgramSpec;
use crate::verdict::{Reason, Verdict};

const BRIEF_LINES: usize = 18;
const COMPILER_LINES: usize = 60;

pub struct Dossier<'a> {
    pub setting: &'a Setting,
    pub problem: &'a Problem,
    pub argument: Option<&'a str>,
    pub solution: &'a ProgramSpec,
    /// A replayed failure is not saved again.
    pub replayed: Option<&'a Saved>,
}

impl Dossier<'_> {
    pub fn file(&self, journal: &mut Journal<'_>, jury: Option<&Jury>, studied: Studied) {
        let Exhibit { case, outcome } = studied.best();
        let Some(fault) = &outcome.fault else { return };
        let has_input = case.defect.is_none() || !case.input.is_empty();
        let saved = match self.replayed {
            Some(saved) => Some(saved.folder.clone()),
            None if has_input => {
                let record = Record::of(self.setting, self.problem, self.solution, &studied);
                let unsaved = |cause| {
                    journal.warn(format!(
                        "the failure could not be saved in {}: {}",
                        record::SAVE_FOLDER,
                        crate::error::plainly(&cause)
                    ))
                };
                record.save(&studied).map_err(unsaved).ok()
            }
            None => None,
        };
        let saved_file = |name| saved.as_ref().map(|folder| folder.join(name).to_string_lossy().into_owned());
        let judge = self.setting.repeat.judge.as_str();
        let replay = saved
            .as_ref()
            .filter(|_| case.defect.is_none())
            .map(|folder| text::shell_line([judge, "replay", &folder.to_string_lossy()]));
        let failure = Failure {
            problem: self.problem.name.clone(),
            solution: self.solution.label.clone(),
            case: case.name.clone(),
            seed: case.seed,
            verdict: fault.reason.verdict(),
            reason: fault.reason,
            message: fault.message.clone(),
            input: saved_file(record::INPUT),
            stdin: saved_file(record::STDIN),
            command: match (&replay, self.replayed) {
                (Some(replay), Some(saved)) if saved.solution().text == self.solution.text => replay.clone(),
                (Some(replay), Some(_)) => {
                    format!("{replay} --solution {}", text::quote(&self.solution.text))
                }
                _ => self.command(case, saved_file(record::INPUT)),
            },
            replay: replay.filter(|_| self.replayed.is_none()),
            flaky: studied.flaky,
            shrunk: studied.smaller.as_ref().map(|_| Shrunk {
                from: studied.original.case.measure(),
                to: case.measure(),
                attempts: studied.attempts,
                out_of_time: studied.out_of_time,
            }),
        };
        let story = self.story(studied.best()).filter(|story| self.setting.verbose || story.track.is_some());
        journal.failure(FailureReport {
            failure,
            count: 1,
            file: source_file(self.solution),
            sections: self.sections(jury, studied.best()),
            story,
        });
    }

    pub fn story(&self, Exhibit { case, outcome }: &Exhibit) -> Option<Story> {
        let puzzle =
            case.puzzle.as_ref().filter(|_| case.defect.is_none() && self.problem.rules.interactor.is_none());
        let story = match puzzle {
            Some(puzzle) => puzzle.story(case.die_seed, &outcome.evidence.output),
            None if outcome.fault.is_none() => {
                Story { lines: text::excerpt(&outcome.evidence.transcript, self.lines()), ..Story::default() }
            }
            None => return None,
        };
        Some(story.shortened(self.lines())).filter(|story| !story.lines.is_empty())
    }

    fn lines(&self) -> usize {
        if self.setting.verbose { 100_000 } else { BRIEF_LINES }
    }

    /// `judge test`, on the saved input where that alone gives the verdict.
    fn command(&self, case: &Case, saved_input: Option<String>) -> String {
        let repeat = &self.setting.repeat;
        let mut words = vec![repeat.judge.clone(), "test".into()];
        words.extend(
            self.argument.map(Into::into).into_iter().chain([self.solution.as_argument()]).map(as_operand),
        );
        let own_test = self.problem.tests.iter().find(|test| test.name == case.name);
        let is_ordinary = own_test.is_none_or(|test| {
            let mut extras = test.extras.clone();
            extras.comparison = extras.comparison.filter(|own| *own != self.problem.rules.comparison);
            extras == self.problem.extras
        });
        let is_made_by_seed = own_test.is_none_or(|test| matches!(test.source, Source::Generated { .. }))
            && case.defect.is_some();
        let seed = case.seed.map(|seed| ["--seed".to_owned(), seed.to_string()]);
        match (saved_input.filter(|_| is_ordinary && !(is_made_by_seed && seed.is_some())), own_test) {
            (Some(input), _) => words.extend(
                ["--input".into(), input]
                    .into_iter()
                    .chain(seed.filter(|_| self.problem.has_referee()).into_iter().flatten()),
            ),
            (None, Some(test)) => words.push(format!("--case={}", test.name)),
            (None, None) => words.extend(seed.into_iter().flatten()),
        }
        text::shell_line(words.iter().chain(&repeat.flags))
    }

    fn sections(&self, jury: Option<&Jury>, Exhibit { case, outcome }: &Exhibit) -> Vec<Section> {
        let evidence = &outcome.evidence;
        let most = self.lines().min(400);
        let mut sections = vec![("input", text::excerpt(&case.input, most))];
        let difference = jury
            .filter(|_| outcome.reason() == Some(Reason::WrongOutput))
            .and_then(|jury| jury.difference(case, &evidence.output));
        if let Some(difference) = difference {
            sections.push(("expected", in_context(case.answer(), difference.answer_offset)));
            sections.push(("output", in_context(&evidence.output, difference.output_offset)));
        } else if !self.problem.is_interactive() {
            sections.push((
                "expected",
                if outcome.reason() == Some(Reason::Rejected) {
                    text::excerpt(case.answer(), most)
                } else {
                    Vec::new()
                },
            ));
            sections.push(("output", text::excerpt(&evidence.output, most)));
        } else if !self.problem.has_referee() {
            sections.push((
                "transcript (< to the solution, > from it)",
                text::excerpt(&evidence.transcript, self.lines()),
            ));
        }
        sections.push(("standard error", text::excerpt(&evidence.errors, most.max(30))));
        let remarks_of = match outcome.reason() {
            Some(Reason::Compile) => "the compiler".into(),
            Some(role) if role.verdict() == Verdict::JudgeError => format!("the {role}"),
            _ if self.problem.is_interactive() && self.problem.rules.checkers.is_empty() => {
                "the interactor".into()
            }
            _ => "the checker".into(),
        };
        let (title, remarks) =
            (format!("from {remarks_of}"), text::excerpt(&evidence.remarks, most.max(COMPILER_LINES)));
        let is_quoted = remarks.len() == 1
            && outcome.fault.as_ref().is_some_and(|fault| fault.message.contains(remarks[0].trim()));
        sections.push((&title, if is_quoted { Vec::new() } else { remarks }));
        sections
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(title, lines)| Section { title: title.into(), lines })
            .collect()
    }
}

/// A name that starts with a dash would be read as a flag.
fn as_operand(name: String) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name }
}

/// The file that an annotation about this program belongs on.
pub fn source_file(program: &ProgramSpec) -> Option<String> {
    program
        .named_files()
        .last()
        .map(|file| crate::files::shorten(Path::new(file)).to_string_lossy().into_owned())
}

/// The numbered lines around an offset, with its own marked. Long lines are shown from near it.
fn in_context(bytes: &[u8], offset: usize) -> Vec<String> {
    const AROUND: usize = 2;
    const BEFORE: usize = 24;
    const WIDTH: usize = 60;
    let number = text::line_number(bytes, offset);
    let column =
        offset - bytes[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let width = (number + AROUND).to_string().len();
    let lines =
        (1..).zip(bytes.split_inclusive(|&byte| byte == b'\n')).skip(number.saturating_sub(AROUND + 1));
    let mut shown = Vec::new();
    for (index, line) in lines.take_while(|(index, _)| *index <= number + AROUND) {
        let skipped = if index == number && column > WIDTH - BEFORE { column - BEFORE } else { 0 };
        let (mark, dots) = (if index == number { '>' } else { ' ' }, if skipped > 0 { "..." } else { "" });
        shown.push(format!(
            "{mark}{index:>width$}: {dots}{}",
            text::clip(line[skipped..].trim_ascii_end(), WIDTH)
        ));
    }
    if offset == bytes.len() && column == 0 {
        shown.push(format!(">{number:>width$}: (the end)"));
    }
    shown
}
