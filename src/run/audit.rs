//! Holding one listed solution to what is expected of it.

use std::ops::ControlFlow;

use super::groups::{Coverage, Deliver, Whole};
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
    pub whole: Whole,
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

/// Gives what came of the tests. The seeds run only if `deliver` wants more after them.
fn tests_then_seeds(
    trial: &Trial<'_>,
    coverage: Coverage,
    seeds: u64,
    mut deliver: impl Deliver,
) -> Result<Whole> {
    let (stopped, whole) = trial.run_whole(coverage, &mut deliver)?;
    if stopped == Stopped::Done && trial.jury.problem.can_stress() {
        trial.run(&Tests::Seeded(Seeded::first(seeds)), deliver)?;
    }
    Ok(whole)
}

/// The tests and then the seeds, up to the first failure. A score needs the rest of the tests too.
pub fn declared(
    trial: &Trial<'_>,
    journal: &mut Journal<'_>,
    seeds: u64,
    (verdict, reason): (Verdict, Option<Reason>),
    wants_score: bool,
) -> Result<Audit> {
    let (mut audit, mut all_are_blank) = (Audit::default(), [None, None]);
    let whole = tests_then_seeds(trial, Coverage::AsNeeded, seeds, |mut result| {
        let is_seeded = result.report.is_seeded;
        if is_seeded && audit.decisive.is_some() {
            return Ok(ControlFlow::Break(()));
        }
        *all_are_blank[usize::from(is_seeded)].get_or_insert(true) &= result.is_blank;
        audit.note(journal, &result.report);
        if verdict == Verdict::Accepted {
            result
                .warnings
                .drain(..)
                .for_each(|warning| journal.warn(format!("{}: {warning}", trial.solution.label)));
        }
        let got = result.report.verdict;
        if got == Verdict::JudgeError || (got != Verdict::Accepted && audit.decisive.is_none()) {
            audit.weigh_failure(result, verdict, reason);
        }
        let goes_on = audit.decisive.is_none() || (wants_score && !is_seeded && audit.complaint.is_none());
        Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    audit.whole = whole;
    if audit.decisive.is_some() {
        return Ok(audit);
    }
    let kinds = [Tests::Listed(trial.jury.problem.tests.clone()), Tests::Seeded(Seeded::first(seeds))];
    for (tests, _) in kinds.iter().zip(all_are_blank).filter(|(_, are_blank)| *are_blank == Some(true)) {
        blanks::examine(trial, journal, tests)?;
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
    let coverage = if requirements.is_empty() { Coverage::AsNeeded } else { Coverage::Everything };
    let whole = tests_then_seeds(trial, coverage, if must_pass { seeds } else { 0 }, |mut result| {
        audit.note(journal, &result.report);
        let (case, grade) = (&result.report.case, Grade::of(result.report.verdict));
        let forbids = |requirement: &&Requirement| {
            requirement.covers(case) && grade.is_none_or(|grade| !requirement.permitted.contains(&grade))
        };
        let broken = requirements.iter().find(forbids).map(|broken| Grade::list(&broken.permitted));
        if let Some(expected) = broken.or(grade.is_none().then(|| "a verdict".into())) {
            audit.blame(result, &expected);
            return Ok(ControlFlow::Break(()));
        }
        results.push((result.report, std::mem::take(&mut result.feedback)));
        Ok(ControlFlow::Continue(()))
    })?;
    audit.whole = whole;
    if audit.complaint.is_some() {
        return Ok(audit);
    }
    let failures =
        || results.iter().map(|(report, _)| report).filter(|report| report.verdict != Verdict::Accepted);
    let is_required = |report: &&CaseReport| {
        requirements.iter().any(|requirement| requirement.is_met_by(&report.case, report.verdict))
    };
    audit.decisive = failures().find(is_required).or(failures().next()).cloned();
    // A solution that is held to no case's verdict has the verdict of the whole.
    if let Some(verdict) = audit.whole.verdict.filter(|_| requirements.is_empty()) {
        audit.decisive = failures().find(|report| report.verdict == verdict).cloned();
    }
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
