//! One solution against a sequence of cases.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use super::Tests;
use super::pool::{Pool, Weighed};
use crate::error::Result;
use crate::events::{CaseReport, Stopped};
use crate::judging::{Bench, Case, Jury, Outcome, Strictness};
use crate::problem::{Problem, Test};
use crate::toolchain::Program;
use crate::units::millis;
use crate::verdict::{Reason, Verdict};

/// A case with what came of it.
pub struct Exhibit {
    pub case: Case,
    pub outcome: Outcome,
}

pub struct Judged {
    pub report: CaseReport,
    pub warnings: Vec<String>,
    pub feedback: String,
    /// Kept for a failure, and for a pass that is to be told.
    pub exhibit: Option<Box<Exhibit>>,
}

impl Weighed for Judged {
    fn weight(&self) -> usize {
        let of_exhibit = self.exhibit.as_deref().map_or(0, |Exhibit { case, outcome }| {
            let evidence = &outcome.evidence;
            2 * case.input.len()
                + case.answer().len()
                + evidence.output.len()
                + evidence.errors.len()
                + 2 * evidence.transcript.len()
        });
        of_exhibit + self.feedback.len()
    }
}

pub struct Trial<'a> {
    pub jury: &'a Jury,
    pub solution: &'a Program,
    pub pool: &'a Pool,
    /// How many of the first cases keep their exhibit even if they pass.
    pub narrated: u64,
}

/// The cases that run side by side. Its lock lets one run alone.
#[derive(Default)]
struct Crowd {
    lock: RwLock<()>,
    /// A slow verdict has held when run alone, so later ones are believed.
    slowness_confirmed: AtomicBool,
    is_shared: bool,
}

impl<'a> Trial<'a> {
    pub fn new(jury: &'a Jury, solution: &'a Program, pool: &'a Pool) -> Self {
        Self { jury, solution, pool, narrated: 0 }
    }

    pub fn run(
        &self,
        tests: &Tests,
        deliver: impl FnMut(Judged) -> Result<ControlFlow<()>> + Send,
    ) -> Result<Stopped> {
        let extent = tests.extent();
        let crowd = Crowd { is_shared: self.pool.jobs > 1 && extent.count > 1, ..Crowd::default() };
        let work = |bench: &mut Bench, position| {
            let Exhibit { mut case, mut outcome } =
                self.judge_surely(bench, &tests.get(&self.jury.problem, position), &crowd)?;
            Ok(Judged {
                report: report(&self.jury.problem, &self.solution.label, &case, &outcome),
                warnings: case.warning.take().into_iter().chain(outcome.warning.map(Into::into)).collect(),
                feedback: std::mem::take(&mut outcome.evidence.feedback),
                exhibit: (outcome.fault.is_some() || position < self.narrated)
                    .then(|| Box::new(Exhibit { case, outcome })),
            })
        };
        self.pool.run(extent, work, deliver)
    }

    fn judge_surely(&self, bench: &mut Bench, test: &Test, crowd: &Crowd) -> Result<Exhibit> {
        let beside_others = crowd.lock.read().unwrap_or_else(PoisonError::into_inner);
        let case = self.jury.load(bench, test, Strictness::Lenient)?;
        let mut outcome = self.jury.judge(bench, self.solution, &case)?;
        drop(beside_others);
        if crowd.doubts(&outcome) {
            let _alone = crowd.lock.write().unwrap_or_else(PoisonError::into_inner);
            if crowd.doubts(&outcome) {
                outcome = self.jury.judge(bench, self.solution, &case)?;
                crowd
                    .slowness_confirmed
                    .fetch_or(outcome.reason().is_some_and(Reason::is_slow), Ordering::Relaxed);
            }
        }
        Ok(Exhibit { case, outcome })
    }
}

impl Crowd {
    /// Neighbours slow a program down through the caches and cores that they share.
    fn doubts(&self, outcome: &Outcome) -> bool {
        let was_kept_waiting =
            outcome.reason() == Some(Reason::Cpu) && outcome.usage.wall > outcome.usage.cpu * 2;
        let is_unconfirmed =
            outcome.reason().is_some_and(Reason::is_slow) && !self.slowness_confirmed.load(Ordering::Relaxed);
        let slept_unwatched =
            outcome.suspended && outcome.usage.wall > outcome.usage.cpu + Duration::from_secs(1);
        slept_unwatched || (is_unconfirmed && (self.is_shared || was_kept_waiting))
    }
}

pub fn report(problem: &Problem, solution: &str, case: &Case, outcome: &Outcome) -> CaseReport {
    CaseReport {
        problem: problem.name.clone(),
        solution: solution.into(),
        case: case.name.clone(),
        seed: case.seed,
        family: case.family.map(Into::into),
        verdict: Verdict::of(outcome.reason()),
        reason: outcome.reason(),
        message: outcome
            .fault
            .as_ref()
            .map(|fault| fault.message.clone())
            .or_else(|| outcome.near_miss.clone())
            .unwrap_or_default(),
        cpu_ms: millis(outcome.usage.cpu),
        wall_ms: millis(outcome.usage.wall),
        memory_kib: outcome.usage.memory.in_kib(),
        time_limit_ms: millis(problem.rules.time),
        memory_limit_kib: problem.rules.memory.in_kib(),
        effort: outcome.effort,
    }
}

impl Exhibit {
    /// The one case of a run in which something did not build.
    pub fn of_build(defect: crate::judging::Defect) -> Self {
        let case = Case { name: "build".into(), defect: Some(defect.clone()), ..Case::default() };
        Self { case, outcome: Outcome::of_defect(defect) }
    }
}
