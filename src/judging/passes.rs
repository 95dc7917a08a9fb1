//! A case as a whole: its passes, and the score of the last.

use super::protocol::find_score;
use super::{Attempt, Bench, Case, Jury, Outcome};
use crate::error::Result;
use crate::problem::{Claim, Input, Role, Speaker, Transcript, Worth};
use crate::toolchain::Program;
use crate::verdict::{Fault, Reason};

const UNASKED_POINTS_WARNING: &str = "a program of the problem gave points, so each such case is AC whatever its \
    score; --objective or groups in judge.toml say that this is meant";

/// What a checker or interactor made of a pass, besides its ruling.
pub struct Appraisal {
    /// An error is the rest of a sentence about who gave it.
    pub claim: Result<Option<Claim>, String>,
    pub by: Option<(Role, String)>,
    pub next_input: Option<Vec<u8>>,
}

impl Appraisal {
    pub const NONE: Self = Self { claim: Ok(None), by: None, next_input: None };

    pub fn has_claim(&self) -> bool {
        matches!(self.claim, Ok(Some(_)))
    }

    fn fault(&self, deed: &str) -> Fault {
        match &self.by {
            Some((role, subject)) => Fault::new(role.reason(), format!("{subject} {deed}")),
            None => Fault::new(Reason::Score, format!("on standard error, the solution {deed}")),
        }
    }
}

impl Jury {
    pub fn judge_passes(&self, bench: &mut Bench, solution: &Program, first: &Case) -> Result<Outcome> {
        let most = self.problem.passes;
        let (mut later, mut earlier, mut pass) = (None, None::<Outcome>, 0);
        loop {
            pass += 1;
            let case = later.as_ref().unwrap_or(first);
            let mut attempt = self.attempt(bench, solution, case)?;
            let next_input = attempt.appraisal.next_input.take().filter(|_| attempt.is_clean());
            match &next_input {
                Some(_) if pass == most => {
                    let deed =
                        format!("asked for pass {}, and the most is {most}; --passes raises it", pass + 1);
                    attempt.findings.judge_error = Some(attempt.appraisal.fault(&deed));
                }
                None if attempt.is_clean() && !case.extras.limits_only => self.award(case, &mut attempt),
                _ => {}
            }
            let mut outcome = attempt.close(solution);
            if most > 1 {
                outcome = as_pass(pass, outcome, case, earlier.take());
            }
            let Some(input) = next_input.filter(|_| outcome.fault.is_none()) else { return Ok(outcome) };
            let answer = first.answer.clone();
            later = Some(Case { input: Input::plain(input), answer, is_later_pass: true, ..first.emptied() });
            earlier = Some(outcome);
        }
    }

    fn award(&self, case: &Case, attempt: &mut Attempt) {
        let scoring = &self.problem.scoring;
        let appraisal = &mut attempt.appraisal;
        if let (Some(pattern), None) = (&scoring.pattern, &appraisal.by) {
            appraisal.claim = find_score(pattern, &[&attempt.finished.errors]);
        }
        match appraisal.claim.clone().and_then(|claim| Ok((claim, case.extras.worth.score(claim)?))) {
            Ok((claim, score)) => {
                (attempt.outcome.claim, attempt.outcome.score) = (claim, score);
                let is_unasked = scoring.objective.is_none()
                    && scoring.groups.is_none()
                    && case.extras.worth == Worth::AsOffered;
                attempt.outcome.warning = (claim.is_some() && is_unasked)
                    .then_some(UNASKED_POINTS_WARNING)
                    .or(attempt.outcome.warning);
            }
            Err(deed) => attempt.findings.judge_error = Some(appraisal.fault(&deed)),
        }
    }
}

/// Names the pass, and adds the earlier ones to its outcome: the slowest and largest count.
fn as_pass(pass: u32, mut outcome: Outcome, case: &Case, earlier: Option<Outcome>) -> Outcome {
    let evidence = &mut outcome.evidence;
    if evidence.stdin.is_none() {
        let mut transcript = Transcript::default();
        transcript.add(Speaker::Judge, &case.input.text);
        transcript.add(Speaker::Solution, &evidence.output);
        (evidence.transcript, evidence.stdin) = (transcript.into_bytes(), Some(case.input.text.clone()));
    }
    let earlier = earlier.unwrap_or_default();
    evidence.transcript =
        [&earlier.evidence.transcript, format!("--- pass {pass} ---\n").as_bytes(), &evidence.transcript]
            .concat();
    outcome.fault.iter_mut().for_each(|fault| fault.message = format!("in pass {pass}, {}", fault.message));
    Outcome {
        usage: outcome.usage.greatest(earlier.usage),
        start: if earlier.start.is_doubtful() { earlier.start } else { outcome.start },
        suspended: outcome.suspended || earlier.suspended,
        near_miss: outcome.near_miss.or(earlier.near_miss).filter(|_| outcome.fault.is_none()),
        ..outcome
    }
}
