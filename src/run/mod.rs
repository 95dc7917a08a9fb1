//! Many cases: scheduling, stress, shrinking, verifying. All that happens is told as events.

mod audit;
mod dossier;
mod generate;
mod journal;
mod merge;
mod pool;
mod preflight;
mod record;
mod selection;
mod shrink;
mod single;
mod timing;
mod trial;
mod verify;

use std::path::PathBuf;

pub use generate::{Legality, generate, validate};
pub use journal::Journal;
pub use merge::merge;
pub use pool::Pool;
pub use record::Saved;
pub use selection::{Seeded, Tests};
pub use single::{Plan, judge_solution};
pub use verify::{VerifyOptions, verify};

use crate::error::{Error, Result, refuse};
use crate::judging::{Defect, Jury, Needs, Unfit};
use crate::problem::Problem;
use crate::process::Sandbox;
use crate::toolchain::{Options, Program, ProgramSpec, Toolchain, Unavailable};
use crate::verdict::{Fault, Reason};

/// What the user chose that holds for every problem and solution of a command.
pub struct Setting {
    pub toolchain: Toolchain,
    pub pool: Pool,
    pub sanitize: bool,
    /// If solutions are sandboxed, what else they may read.
    pub sandbox: Option<Vec<PathBuf>>,
    pub verbose: bool,
    pub repeat: Repeat,
}

/// The words that a printed command needs in order to mean what this one did.
#[derive(Clone, Default)]
pub struct Repeat {
    /// The judge, as the user called it.
    pub judge: String,
    pub flags: Vec<String>,
}

/// A problem, and how to name it on the command line. The current folder needs no name.
pub struct Named {
    pub problem: Problem,
    pub argument: Option<String>,
}

impl Setting {
    fn build_solution(&self, problem: &Problem, spec: &ProgramSpec) -> Result<Result<Program, Unfit>> {
        self.build(problem, spec, self.sanitize)
    }

    fn build(&self, problem: &Problem, spec: &ProgramSpec, sanitize: bool) -> Result<Result<Program, Unfit>> {
        if self.sandbox.is_some()
            && let Some(tests) = problem
                .tests_folder
                .as_ref()
                .filter(|tests| Sandbox::always_shows(crate::files::or_current(tests)))
        {
            refuse!(
                "the tests in {} lie among the system's files, which the sandbox shows; move them",
                tests.display()
            );
        }
        let runs_elsewhere = problem.rules.package.is_some();
        let options =
            Options { memory: problem.rules.memory, sanitize, runs_elsewhere, sandbox: self.sandbox.clone() };
        Ok(self.toolchain.prepare(spec, &options)?.map_err(|unavailable| match unavailable {
            Unavailable::NotInstalled(why) => Unfit::NotInstalled(why),
            Unavailable::DoesNotCompile(remarks) => {
                Unfit::Broken(Defect { fault: Fault::new(Reason::Compile, "it does not compile"), remarks })
            }
        }))
    }

    /// For commands that cannot do without any of the programs that they need.
    fn whole_jury(&self, problem: Problem, needs: Needs) -> Result<Result<Jury, Defect>> {
        let known = problem.skipped.len();
        match Jury::assemble(problem, &self.toolchain, needs)? {
            Ok(jury) if jury.problem.skipped.len() > known && jury.problem.rules.package.is_none() => {
                refuse!("the validator {}", jury.problem.skipped[known])
            }
            Ok(jury) => Ok(Ok(jury)),
            Err(Unfit::NotInstalled(why)) => Err(Error::Usage(why)),
            Err(Unfit::Broken(defect)) => Ok(Err(defect)),
        }
    }
}

impl From<Defect> for Error {
    fn from(defect: Defect) -> Self {
        let remarks =
            crate::text::excerpt(&defect.remarks, 30).into_iter().map(|line| format!("\n  | {line}"));
        Self::Judge(defect.fault.message + &remarks.collect::<String>())
    }
}
