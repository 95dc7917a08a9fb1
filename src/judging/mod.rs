//! One case in, one outcome out.

mod batch;
mod bench;
mod case;
mod explain;
mod jury;
mod protocol;
mod refereed;
mod relay;
mod table;

pub use bench::Bench;
pub use case::{Case, Strictness};
pub use jury::{Defect, Jury, Needs, Unfit};
use table::Findings;

use crate::error::Result;
use crate::events::Effort;
use crate::problem::games::Task;
use crate::process::{Finished, Usage};
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};

#[derive(Clone, Default)]
pub struct Outcome {
    /// `None` is AC.
    pub fault: Option<Fault>,
    pub usage: Usage,
    pub effort: Option<Effort>,
    pub suspended: bool,
    /// Which limit a pass came near.
    pub near_miss: Option<String>,
    pub warning: Option<&'static str>,
    pub evidence: Evidence,
}

/// The bytes behind an outcome.
#[derive(Clone, Default)]
pub struct Evidence {
    /// All that an interactive solution was sent. A batch one was sent the input.
    pub stdin: Option<Vec<u8>>,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub transcript: Vec<u8>,
    /// The standard error of the compiler, or of the problem's program that gave the verdict.
    pub remarks: Vec<u8>,
    /// judgemessage.txt.
    pub feedback: String,
}

impl Outcome {
    pub fn reason(&self) -> Option<Reason> {
        self.fault.as_ref().map(|fault| fault.reason)
    }

    /// For a case in which the solution never ran.
    pub fn of_defect(defect: Defect) -> Self {
        Self {
            fault: Some(defect.fault),
            evidence: Evidence { remarks: defect.remarks, ..Evidence::default() },
            ..Self::default()
        }
    }
}

/// A solution's run, before the verdict table has been applied to it.
struct Hearing {
    finished: Finished,
    findings: Findings,
    /// Where an interaction stood at the end, to begin a message.
    situation: Option<String>,
    /// It was last seen waiting for input that was not coming.
    was_reading: bool,
    /// An external interactor had not spoken since the solution last did, so a deadlock may be its fault.
    interactor_was_silent: bool,
    outcome: Outcome,
}

impl Hearing {
    fn of(finished: Finished) -> Self {
        Self {
            finished,
            findings: Findings::default(),
            situation: None,
            was_reading: false,
            interactor_was_silent: false,
            outcome: Outcome::default(),
        }
    }

    /// Whether only the answer itself can still fail it.
    fn is_clean(&self) -> bool {
        table::decide(&self.findings, &self.finished).is_none()
    }

    fn close(self, solution: &Program) -> Outcome {
        let fault = table::decide(&self.findings, &self.finished)
            .map(|reason| Fault::new(reason, explain::message(reason, &self, solution)));
        let near_miss = explain::near_miss(&self.finished).filter(|_| fault.is_none());
        let Finished { usage, suspended, output, errors, .. } = self.finished;
        Outcome {
            fault,
            near_miss,
            usage,
            suspended,
            evidence: Evidence { output, errors, ..self.outcome.evidence },
            ..self.outcome
        }
    }
}

impl Jury {
    pub fn judge(&self, bench: &mut Bench, solution: &Program, case: &Case) -> Result<Outcome> {
        if let Some(defect) = &case.defect {
            return Ok(Outcome::of_defect(defect.clone()));
        }
        let refereed = case.puzzle.as_ref().filter(|_| self.problem.has_referee());
        let hearing = match (&self.interactor, refereed.map(|puzzle| puzzle.task(case.die_seed))) {
            (Some(interactor), _) => relay::hear(self, bench, solution, interactor, case)?,
            (None, Some(Task::Play(mut referee))) => {
                refereed::hear(self, bench, solution, &mut *referee, case)?
            }
            (None, _) => batch::hear(self, bench, solution, case)?,
        };
        Ok(hearing.close(solution))
    }
}
