//! `test`, `stress` and `replay`: one solution, its cases, and the first failure of each kind.

use std::ops::ControlFlow;
use std::time::Duration;

use super::dossier::Dossier;
use super::trial::{self, Exhibit, Seeded, Tests, Trial};
use super::{Journal, Named, Saved, Setting, shrink, timing};
use crate::digest::Digest;
use crate::error::{Error, Result, refuse};
use crate::events::{Event, Job, LimitsReport, RunInfo, Stopped};
use crate::judging::{Bench, Jury, Needs, Unfit};
use crate::problem::{Problem, Source, Test};
use crate::toolchain::{Program, ProgramSpec};
use crate::units::millis;
use crate::verdict::Verdict;
use crate::{files, text};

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
    check_answerable(&problem, &plan.tests)?;
    journal.stage("building", None);
    let solution = match setting.build_solution(&problem, spec)? {
        Ok(program) => Ok(program),
        Err(Unfit::Broken(defect)) => Err(defect),
        Err(Unfit::NotInstalled(why)) => refuse!("cannot run {}: {why}", spec.label),
    };
    let mut jury = setting.whole_jury(problem.clone(), needs(&problem, &plan.tests))?;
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
        examine_generator(jury, &mut Bench::new(&pool.cancel), seeded)?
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

fn check_answerable(problem: &Problem, tests: &Tests) -> Result<()> {
    let is_generated = |test: &Test| matches!(test.source, Source::Generated { .. });
    let generates = match tests {
        Tests::Listed(tests) if tests.is_empty() => return Err(no_tests(problem)),
        Tests::Listed(tests) => {
            check_answers(problem, tests)?;
            tests.iter().any(is_generated)
        }
        Tests::Seeded(seeded) => seeded.input.is_none(),
    };
    if generates && !problem.can_generate() {
        refuse!(
            "{} has no generator; give one with --generator, or name a problem that has one (see `judge list`)",
            problem.name
        );
    }
    if generates && !problem.can_stress() {
        refuse!("generated inputs have no answers; give --reference, --checker or --interactor");
    }
    Ok(())
}

pub(super) fn no_tests(problem: &Problem) -> Error {
    Error::Usage(match (&problem.tests_folder, problem.rules.package) {
        (Some(folder), Some(_)) => {
            format!("there are no tests: no .in file is in {}/sample or secret", folder.display())
        }
        (Some(folder), None) => format!(
            "there are no tests: no .in file is in {}, or in a test/ or tests/ there; add some, or name a problem (see `judge list`)",
            if folder.as_os_str().is_empty() {
                "the current folder".into()
            } else {
                folder.to_string_lossy()
            }
        ),
        (None, _) => format!(
            "{} has no tests; give it a `tests` folder in judge.toml, or run `judge stress`",
            problem.name
        ),
    })
}

pub(super) fn check_answers(problem: &Problem, tests: &[Test]) -> Result<()> {
    let unanswered: Vec<_> = tests.iter().filter_map(unanswered_input).collect();
    match &unanswered[..] {
        [first, others @ ..] if !problem.can_answer() => refuse!(
            "{} has no answer{}; add {}, give --reference, or choose other tests with --case",
            first.display(),
            if others.is_empty() {
                String::new()
            } else {
                format!(", like {}", text::count(others.len(), "other input"))
            },
            files::name_of(&first.with_extension("ans")),
        ),
        _ => Ok(()),
    }
}

fn unanswered_input(test: &Test) -> Option<&std::path::Path> {
    match &test.source {
        Source::Files { input, answer: None } => Some(input),
        _ => None,
    }
}

fn needs(problem: &Problem, tests: &Tests) -> Needs {
    let Tests::Listed(tests) = tests else { return Needs::ALL };
    let generator = tests.iter().any(|test| matches!(test.source, Source::Generated { .. }));
    Needs {
        judges: true,
        generator,
        reference: generator
            || problem.game.is_some()
            || tests.iter().any(|test| unanswered_input(test).is_some()),
        // A package's own data is for `verify` to validate.
        validators: generator
            || problem.rules.package.is_none()
            || tests.iter().any(|test| problem.tests.iter().all(|own| own.name != test.name)),
    }
}

/// A warning, if seeds cannot steer the generator program.
fn examine_generator(jury: &Jury, bench: &mut Bench, seeded: &Seeded) -> Result<Option<String>> {
    const SEEDS_TRIED: u64 = 8;
    let Some(generator) =
        jury.problem.generator.as_ref().filter(|_| seeded.input.is_none() && seeded.family.is_none())
    else {
        return Ok(None);
    };
    let mut input_of = |seed| jury.run_generator(bench, seed).map(Result::ok);
    let seed = seeded.seeds.first;
    let Some(first) = input_of(seed)? else { return Ok(None) };
    if input_of(seed)?.as_ref() != Some(&first) {
        let advice = "seed it from its argument alone, or a seed will not repeat its case";
        return Ok(Some(format!(
            "the generator {} does not repeat itself: seed {seed} gave two different inputs; {advice}",
            generator.label
        )));
    }
    for other in seed + 1..seed + SEEDS_TRIED {
        if input_of(other)?.as_ref() != Some(&first) {
            return Ok(None);
        }
    }
    let advice = "seed it from its last argument, or from {seed}";
    Ok(Some(format!(
        "the generator {} ignores its seed: {SEEDS_TRIED} seeds gave the same input; {advice}",
        generator.label
    )))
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
