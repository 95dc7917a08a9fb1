//! What is looked at before any case runs: whether there is anything to judge, and with what.

use super::{Seeded, Tests};
use crate::error::{Error, Result, refuse};
use crate::formats::folder;
use crate::judging::{Bench, Loader};
use crate::problem::{Problem, Role, Source, Test};
use crate::text;

pub fn check_answerable(problem: &Problem, tests: &Tests) -> Result<()> {
    if problem.conventions.needs_interactor && problem.mode.streams().is_some() {
        refuse!(
            "{} is interactive, and has no interactor; give one with --interactor, or type the other side yourself with `judge run`",
            problem.name
        );
    }
    let generates = match tests {
        Tests::Listed(tests) if tests.is_empty() => return Err(no_tests(problem)),
        Tests::Listed(tests) => {
            check_answers(problem, tests)?;
            tests.iter().any(Test::is_generated)
        }
        Tests::Seeded(seeded) => seeded.input.is_none(),
    };
    if generates && !problem.supply.inputs.can_generate() {
        refuse!(
            "{} has no generator; describe its input with --spec, give one with --generator, or name a problem that has one (see `judge list`)",
            problem.name
        );
    }
    let wants_answer = |test: &Test| test.is_generated() && !test.extras.limits_only;
    if matches!(tests, Tests::Listed(tests) if tests.iter().any(wants_answer)) && !problem.can_stress() {
        refuse!(
            "generated inputs have no answers; give --reference, --checker or --interactor, or ask for --limits-only"
        );
    }
    Ok(())
}

pub fn no_tests(problem: &Problem) -> Error {
    Error::Usage(match &problem.test_folder {
        Some(folder) => format!("there are no tests: {}", folder.if_empty),
        None => format!(
            "{} has no tests; give it a `tests` folder in judge.toml, or run `judge stress`",
            problem.name
        ),
    })
}

pub fn check_answers(problem: &Problem, tests: &[Test]) -> Result<()> {
    let unanswered: Vec<_> = tests.iter().filter_map(|test| Some((test, test.unanswered_input()?))).collect();
    match &unanswered[..] {
        [(test, input), others @ ..] if !problem.can_answer() => refuse!(
            "{} has no answer{}; add {}, give {}, or choose other tests with `judge test --case`",
            match test.source {
                Source::Given { .. } => format!("{} in {}", test.name, input.display()),
                _ => input.display().to_string(),
            },
            if others.is_empty() {
                String::new()
            } else {
                format!(", like {}", text::count(others.len(), "other input"))
            },
            folder::answer_name(input),
            if problem.conventions.verbatim_data { "--reference" } else { "--reference or --checker" },
        ),
        _ => Ok(()),
    }
}

/// Whether these tests would run the program in a role.
pub fn needs(problem: &Problem, tests: &Tests, role: Role) -> bool {
    let Tests::Listed(tests) = tests else { return true };
    let conventions = problem.conventions;
    tests.iter().any(|test| match role {
        Role::Generator => {
            (test.is_generated() && !test.is_own) || matches!(test.source, Source::Made { .. })
        }
        Role::Reference => {
            !test.extras.limits_only
                && (test.is_generated()
                    || test.unanswered_input().is_some()
                    || conventions.derived_answers
                    || matches!(test.source, Source::Made { answer: None, .. }))
        }
        Role::Validator => !(test.is_own && conventions.trusted_data),
        Role::Checker | Role::Interactor | Role::GroupGrader => true,
    })
}

/// A warning, if seeds cannot steer the generator program.
pub fn examine_generator(loader: Loader<'_>, bench: &mut Bench, seeded: &Seeded) -> Result<Option<String>> {
    const SEEDS_TRIED: u64 = 8;
    let Some(generator) =
        loader.supply.inputs.generator().filter(|_| seeded.input.is_none() && seeded.family.is_none())
    else {
        return Ok(None);
    };
    let mut input_of = |seed| loader.run_generator(bench, seed).map(Result::ok);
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
