//! Calling checkers and interactors as testlib and Kattis do, and reading their rulings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Bench, Case, Hearing, Jury};
use crate::error::Result;
use crate::problem::Protocol;
use crate::process::{Command, Finished, Status};
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};
use crate::{files, text};

const PRINTED_RULING_WARNING: &str = "the checker printed a rejection, but its exit status accepts, and only \
    that counts; exit with 1 to reject (43 for Kattis)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Accepts,
    Rejects,
    /// It chose an exit status that says the problem is at fault.
    GivesUp,
    Crashes,
}

/// One call of a checker or interactor.
pub struct Call {
    pub command: Command,
    protocol: Protocol,
    /// What testlib calls the output file, or Kattis the feedback folder.
    pub exchange: PathBuf,
}

/// A program's ruling with its explanation.
pub struct Opinion {
    pub ruling: Ruling,
    message: String,
    feedback: String,
    remarks: Vec<u8>,
}

pub fn is_legal_code(protocol: Protocol, code: i32) -> bool {
    code == if protocol == Protocol::Kattis { 42 } else { 0 }
}

/// A note to add if an exit status belongs to the other protocol.
pub fn mix_up(protocol: Protocol, code: i32) -> &'static str {
    match (protocol, code) {
        (Protocol::Testlib, 42 | 43) => " (for a Kattis validator, add --protocol kattis)",
        (Protocol::Kattis, 0) => " (a Kattis validator exits with 42 or 43)",
        _ => "",
    }
}

pub fn is_acceptance(protocol: Protocol, status: Status) -> bool {
    matches!(status, Status::Exited(code) if is_legal_code(protocol, code))
}

impl Call {
    /// `output` is the solution's, for a checker; an interactor has none yet.
    pub fn prepare(
        jury: &Jury,
        bench: &mut Bench,
        program: &Program,
        case: &Case,
        output: Option<&[u8]>,
    ) -> Result<Self> {
        let protocol = jury.problem.rules.protocol;
        let input = bench.file("input", &case.input)?;
        let wants_answer = protocol == Protocol::Kattis || output.is_some() || case.answer.is_some();
        let answer = wants_answer.then(|| bench.file("answer", case.answer())).transpose()?;
        let exchange = match (protocol, output) {
            (Protocol::Testlib, Some(output)) => bench.file("output", output)?,
            (Protocol::Testlib, None) => bench.vacant_path("output")?,
            (Protocol::Kattis, _) => bench.folder("feedback", None)?.join(""),
        };
        let paths = match protocol {
            Protocol::Testlib => [Some(input), Some(exchange.clone()), answer],
            Protocol::Kattis => [Some(input), answer, Some(exchange.clone())],
        };
        let arguments = paths
            .into_iter()
            .flatten()
            .map(OsString::from)
            .chain(case.extras.checker_args.iter().map(Into::into));
        Ok(Self { command: program.with_arguments(arguments), protocol, exchange })
    }

    pub fn opinion(&self, role: Reason, program: &Program, finished: Finished) -> Opinion {
        let ruling = match (self.protocol, finished.exit_code()) {
            (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42)) => Ruling::Accepts,
            (Protocol::Testlib, Some(1 | 2)) if is_uncaught_exception(&finished.errors) => Ruling::Crashes,
            (Protocol::Testlib, Some(1 | 2 | 4 | 8)) | (Protocol::Kattis, Some(43)) => Ruling::Rejects,
            (Protocol::Testlib, Some(3 | 7 | 42 | 43)) | (Protocol::Kattis, Some(0)) => Ruling::GivesUp,
            _ => Ruling::Crashes,
        };
        let feedback =
            if self.protocol == Protocol::Kattis { read_feedback(&self.exchange) } else { String::new() };
        let said = last_words(feedback.as_bytes()).or_else(|| last_words(&finished.errors));
        let hint = match (self.protocol, finished.exit_code()) {
            (Protocol::Testlib, Some(7)) => " (points; scoring is not supported)",
            (protocol, code) => code.map_or("", |code| mix_up(protocol, code)),
        };
        let message = match (ruling, said) {
            (Ruling::Rejects, Some(said)) => format!("the {role} says: {said}"),
            (Ruling::Rejects, None) => format!("the {role} rejects it, and does not say why"),
            (_, said) => format!(
                "the {role} {} {}{hint}{}",
                program.label,
                finished.fate(),
                said.map(|said| format!(": {said}")).unwrap_or_default()
            ),
        };
        Opinion { ruling, message, remarks: [feedback.as_bytes(), &finished.errors].concat(), feedback }
    }
}

impl Opinion {
    /// Files the opinion as evidence, and gives its words as a fault.
    pub fn record(self, hearing: &mut Hearing, reason: Reason) -> Option<Fault> {
        hearing.outcome.evidence.feedback += &self.feedback;
        hearing.outcome.evidence.remarks = self.remarks;
        Some(Fault::new(reason, self.message))
    }
}

/// Has every checker grade an output.
pub fn check(
    jury: &Jury,
    bench: &mut Bench,
    case: &Case,
    hearing: &mut Hearing,
    output: Option<&[u8]>,
) -> Result<()> {
    for checker in &jury.checkers {
        let output = output.unwrap_or(&hearing.finished.output);
        let call = Call::prepare(jury, bench, checker, case, Some(output))?;
        let input = if call.protocol == Protocol::Kattis { output } else { b"" };
        let finished = jury.run_program(bench, &call.command, input)?;
        if is_acceptance(call.protocol, finished.status) && reads_as_rejection(&finished.output) {
            hearing.outcome.warning = Some(PRINTED_RULING_WARNING);
        }
        let opinion = call.opinion(Reason::Checker, checker, finished);
        match opinion.ruling {
            Ruling::Accepts => drop(opinion.record(hearing, Reason::Checker)),
            Ruling::Rejects => hearing.findings.wrong_answer = opinion.record(hearing, Reason::Rejected),
            Ruling::GivesUp | Ruling::Crashes => {
                hearing.findings.judge_error = opinion.record(hearing, Reason::Checker)
            }
        }
        if !hearing.is_clean() {
            break;
        }
    }
    Ok(())
}

fn reads_as_rejection(output: &[u8]) -> bool {
    let first_word = output.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
    ["wa", "wrong", "no", "incorrect"].iter().any(|word| word.as_bytes().eq_ignore_ascii_case(first_word))
}

/// Python, Java, Node and Go die with the statuses that testlib uses for a wrong answer.
fn is_uncaught_exception(errors: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        ["Traceback (most recent call last)", "Exception in thread ", "Node.js v", "goroutine "];
    errors.split(|&byte| byte == b'\n').any(|line| MARKS.iter().any(|mark| line.starts_with(mark.as_bytes())))
}

fn read_feedback(folder: &Path) -> String {
    let read = |name| files::read(&folder.join(name), crate::units::Size::mib(8)).ok();
    String::from_utf8_lossy(&read("judgemessage.txt").or_else(|| read("teammessage.txt")).unwrap_or_default())
        .into_owned()
}

/// A program that logs as it goes ends with its conclusion.
pub fn last_words(bytes: &[u8]) -> Option<String> {
    bytes
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .rfind(|line| !line.is_empty())
        .map(|line| text::clip(line, 300))
}
