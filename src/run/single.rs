//! `test`, `stress` and `replay`: one solution, its cases, and the first failure of each kind.

use std::ops::ControlFlow;
use std::time::Duration;

use super::dossier::Dossier;
use super::trial::{self, Exhibit, Trial};
use super::{Journal, Named, Saved, Setting, Tests, preflight, shrink, timing};
use crate::digest::Digest;
use crate::error::{Error, Result, refuse};
use crate::events::{Event, Job, LimitsReport, RunInfo, Stopped};
use crate::judging::{Bench, Jury, Unfit};
use crate::problem::Problem;
use crate::toolchain::{Program, ProgramSpec};
use crate::units::millis;
use crate::verdict::Verdict;

pub struct Plan {
    pub job: Job,
    pub tests: Tests,
    pub keep_going: bool,
    /// How long each failure may be shrunk.
    pub shrink_for: Option<Duration>,
    /// How many of the first cases are told as a story even if they pass.
    pub narrated: u64,
    /// Hashing a large executable takes longer than judging a case, so it is done only on demand.
    pub wants_hashes: bool,
    /// The failure that is being replayed.
    pub saved: Option<Saved>,
}

pub fn judge_solution(
    setting: &Setting,
    journal: &mut Journal<'_>,
    named: Named,
    spec: &ProgramSpec,
    plan: &Plan,
) -> Result<Stopped> {
    let Named { mut problem, argument } = named;
    preflight::check_answerable(&problem, &plan.tests)?;
    journal.stage("building", None);
    let solution = match setting.build_solution(&problem, spec)? {
        Ok(program) => Ok(program),
        Err(Unfit::Broken(defect)) => Err(defect),
        Err(Unfit::NotInstalled(why)) => refuse!("cannot run {}: {why}", spec.label),
    };
    let mut jury = setting.whole_jury(problem.clone(), preflight::needs(&problem, &plan.tests))?;
    if let (Ok(_), Ok(jury)) = (&solution, &mut jury) {
        timing::settle(setting, journal, jury)?;
        problem.rules.time = jury.problem.rules.time;
    }
    journal.begin(&describe(setting, &problem, spec, plan));
    let dossier = Dossier {
        setting,
        problem: &problem,
        argument: argument.as_deref(),
        solution: spec,
        replayed: plan.saved.as_ref(),
    };
    match (solution, jury) {
        (Ok(solution), Ok(jury)) => run_cases(&dossier, journal, &jury, &solution, plan),
        (Err(defect), _) | (_, Err(defect)) => {
            let exhibit = Exhibit::of_build(defect);
            journal.case(&trial::report(&problem, &spec.label, &exhibit.case, &exhibit.outcome));
            dossier.file(journal, None, exhibit.into());
            Ok(Stopped::Failure)
        }
    }
}

fn run_cases(
    dossier: &Dossier<'_>,
    journal: &mut Journal<'_>,
    jury: &Jury,
    solution: &Program,
    plan: &Plan,
) -> Result<Stopped> {
    let pool = &dossier.setting.pool;
    if let Tests::Seeded(seeded) = &plan.tests {
        preflight::examine_generator(jury, &mut Bench::new(&pool.cancel), seeded)?
            .into_iter()
            .for_each(|warning| journal.warn(warning));
    }
    journal.stage("judging", plan.tests.count());
    let mut firsts: Vec<Exhibit> = Vec::new();
    let stopped =
        Trial { narrated: plan.narrated, ..Trial::new(jury, solution, pool) }.run(&plan.tests, |judged| {
            journal.case(&judged.report);
            judged.warnings.into_iter().for_each(|warning| journal.warn(warning));
            let verdict = judged.report.verdict;
            match judged.exhibit {
                Some(exhibit) if verdict == Verdict::Accepted => {
                    if let Some(story) = dossier.story(&exhibit) {
                        journal.emit(&Event::Story { case: &exhibit.case.name, story: &story });
                    }
                }
                Some(exhibit)
                    if firsts.iter().all(|first| first.outcome.reason() != exhibit.outcome.reason()) =>
                {
                    firsts.push(*exhibit)
                }
                _ => {}
            }
            let goes_on = verdict == Verdict::Accepted || (plan.keep_going && verdict != Verdict::JudgeError);
            Ok(if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        });
    if matches!(stopped, Err(Error::Usage(_) | Error::Judge(_))) {
        return stopped;
    }
    for exhibit in firsts {
        let studied = match plan.job {
            Job::Stress => shrink::study(jury, solution, pool, journal, exhibit, plan.shrink_for),
            _ => exhibit.into(),
        };
        dossier.file(journal, Some(jury), studied);
    }
    stopped
}

fn describe(setting: &Setting, problem: &Problem, spec: &ProgramSpec, plan: &Plan) -> RunInfo {
    let rules = &problem.rules;
    let seeded = match &plan.tests {
        Tests::Seeded(seeded) => Some(seeded),
        Tests::Listed(_) => None,
    };
    let problem_hash = || {
        let mut digest = Digest::default();
        let roles = [
            problem.generator.as_slice(),
            problem.reference.as_slice(),
            &problem.validators,
            &rules.checkers,
            rules.interactor.as_slice(),
        ];
        for programs in roles {
            digest.add(programs.iter().map(|program| setting.toolchain.hash(program)).collect::<String>());
        }
        digest.add(format!(
            "{:?}",
            (problem.game.map(|game| game.name), rules.protocol, rules.comparison, setting.sanitize)
        ));
        digest.add(seeded.and_then(|seeded| seeded.family).map_or("", |family| family.name));
        digest.add(seeded.and_then(|seeded| seeded.input.as_ref()).map_or(&[][..], |(_, input)| input)).name()
    };
    RunInfo {
        problem: Some(problem.name.clone()),
        solution: Some(spec.label.clone()),
        solution_hash: plan.wants_hashes.then(|| setting.toolchain.hash(spec)),
        problem_hash: plan.wants_hashes.then(problem_hash),
        limits: Some(LimitsReport {
            time_ms: millis(rules.time),
            memory_kib: rules.memory.in_kib(),
            output_kib: rules.output.map(|limit| limit.in_kib()),
        }),
        seeds: seeded.map(|seeded| seeded.seeds),
        shard: seeded.and_then(|seeded| seeded.shard),
        keep_going: plan.keep_going,
        sandbox: setting.sandbox.is_some(),
        ..RunInfo::new(plan.job)
    }
}
