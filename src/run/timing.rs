//! Working out a package's time limit from its submissions.

use std::ops::ControlFlow;
use std::time::Duration;

use super::trial::Trial;
use super::{Journal, Runner, Tests};
use crate::error::Result;
use crate::judging::{Jury, NotBuilt};
use crate::problem::{Bound, Expectation, Requirement, TimeLimit};
use crate::units::show_duration;
use crate::verdict::Reason;

/// The limit under which submissions are timed.
const GENEROUS: Duration = Duration::from_secs(30);

/// Sets the limit, unless the problem states one.
pub fn settle(runner: &Runner, journal: &mut Journal<'_>, jury: &mut Jury) -> Result<()> {
    let TimeLimit::ToDerive(margins) = jury.problem.limits.time else { return Ok(()) };
    journal.phase("timing the package's submissions (--time-limit skips this)", None);
    let unlimited = with_limit(jury, GENEROUS);
    let mut slowest = None;
    for listed in &jury.problem.solutions {
        let Expectation::Required { requirements, .. } = &listed.expectation else { continue };
        let tests = covered(jury, requirements, Bound::Lower);
        if tests.count() == Some(0) {
            continue;
        }
        let solution = match runner.build(&jury.problem, &listed.program, Default::default()) {
            Ok(solution) => solution,
            Err(NotBuilt::Error(error)) => return Err(error),
            Err(_) => continue,
        };
        Trial::new(&unlimited, &solution, &runner.pool).run(&tests, |judged| {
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
        Some(slowest) => jury.problem.limits.time = TimeLimit::Derived(margins.limit_for(slowest), margins),
        None => journal.warn(format!(
            "{} states no time limit and has no accepted submission that runs here, so the limit is {}",
            jury.problem.name,
            show_duration(jury.problem.limits.time.in_force())
        )),
    }
    Ok(())
}

pub fn with_limit(jury: &Jury, limit: Duration) -> Jury {
    let mut changed = jury.clone();
    changed.problem.limits.time = TimeLimit::Fixed(limit);
    changed
}

fn covered(jury: &Jury, requirements: &[Requirement], bound: Bound) -> Tests {
    let counts = |name: &str| {
        requirements.iter().any(|requirement| requirement.bound == Some(bound) && requirement.covers(name))
    };
    let mut seen = std::collections::HashSet::new();
    let tests = jury
        .problem
        .tests
        .iter()
        .filter(|test| counts(&test.name) && seen.insert(jury.twins().first_of(&test.name)));
    Tests::Listed(tests.cloned().collect())
}
