//! A problem of judge.toml, as a draft.

use toml::Spanned;

use super::Config;
use super::schema::{Document, Entry, Group, Solution};
use crate::error::Result;
use crate::formats::{self, built_in, folder};
use crate::problem::{
    Draft, Expectation, Listed, Overrides, Promise, Promised, ScoreRule, Stated, StatedGroup, Statement,
};
use crate::spec::SpecSource;
use crate::toolchain::ProgramSpec;
use crate::verdict::Verdict;
use crate::{files, text};

impl Config {
    pub(super) fn configured_draft(&self, name: &str, entry: &Entry) -> Result<Draft> {
        let game = entry.builtin.as_ref().map(|game| built_in::load(game.get_ref())).transpose()?;
        let mut draft = match (game.flatten(), &entry.package) {
            (Some(game), _) => game,
            (None, Some(package)) => formats::load(&self.document.existing(package)?, self.defaults.clone())?,
            (None, None) => Draft { layers: self.defaults.clone(), ..Draft::blank(name) },
        };
        draft.name = name.into();
        if let Some(tests) = &entry.tests {
            folder::replace_tests(&mut draft, self.document.existing(tests)?)?;
        }
        if let Some(statement) = &entry.statement {
            draft.statement = Some(Statement::File(self.document.existing(statement)?));
        }
        let program = |text: &String| ProgramSpec::new(text, self.document.folder());
        draft.layers.push(Overrides {
            stated: Stated::AsKey,
            time: entry.time_limit.map(|limit| limit.0),
            memory: entry.memory_limit.map(|limit| limit.0),
            output: entry.output_limit.map(|limit| limit.0),
            program_time: entry.program_time_limit.map(|limit| limit.0),
            spec: entry.spec.as_ref().map(|spec| SpecSource::of(spec, self.document.folder())),
            narrowing: Vec::new(),
            generator: entry.generator.as_ref().map(program),
            reference: entry.reference.as_ref().map(program),
            validator: entry.validator.as_ref().map(program),
            checker: entry.checker.as_ref().map(program),
            interactor: entry.interactor.as_ref().map(program),
            protocol: entry.protocol,
            tolerance: entry.tolerance.map(|tolerance| tolerance.0),
            ignore_case: entry.ignore_case,
            is_interactive: false,
            io: entry.io,
            input_file: entry.input_file.clone(),
            output_file: entry.output_file.clone(),
            passes: entry.passes.map(Into::into),
            reject: entry.reject.clone(),
            score: entry.score.clone(),
            objective: entry.objective,
            grader: entry.grader.as_ref().map(|grader| self.document.existing(grader)).transpose()?,
            groups: entry.groups.iter().map(|group| self.group(group)).collect::<Result<_>>()?,
        });
        for solution in &entry.solutions {
            draft.solutions.push(self.listed(solution)?);
        }
        Ok(draft)
    }

    fn group(&self, stated: &Spanned<Group>) -> Result<StatedGroup> {
        let Group { name, tests, points, scoring, depends_on } = stated.get_ref();
        let error = |cause: String| self.document.error(stated.span(), cause);
        if !(0.0..f64::INFINITY).contains(points) {
            return Err(error("`points` must be a finite number, and not negative".into()));
        }
        let patterns = tests.as_ref().map_or(std::slice::from_ref(name), |tests| tests.as_slice());
        Ok(StatedGroup {
            name: name.clone(),
            tests: patterns
                .iter()
                .map(|pattern| files::glob(pattern).map_err(error))
                .collect::<Result<_>>()?,
            points: *points,
            rule: scoring.unwrap_or(ScoreRule::Min),
            needs: depends_on.clone(),
        })
    }

    /// A solution that declares only its score may get any verdict.
    fn listed(&self, stated: &Spanned<Solution>) -> Result<Listed> {
        let Solution { program, expect, reason, score } = stated.get_ref();
        let range = match score.as_ref().map(|score| score.as_slice()) {
            None => None,
            Some(&[score]) => Some([score; 2]),
            Some(&[least, most]) if least <= most => Some([least, most]),
            Some(_) => {
                return Err(self
                    .document
                    .error(stated.span(), "`score` is a number, or a range such as [30, 70]"));
            }
        };
        let expectation = match (range, expect, reason) {
            (Some(range), None, None) => {
                Expectation::Required { name: Promised::show_range(range), requirements: Vec::new() }
            }
            _ => Expectation::Declared { verdict: expect.unwrap_or(Verdict::of(*reason)), reason: *reason },
        };
        let promises = Vec::from_iter(
            range.map(|range| Promise { group: String::new(), promised: Promised::Score(range) }),
        );
        Ok(Listed { program: ProgramSpec::new(program, self.document.folder()), expectation, promises })
    }
}

/// What the types alone do not rule out.
pub fn check_entry(entry: &Entry, document: &Document) -> Result<()> {
    if let Some(name) = &entry.builtin {
        if !built_in::names().contains(&name.get_ref().as_str()) {
            return Err(document.error(
                name.span(),
                format!(
                    "no built-in problem is named `{name}`; {}",
                    text::suggest(name.get_ref(), &built_in::names())
                ),
            ));
        }
        if entry.package.is_some() {
            return Err(document.error(name.span(), "a problem is `builtin` or a `package`, not both"));
        }
    }
    for solution in &entry.solutions {
        let cause = match (solution.get_ref().expect, solution.get_ref().reason) {
            (Some(verdict), Some(reason)) if reason.verdict() != verdict => {
                format!("the reason `{reason}` goes with {}, not {verdict}", reason.verdict())
            }
            (verdict, reason) if verdict.unwrap_or(Verdict::of(reason)) == Verdict::JudgeError => {
                "JE is the problem's fault, so no solution can expect it".into()
            }
            _ => continue,
        };
        return Err(document.error(solution.span(), cause));
    }
    Ok(())
}
