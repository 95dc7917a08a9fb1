//! Holding one listed solution to what is expected of it.

use std::ops::ControlFlow;

use super::trial::{CaseResult, Kept, Trial};
use super::{Journal, Seeded, Tests, blanks, timing};
use crate::error::Result;
use crate::events::{CaseReport, Stopped};
use crate::problem::{Bound, Grade, Margins, Requirement, TimeLimit};
use crate::units::{millis, show_duration, show_millis};
use crate::verdict::{Reason, Verdict};

/// How a solution fared.
#[derive(Default)]
pub struct Audit {
    /// The case that gives it its verdict, unless that is AC.
    pub decisive: Option<CaseReport>,
    pub cases: u64,
    pub slowest_cpu_ms: f64,
    /// Why it is not as expected.
    pub complaint: Option<String>,
    /// A failure that it should not have had.
    pub kept: Option<Box<Kept>>,
}

impl Audit {
    pub fn note(&mut self, journal: &mut Journal<'_>, report: &CaseReport) {
        journal.case(report);
        self.cases += 1;
        self.slowest_cpu_ms = self.slowest_cpu_ms.max(report.cpu_ms);
    }

    pub fn blame(&mut self, result: CaseResult, expected: &str) {
        let CaseReport { case, verdict, reason, message, .. } = &result.report;
        let detail = if reason.is_some() { format!(": {message}") } else { String::new() };
        self.complaint =
            Some(format!("expected {expected}, got {} on {case}{detail}", verdict.with(*reason)));
        (self.decisive, self.kept) = (Some(result.report), result.kept);
    }

    /// Compares a solution's first failure with the one declared.
    pub fn weigh_failure(&mut self, result: CaseResult, verdict: Verdict, reason: Option<Reason>) {
        let reason_fits =
            reason.zip(result.report.reason).is_none_or(|(declared, got)| declared.matches(got));
        if result.report.verdict == verdict && reason_fits {
            self.decisive = Some(result.report);
        } else {
            self.blame(result, &verdict.with(reason));
        }
    }
}

fn tests_then_seeds(trial: &Trial<'_>, seeds: u64) -> [Tests; 2] {
    let problem = &trial.jury.problem;
    [
        Tests::Listed(problem.tests.clone()),
        Tests::Seeded(Seeded::first(if problem.can_stress() { seeds } else { 0 })),
    ]
}

/// The tests and then the seeds, up to the first failure.
pub fn declared(
    trial: &Trial<'_>,
    journal: &mut Journal<'_>,
    seeds: u64,
    verdict: Verdict,
    reason: Option<Reason>,
) -> Result<Audit> {
    let mut audit = Audit::default();
    for tests in tests_then_seeds(trial, seeds) {
        let mut blanks = 0;
        let stopped = trial.run(&tests, |mut result| {
            blanks += u64::from(result.is_blank);
            audit.note(journal, &result.report);
            if verdict == Verdict::Accepted {
                result
                    .warnings
                    .drain(..)
                    .for_each(|warning| journal.warn(format!("{}: {warning}", trial.solution.label)));
            }
            if result.report.verdict == Verdict::Accepted {
                return Ok(ControlFlow::Continue(()));
            }
            audit.weigh_failure(result, verdict, reason);
            Ok(ControlFlow::Break(()))
        })?;
        if stopped == Stopped::Failure {
            return Ok(audit);
        }
        if blanks > 0 && Some(blanks) == tests.count() {
            blanks::examine(trial, journal, &tests)?;
        }
    }
    if verdict != Verdict::Accepted {
        audit.complaint = Some(format!(
            "expected {}, but it passed all {}",
            verdict.with(reason),
            crate::text::count(audit.cases, "case")
        ));
    }
    Ok(audit)
}

