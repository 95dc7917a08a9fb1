//! Saying whether an output is right: by its tokens, or by asking the checkers.

use super::protocol::{Call, Ruling};
use super::{Attempt, Bench, Case, Jury};
use crate::error::Result;
use crate::problem::{Difference, Grader, Tool};
use crate::text;
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};

const UNANSWERED_WARNING: &str = "a test has no answer, so the checker was given an empty one; if it compares with the answer, add one or give --reference";

impl Jury {
    /// Adds what is wrong with `output` to an attempt that is clean so far.
    pub(super) fn grade(
        &self,
        bench: &mut Bench,
        grader: &Grader<Program>,
        case: &Case,
        output: &[u8],
        attempt: &mut Attempt,
    ) -> Result<()> {
        match grader {
            // Its own score is all that there is to go by.
            Grader::Tokens(_) if case.answer.is_none() && self.problem.scoring.pattern.is_some() => {}
            Grader::Tokens(_) => {
                attempt.findings.wrong_answer = self.difference(case, output).map(|difference| {
                    Fault::new(Reason::WrongOutput, difference.describe(&place(case, &difference)))
                });
            }
            Grader::Checkers(checkers) => {
                let only = case
                    .extras
                    .only_checker
                    .as_ref()
                    .filter(|name| checkers.iter().any(|checker| checker.program.is_named(name)));
                for checker in
                    checkers.iter().filter(|checker| only.is_none_or(|name| checker.program.is_named(name)))
                {
                    if attempt.is_clean() {
                        self.check(bench, checker, case, output, attempt)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Where an output departs from the answer, if tokens are what is compared.
    pub fn difference<'a>(&self, case: &'a Case, output: &'a [u8]) -> Option<Difference<'a>> {
        let Grader::Tokens(comparison) = self.mode.grader()? else { return None };
        case.extras.comparison.unwrap_or(*comparison).first_difference(case.answer(), output)
    }

    fn check(
        &self,
        bench: &mut Bench,
        checker: &Tool<Program>,
        case: &Case,
        output: &[u8],
        attempt: &mut Attempt,
    ) -> Result<()> {
        let call = Call::to_checker(&self.problem, bench, checker, case, output)?;
        let finished = bench.run_program(&self.problem, &call.command, call.stdin)?;
        if case.answer.is_none() && case.seed.is_none() && call.takes_answer() {
            attempt.outcome.warning = Some(UNANSWERED_WARNING);
        }

        let response = call.response(finished)?;
        match response.ruling {
            Ruling::Accepts => drop(response.record(attempt, Reason::Checker)),
            Ruling::Rejects => attempt.findings.wrong_answer = response.record(attempt, Reason::Rejected),
            Ruling::GivesUp | Ruling::Crashes => {
                attempt.findings.judge_error = response.record(attempt, Reason::Checker)
            }
        }
        Ok(())
    }
}

fn place(case: &Case, difference: &Difference<'_>) -> String {
    if let Some(place) = case.input.puzzle.as_ref().and_then(|puzzle| puzzle.place_of(difference.index)) {
        return place;
    }
    let before = &case.answer()[..difference.answer_offset];
    let line = text::line_number(before, before.len());
    let lines = text::line_number(case.answer(), case.answer().trim_ascii_end().len());
    let part = case.input.puzzle.as_ref().and_then(|puzzle| puzzle.part_answered_by(line, lines));
    let part = part.map(|part| format!(" ({part})")).unwrap_or_default();
    match text::tokens(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default()).count() {
        0 => format!("line {line}{part}"),
        tokens => format!("line {line}, token {}{part}", tokens + 1),
    }
}
