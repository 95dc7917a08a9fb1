//! A case in which the solution reads an input and prints an answer.

use std::path::Path;

use super::{Bench, Case, Hearing, Jury, protocol};
use crate::error::Result;
use crate::problem::Difference;
use crate::problem::kattis::Format;
use crate::process::Finished;
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};
use crate::{files, text};

pub fn hear(jury: &Jury, bench: &mut Bench, solution: &Program, case: &Case) -> Result<Hearing> {
    let command = jury.solution_command(bench, solution, &case.extras)?;
    let finished = bench.for_solution(solution.sandbox.as_ref())?.run(
        &command,
        jury.problem.rules.limits(case.answer()),
        &case.input,
    )?;
    let mut hearing = Hearing::of(finished);
    hearing.findings.wrote_too_much =
        wrote_too_much(jury, case, &hearing.finished, command.folder.as_deref());
    if !hearing.is_clean() {
        return Ok(hearing);
    }
    if !jury.checkers.is_empty() {
        protocol::check(jury, bench, case, &mut hearing, None)?;
    } else if let Some(difference) = jury.difference(case, &hearing.finished.output) {
        let place = match &case.puzzle {
            Some(puzzle) => puzzle.place_of(difference.index),
            None => place_in_text(case.answer(), difference.answer_offset),
        };
        hearing.findings.wrong_answer = Some(Fault::new(Reason::WrongOutput, difference.describe(&place)));
    }
    Ok(hearing)
}

impl Jury {
    pub fn difference<'a>(&self, case: &'a Case, output: &'a [u8]) -> Option<Difference<'a>> {
        case.extras
            .comparison
            .unwrap_or(self.problem.rules.comparison)
            .first_difference(case.answer(), output)
    }
}

fn place_in_text(answer: &[u8], offset: usize) -> String {
    let line_start =
        answer[..offset].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
    let line = text::line_number(answer, offset);
    match text::tokens(&answer[line_start..offset]).count() {
        0 => format!("line {line}"),
        before => format!("line {line}, token {}", before + 1),
    }
}

/// The 2025-09 format counts standard error and written files as output.
pub fn wrote_too_much(jury: &Jury, case: &Case, finished: &Finished, folder: Option<&Path>) -> bool {
    let size_of = |folder: Option<&Path>| -> u64 {
        let files = folder.and_then(|folder| files::walk(folder).ok()).unwrap_or_default();
        files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
    };
    jury.problem.rules.package == Some(Format::Modern) && {
        let written = size_of(folder).saturating_sub(size_of(case.extras.files.as_deref()));
        finished.output.len() as u64 + finished.errors_size.0 + written > finished.limits.output.0
    }
}
