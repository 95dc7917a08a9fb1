//! Calling checkers, interactors and validators, and reading their rulings. One file a protocol.

mod kattis;
mod testlib;

use std::path::{Path, PathBuf};

use super::{Attempt, Bench, Case};
use crate::error::Result;
use crate::problem::{Protocol, Role, Tool};
use crate::process::{Command, Finished};
use crate::text;
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};

/// All that differs between protocols.
pub trait Convention {
    /// The exit status that accepts an output, or calls an input legal.
    fn accepting_status(&self) -> i32;
    /// What to add about an ending that belongs to another protocol or kind of problem.
    fn note(&self, finished: &Finished) -> &'static str;
    /// Whether a test's own arguments are meant for programs of this kind.
    fn takes_extras(&self) -> bool;
    /// Writes a call's files. `output` is the solution's, for a checker; an interactor has none yet.
    fn lay_out(&self, bench: &mut Bench, case: &Case, output: Option<&[u8]>) -> Result<Layout>;
    fn ruling(&self, finished: &Finished) -> Ruling;
    /// Whether a rejection may rather be the program's own death, as by a usage error.
    fn may_be_accident(&self, finished: &Finished) -> bool;
    /// What the program wrote for the jury, besides standard error.
    fn feedback(&self, exchange: &Path) -> String;
}

pub struct Layout {
    arguments: Vec<PathBuf>,
    /// What testlib calls the output file, or Kattis the feedback folder.
    exchange: PathBuf,
    output_is_stdin: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Accepts,
    Rejects,
    /// It chose an exit status that says the problem is at fault.
    GivesUp,
    Crashes,
}

/// One call of a checker or interactor.
pub struct Call<'a> {
    tool: &'a Tool<Program>,
    role: Role,
    pub command: Command,
    pub stdin: &'a [u8],
    pub exchange: PathBuf,
}

/// A program's ruling with its explanation.
pub struct Response {
    pub ruling: Ruling,
    role: Role,
    message: String,
    feedback: String,
    remarks: Vec<u8>,
    /// The message, should the rejection prove to be an accident.
    as_accident: Option<String>,
}

pub fn of<P>(tool: &Tool<P>) -> &'static dyn Convention {
    match tool.protocol {
        Protocol::Testlib => &testlib::Testlib,
        Protocol::Kattis => &kattis::Kattis,
    }
}

impl<'a> Call<'a> {
    pub fn to_checker(
        bench: &mut Bench,
        checker: &'a Tool<Program>,
        case: &Case,
        output: &'a [u8],
    ) -> Result<Self> {
        Self::new(bench, checker, Role::Checker, case, Some(output))
    }

    pub fn to_interactor(bench: &mut Bench, interactor: &'a Tool<Program>, case: &Case) -> Result<Self> {
        Self::new(bench, interactor, Role::Interactor, case, None)
    }

    fn new(
        bench: &mut Bench,
        tool: &'a Tool<Program>,
        role: Role,
        case: &Case,
        output: Option<&'a [u8]>,
    ) -> Result<Self> {
        let Layout { arguments, exchange, output_is_stdin } = of(tool).lay_out(bench, case, output)?;
        let extras = case.extras.checker_args.iter().filter(|_| of(tool).takes_extras());
        let command = tool.program.with_arguments(arguments.into_iter().chain(extras.map(Into::into)));
        Ok(Self {
            tool,
            role,
            command,
            stdin: output.filter(|_| output_is_stdin).unwrap_or_default(),
            exchange,
        })
    }

    pub fn response(&self, finished: Finished) -> Response {
        let (convention, role) = (of(self.tool), self.role);
        let (ruling, feedback) = (convention.ruling(&finished), convention.feedback(&self.exchange));
        let said = last_words(feedback.as_bytes()).or_else(|| last_words(&finished.errors));
        let death = |said: Option<String>| {
            let (fate, note) = (finished.fate(), convention.note(&finished));
            format!(
                "the {role} {} {fate}{note}{}",
                self.tool.program.label,
                said.map(|said| format!(": {said}")).unwrap_or_default()
            )
        };
        let as_accident = (ruling == Ruling::Rejects && convention.may_be_accident(&finished))
            .then(|| death(said.clone().or_else(|| last_words(&finished.output))));
        let message = match (ruling, said) {
            (Ruling::Rejects, Some(said)) => format!("the {role} says: {said}"),
            (Ruling::Rejects, None) => format!("the {role} rejects it, and does not say why"),
            (_, said) => death(said),
        };
        Response {
            ruling,
            role,
            message,
            remarks: [feedback.as_bytes(), &finished.errors].concat(),
            feedback,
            as_accident,
        }
    }
}

impl Response {
    /// An interactor that has not listened has had nothing to reject.
    pub fn before_any_dialogue(mut self) -> Self {
        if let Some(message) = self.as_accident.take() {
            (self.ruling, self.message) = (Ruling::Crashes, format!("before it read anything, {message}"));
        }
        self
    }

    /// Files the response as evidence, and gives its words as a fault.
    pub fn record(self, attempt: &mut Attempt, reason: Reason) -> Option<Fault> {
        let evidence = &mut attempt.outcome.evidence;
        evidence.feedback += &self.feedback;
        (evidence.remarks, evidence.remarks_by) = (self.remarks, Some(self.role));
        Some(Fault::new(reason, self.message))
    }
}

/// A program that logs as it goes ends with its conclusion.
pub fn last_words(bytes: &[u8]) -> Option<String> {
    let mut lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    lines.rfind(|line| !line.is_empty()).map(|line| text::clip(line, 300))
}