/// Every test, against the requirements. Then the seeds, if nothing but AC is permitted.
pub fn required(
    trial: &Trial<'_>,
    journal: &mut Journal<'_>,
    seeds: u64,
    requirements: &[Requirement],
) -> Result<Audit> {
    let mut audit = Audit::default();
    let mut results: Vec<(CaseReport, String)> = Vec::new();
    let must_pass = requirements
        .iter()
        .any(|requirement| requirement.cases.is_none() && requirement.permitted == [Grade::Ac]);
    for tests in tests_then_seeds(trial, if must_pass { seeds } else { 0 }) {
        trial.run(&tests, |mut result| {
            audit.note(journal, &result.report);
            let (case, grade) = (&result.report.case, Grade::of(result.report.verdict));
            let forbids = |requirement: &&Requirement| {
                requirement.covers(case) && grade.is_none_or(|grade| !requirement.permitted.contains(&grade))
            };
            if let Some(broken) = requirements.iter().find(forbids) {
                audit.blame(result, &Grade::list(&broken.permitted));
                return Ok(ControlFlow::Break(()));
            }
            results.push((result.report, std::mem::take(&mut result.feedback)));
            Ok(ControlFlow::Continue(()))
        })?;
        if audit.complaint.is_some() {
            return Ok(audit);
        }
    }
    let failures =
        || results.iter().map(|(report, _)| report).filter(|report| report.verdict != Verdict::Accepted);
    let is_required = |report: &&CaseReport| {
        requirements.iter().any(|requirement| requirement.is_met_by(&report.case, report.verdict))
    };
    audit.decisive = failures().find(is_required).or(failures().next()).cloned();
    for requirement in requirements {
        let covered = || results.iter().filter(|(report, _)| requirement.covers(&report.case));
        audit.complaint = if !covered().any(|(report, _)| requirement.is_met_by(&report.case, report.verdict))
        {
            Some(format!(
                "expected {} on some case, and none of {} got it",
                Grade::list(&requirement.required),
                covered().count()
            ))
        } else if let Some(message) = requirement
            .message
            .as_ref()
            .filter(|message| !covered().any(|(_, feedback)| feedback.contains(*message)))
        {
            Some(format!("expected \"{message}\" in some judgemessage.txt"))
        } else {
            check_margin(trial, journal, requirement, covered().map(|(report, _)| report).collect())?
        };
        if audit.complaint.is_some() {
            break;
        }
    }
    Ok(audit)
}

/// The limit must stand well clear of the submissions on both sides.
fn check_margin(
    trial: &Trial<'_>,
    journal: &mut Journal<'_>,
    requirement: &Requirement,
    reports: Vec<&CaseReport>,
) -> Result<Option<String>> {
    let problem = &trial.jury.problem;
    let Some(margins) = problem.limits.time.margins() else { return Ok(None) };
    let (limit, is_stated) =
        (problem.limits.time.in_force(), matches!(problem.limits.time, TimeLimit::Stated(..)));
    let slowest = reports.iter().map(|report| report.cpu_ms).fold(0.0, f64::max);
    let complaint = match requirement.bound {
        Some(Bound::Lower) if is_stated && slowest * margins.above_accepted > millis(limit) => {
            format!(
                "it takes {}, and the limit of {} is not {} times that",
                show_millis(slowest),
                show_duration(limit),
                margins.above_accepted
            )
        }
        Some(Bound::Upper) if !is_clearly_too_slow(trial, margins, &reports)? => {
            format!(
                "it is too slow for the limit of {}, but not by the factor of {} that is asked",
                show_duration(limit),
                margins.below_too_slow
            )
        }
        _ => return Ok(None),
    };
    if !margins.are_binding {
        journal.warn(format!("{}: {complaint}", trial.solution.label));
        return Ok(None);
    }
    Ok(Some(complaint))
}

fn is_clearly_too_slow(trial: &Trial<'_>, margins: Margins, reports: &[&CaseReport]) -> Result<bool> {
    if reports.iter().any(|report| report.verdict == Verdict::IdleLimit) {
        return Ok(true);
    }
    let problem = &trial.jury.problem;
    let timed_out = problem.tests.iter().filter(|test| {
        reports.iter().any(|report| report.case == test.name && report.verdict == Verdict::TimeLimit)
    });
    let lenient =
        timing::with_limit(trial.jury, problem.limits.time.in_force().mul_f64(margins.below_too_slow));
    let alone = super::Pool { jobs: 1, ..trial.pool.clone() };
    let stopped = Trial::new(&lenient, trial.solution, &alone).run(
        &Tests::Listed(timed_out.cloned().collect()),
        |result| {
            Ok(if Grade::of(result.report.verdict) == Some(Grade::Tle) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        },
    )?;
    Ok(stopped == Stopped::Failure)
}
