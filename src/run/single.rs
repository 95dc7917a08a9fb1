//! `test`, `stress` and `replay`: one solution, its cases, and the first failure of each kind.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use super::excerpts::Excerpts;
use super::failure::{FailureWriter, advise};
use super::groups::{Coverage, Whole};
use super::outputs::Outputs;
use super::trial::{self, CaseResult, Kept, Trial};
use super::warmth::{Lineup, Warmth};
use super::{
    Journal, Repeat, Runner, Tests, blanks, identity, preflight, require_validators, required, shrink, timing,
};
use crate::error::{Error, Result};
use crate::events::{Event, Job, Stage, Stopped, Timing};
use crate::judging::{Bench, JudgedCase, Jury, TestData};
use crate::problem::{Problem, Role};
use crate::toolchain::{Program, ProgramSpec};
use crate::verdict::Verdict;

pub struct Plan {
    pub job: Job,
    pub tests: Tests,
    pub keep_going: bool,
    /// How long each failure may be shrunk.
    pub shrink_for: Option<Duration>,
    /// How many of the first cases are told as a story even if they pass.
    pub narrated: u64,
    /// Whether programs may start warm.
    pub is_warm: bool,
    /// Hashing a large executable takes longer than judging a case, so it is done only on demand.
    pub wants_hashes: bool,
    /// Where each case's output is kept.
    pub outputs: Option<PathBuf>,
    /// The files that were taken without being named.
    pub found: Vec<String>,
}

pub fn judge_solution(
    runner: &Runner,
    journal: &mut Journal<'_>,
    problem: &Problem,
    spec: &ProgramSpec,
    repeat: Repeat<'_>,
    plan: &Plan,
) -> Result<Stopped> {
    preflight::check_answerable(problem, &plan.tests)?;
    journal.phase("building", None);
    let solution = required(runner.build_solution(problem, spec))?;
    let jury = required(Jury::assemble(problem, &runner.toolchain, |role| {
        (plan.job == Job::Shrink && role != Role::Generator) || preflight::needs(problem, &plan.tests, role)
    }))?;
    match (solution, jury) {
        (Ok(solution), Ok(mut jury)) => {
            require_validators(problem, &jury.left_out)?;
            if let Tests::Listed(tests) = &plan.tests
                && tests.iter().any(|test| !test.is_own)
            {
                jury.test_data = TestData::of(problem.tests.iter().chain(tests));
            }
            let slowest = timing::settle(runner, journal, &mut jury)?.slowest;
            journal.begin(&identity::describe(runner, &jury.problem, spec, plan));
            Timing::of(&jury.problem, slowest, None).inspect(|timing| journal.emit(&Event::Timing(timing)));
            solution.warnings.iter().chain(&jury.warnings).for_each(|warning| journal.warn(warning));
            run_cases(
                &FailureWriter { runner, problem: &jury.problem, repeat },
                journal,
                &jury,
                solution,
                plan,
            )
        }
        (Err(defect), _) | (_, Err(defect)) => {
            journal.begin(&identity::describe(runner, problem, spec, plan));
            let unbuilt = JudgedCase::unbuilt(defect);
            journal.case(&trial::report(problem, &spec.label, &unbuilt));
            FailureWriter { runner, problem, repeat }.write(
                journal,
                None,
                &unbuilt.into(),
                &plan.tests.as_choice(problem),
            );
            Ok(Stopped::Failure)
        }
    }
}

