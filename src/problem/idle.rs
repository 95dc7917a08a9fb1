//! Refusing settings that would have no effect.

use super::resolve::{Chosen, leaves_a_file};
use super::{Draft, Io, OwnRules, Protocol, Stated};
use crate::error::{Result, refuse};
use crate::process::{Stream, Streams};

impl Draft {
    pub(super) fn check_grading(&self, chosen: &Chosen) -> Result<()> {
        let checker = ("checker", chosen.checker);
        let tolerance = ("tolerance", chosen.tolerance.map(|(_, stated)| stated));
        let capitals = ("ignore-case", chosen.ignore_case);
        let reference = ("reference", chosen.reference.as_ref().map(|(_, stated)| *stated));
        let (idle, why) = match (&self.interactor, self.rules, self.checkers.first()) {
            (None, OwnRules::Referee { .. }, _) => (
                vec![checker, tolerance, capitals, reference],
                "the judge referees each move, and compares no output".into(),
            ),
            (Some(interactor), ..) if !leaves_a_file(interactor) => (
                vec![checker, tolerance, capitals],
                format!(
                    "the interactor {} gives the whole verdict under its protocol",
                    interactor.program.label
                ),
            ),
            (.., Some(checker)) => (
                vec![tolerance, capitals],
                format!("the checker {} says what is close enough", checker.program.label),
            ),
            _ => return Ok(()),
        };
        self.refuse_idle(idle, &why)
    }

    pub(super) fn check_tools(&self, chosen: &Chosen) -> Result<()> {
        let tools = || self.checkers.iter().chain(&self.interactor);
        let speaks = |protocol| tools().any(|tool| tool.protocol == protocol);
        if let Some(checker) = self.checkers.iter().find(|checker| checker.program.names("solution")) {
            refuse!(
                "the checker {} names {{solution}}, which only an interactor may start",
                checker.program.label
            );
        }
        if self.scoring.pattern.as_ref().is_some_and(|pattern| pattern.0.captures_len() < 2) {
            refuse!(
                r"the pattern for scores has no group; put the number in parentheses, as in 'Score = (\d+)'"
            );
        }
        let is_hosted = self.interactor.as_ref().is_some_and(|tool| tool.program.names("solution"));
        let is_refereed = self.interactor.is_none() && matches!(self.rules, OwnRules::Referee { .. });
        let has_no_scores =
            tools().next().is_none() && self.scoring.pattern.is_none() && self.scoring.groups.is_none();
        let passes = ("passes", chosen.passes.filter(|_| self.passes > 1));
        let conditions = [
            (
                !speaks(Protocol::Plain),
                vec![("reject", chosen.reject)],
                "it has no checker or interactor with the protocol `plain`",
            ),
            (is_hosted, vec![passes], "its interactor starts the solution as often as it likes"),
            (
                !speaks(Protocol::Kattis),
                vec![passes],
                "only a checker or interactor with the protocol `kattis` can ask for another pass",
            ),
            (
                is_refereed,
                vec![("score", chosen.score), ("objective", chosen.objective)],
                "its games are measured by their rolls",
            ),
            (
                has_no_scores,
                vec![("objective", chosen.objective)],
                "nothing gives a score, as a checker, an interactor or --score would",
            ),
        ];
        conditions
            .into_iter()
            .filter(|(holds, ..)| *holds)
            .try_for_each(|(_, idle, why)| self.refuse_idle(idle, why))
    }

    pub(super) fn check_streams(&self, chosen: &Chosen) -> Result<()> {
        let io_unless =
            |true_anyway| ("io", chosen.io.filter(|(io, _)| *io != true_anyway).map(|(_, stated)| stated));
        if self.is_interactive() {
            let idle = vec![
                io_unless(Io::Pipe),
                ("input-file", chosen.input_file),
                ("output-file", chosen.output_file),
            ];
            return self.refuse_idle(idle, "a dialogue goes through pipes");
        }
        match &self.streams {
            Streams { input: Stream::Named(input), output: Stream::Named(output) } if input == output => {
                refuse!(
                    "the input and output files of {} are both named {input}; they must differ",
                    self.name
                )
            }
            Streams { input: Stream::Named(_), output: Stream::Named(_) } => {
                self.refuse_idle(vec![io_unless(Io::File)], "its input and output are both named files")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn refuse_idle(&self, settings: Vec<(&str, Option<Stated>)>, why: &str) -> Result<()> {
        match settings.into_iter().find_map(|(setting, stated)| Some(stated?.spell(setting))) {
            Some(setting) => refuse!("{setting} has no effect on {}: {why}; remove it", self.name),
            None => Ok(()),
        }
    }
}
