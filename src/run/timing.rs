//! Working out a package's time limit from its submissions.

use std::ops::ControlFlow;
use std::time::Duration;

use super::trial::Trial;
use super::{Journal, Setting, Tests};
use crate::error::Result;
use crate::judging::Jury;
use crate::problem::Expectation;
use crate::problem::kattis::{Bound, Requirement};
use crate::units::show_duration;
use crate::verdict::Reason;

/// The limit under which submissions are timed.
const GENEROUS: Duration = Duration::from_secs(30);

/// Sets the limit, unless the problem states one.
pub fn settle(setting: &Setting, journal: &mut Journal<'_>, jury: &mut Jury) -> Result<()> {
    let Some(timing) = jury.problem.timing.filter(|timing| !timing.is_stated) else { return Ok(()) };
    journal.stage("timing the package's submissions (--time-limit skips this)", None);
    let unlimited = with_limit(jury, GENEROUS);
    let mut slowest = None;
    for listed in &jury.problem.solutions {
        let Expectation::Package { requirements, .. } = &listed.expectation else { continue };
        let tests = covered(jury, requirements, Bound::Lower);
        if tests.count() == Some(0) {
            continue;
        }
        let Ok(solution) = setting.build(&jury.problem, &listed.program, false)? else { continue };
        Trial::new(&unlimited, &solution, &setting.pool).run(&tests, |judged| {
            journal.step();
            // Too slow at any limit: that is for `verify` to report.
            if judged.report.reason.is_some_and(Reason::is_slow) {
                return Ok(ControlFlow::Break(()));
            }
            slowest = slowest.max(Some(Duration::from_secs_f64(judged.report.cpu_ms / 1000.0)));
            Ok(ControlFlow::Continue(()))
        })?;
    }
    match slowest {
        Some(slowest) => jury.problem.rules.time = timing.limit_for(slowest),
        None => journal.warn(format!(
            "{} states no time limit and has no accepted submission that runs here, so the limit is {}",
            jury.problem.name,
            show_duration(jury.problem.rules.time)
        )),
    }
    Ok(())
}

pub fn with_limit(jury: &Jury, limit: Duration) -> Jury {
    let mut changed = jury.clone();
    changed.problem.rules.time = limit;
    changed
}

fn covered(jury: &Jury, requirements: &[Requirement], bound: Bound) -> Tests {
    let counts = |name: &str| {
        requirements.iter().any(|requirement| requirement.bound == Some(bound) && requirement.covers(name))
    };
    Tests::Listed(jury.problem.tests.iter().filter(|test| counts(&test.name)).cloned().collect())
}