fn run_cases(
    writer: &FailureWriter<'_>,
    journal: &mut Journal<'_>,
    jury: &Jury,
    mut solution: Program,
    plan: &Plan,
) -> Result<Stopped> {
    let pool = &writer.runner.pool;
    if let Some(seeded) = plan.tests.seeded() {
        let warning = preflight::examine_generator(jury.loader(), &mut Bench::new(&pool.cancel), seeded)?;
        warning.into_iter().for_each(|warning| journal.warn(warning));
    }
    let warmth = if plan.is_warm {
        Warmth::of(&writer.runner.toolchain, jury, &mut solution)?
    } else {
        Warmth::default()
    };
    let solution = &solution;
    let cold = Lineup { jury, solution };
    journal.phase("judging", plan.tests.count());
    let (mut firsts, mut all_are_blank) = (Vec::<Kept>::new(), true);
    let (mut any_was_compared, wants_comparing) =
        (false, jury.problem.can_grade_new_inputs() && !plan.tests.as_choice(&jury.problem).limits_only);
    let outputs = plan
        .outputs
        .as_deref()
        .map(|folder| Outputs::open(folder, &jury.problem, &plan.tests))
        .transpose()?;
    let trial = Trial {
        keeps_outputs: outputs.is_some(),
        narrated: plan.narrated,
        shows_words: writer.runner.verbose || writer.runner.conditions.tuning.debug,
        warmth: plan.tests.seeded().map(|_| &warmth),
        ..Trial::new(jury, solution, pool)
    };
    let deliver = |result: CaseResult| {
        journal.case(&result.report);
        outputs
            .iter()
            .filter(|_| result.report.stage == Stage::Run)
            .try_for_each(|outputs| outputs.save(&result.report.case, &result.output))?;
        any_was_compared |= result.report.compared;
        all_are_blank &= result.is_blank || !result.report.compared;
        result.warnings.into_iter().for_each(|warning| journal.warn(warning));
        let (verdict, reason) = (result.report.verdict, result.report.reason);
        match result.kept {
            Some(kept) if verdict == Verdict::Accepted => {
                if let Some(story) = Excerpts::new(&jury.problem, writer.runner.verbose).story(&kept.judged) {
                    journal.emit(&Event::Story { case: &kept.judged.case.name, story: &story });
                }
            }
            Some(kept) if firsts.iter().all(|first| first.judged.outcome.reason() != reason) => {
                firsts.push(*kept)
            }
            _ => {}
        }
        let goes_on = verdict == Verdict::Accepted || (plan.keep_going && verdict != Verdict::JudgeError);
        Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    let has_groups = jury.problem.scoring.groups.is_some() && plan.tests.seeded().is_none();
    let ended = match has_groups && plan.tests.as_choice(&jury.problem).is_everything() {
        true => trial.run_whole(Coverage::AsNeeded, deliver),
        false => trial.run(&plan.tests, deliver).map(|stopped| (stopped, Whole::default())),
    };
    journal.standing =
        has_groups.then(|| ended.as_ref().map(|(_, whole)| whole.standing.clone()).unwrap_or_default());
    let stopped = ended.map(|(stopped, _)| stopped);
    if matches!(stopped, Err(Error::Usage(_) | Error::Judge(_))) {
        return stopped;
    }
    if wants_comparing && !any_was_compared && firsts.is_empty() && matches!(stopped, Ok(Stopped::Done)) {
        return Err(Error::Judge(
            "nothing was compared: the reference ran out of time or memory on every input; \
             make them smaller, as with --where 'n <= 8', or raise --program-time-limit"
                .into(),
        ));
    }
    if plan.job == Job::Shrink && firsts.is_empty() && stopped.is_ok() {
        journal.warn("there is nothing to shrink: the solution does not fail on this input");
    }
    if all_are_blank && any_was_compared && stopped.is_ok() {
        blanks::examine(&trial, journal, &plan.tests)?;
    }
    for Kept { judged, choice } in firsts {
        let mut reduced = match plan.job {
            Job::Stress | Job::Shrink => shrink::reduce(cold, &warmth, pool, journal, judged, plan),
            _ => judged.into(),
        };
        advise(jury, solution, pool, reduced.smaller.as_mut().unwrap_or(&mut reduced.original));
        writer.write(journal, Some(jury), &reduced, &choice);
    }
    stopped
}
