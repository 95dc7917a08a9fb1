//! What is looked at before any case runs: whether there is anything to judge, and with what.

use super::{Seeded, Tests};
use crate::error::{Error, Result, refuse};
use crate::judging::{Bench, Jury, Needs};
use crate::problem::{Problem, Source, Test};
use crate::{files, text};

pub fn check_answerable(problem: &Problem, tests: &Tests) -> Result<()> {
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

pub fn no_tests(problem: &Problem) -> Error {
    Error::Usage(match (&problem.tests_folder, problem.rules.package) {
        (Some(folder), Some(_)) => {
            format!("there are no tests: no .in file is in {}/sample or secret", folder.display())
        }
        (Some(folder), None) => format!(
            "there are no tests: no .in file is in {}, or in a test/ or tests/ there; \
                 add some, or name a problem (see `judge list`)",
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

pub fn check_answers(problem: &Problem, tests: &[Test]) -> Result<()> {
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

pub fn needs(problem: &Problem, tests: &Tests) -> Needs {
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
pub fn examine_generator(jury: &Jury, bench: &mut Bench, seeded: &Seeded) -> Result<Option<String>> {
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
