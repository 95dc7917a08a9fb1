//! A case in which the solution reads an input and prints an answer.

use std::path::Path;

use super::{Attempt, Bench, Case, Jury};
use crate::error::Result;
use crate::files;
use crate::problem::Grader;
use crate::process::Finished;
use crate::toolchain::Program;

pub fn run(
    jury: &Jury,
    bench: &mut Bench,
    solution: &Program,
    grader: &Grader<Program>,
    case: &Case,
) -> Result<Attempt> {
    let command = jury.solution_command(bench, solution, &case.extras)?;
    let limits = jury.problem.limits.for_solution(case.answer());
    let finished = bench.for_solution(solution.sandbox.as_ref())?.run(&command, limits, &case.input.text)?;
    let mut attempt = Attempt::of(finished);
    attempt.findings.wrote_too_much =
        wrote_too_much(jury, case, &attempt.finished, command.folder.as_deref());
    if attempt.is_clean() {
        let output = std::mem::take(&mut attempt.finished.output);
        jury.grade(bench, grader, case, &output, &mut attempt)?;
        attempt.finished.output = output;
    }
    Ok(attempt)
}

/// Whether it passed the output limit where standard error and written files count too.
pub fn wrote_too_much(jury: &Jury, case: &Case, finished: &Finished, folder: Option<&Path>) -> bool {
    let size_of = |folder: Option<&Path>| -> u64 {
        let files = folder.and_then(|folder| files::walk(folder).ok()).unwrap_or_default();
        files.iter().filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
    };
    jury.problem.conventions.counts_all_output && {
        let written = size_of(folder).saturating_sub(size_of(case.extras.files.as_deref()));
        finished.output.len() as u64 + finished.errors_size.0 + written > finished.limits.output.0
    }
}
