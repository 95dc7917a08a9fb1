use std::path::PathBuf;

use super::operands::Operands;
use super::options::{JudgingFlags, parse_seed};
use super::runner::Shell;
use crate::error::{Error, Result, refuse};
use crate::events::{Job, Stopped};
use crate::problem::{Problem, Test, folder};
use crate::process::Launcher;
use crate::run::{self, Journal, Plan, Tests};
use crate::{files, text};

/// Run a solution on every test of a problem
#[derive(clap::Args, Clone)]
#[command(
    override_usage = "judge test [OPTIONS] [PROBLEM] <SOLUTION>",
    after_help = "Examples:
  judge test dice sol.cpp
  judge test sol.cpp --watch
  judge test sugoroku \"python3 sol.py\" --input board.txt --seed 7 -v"
)]
pub struct Args {
    #[command(flatten)]
    pub operands: Operands,
    /// Only this test (repeatable)
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// Only this input, with the .ans or .out beside it (repeatable)
    #[arg(long, value_name = "FILE")]
    pub input: Vec<PathBuf>,
    /// Only the case of this seed; with --input or --case, the seed of the die
    #[arg(long, value_name = "N", value_parser = parse_seed)]
    seed: Option<u64>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Run again whenever a file is saved, the last failure first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pub flags: JudgingFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<u8> {
    if args.watch {
        return super::watch::run(args, shell);
    }
    if !args.flags.run.sandbox && !args.flags.run.pin {
        Launcher::warm_up();
    }
    shell.run(Job::Test, args.flags.reports.clone(), move |shell, journal| once(&args, shell, journal, None))
}

/// `first` names a test to run before the others.
pub fn once(args: &Args, shell: &Shell, journal: &mut Journal<'_>, first: Option<&str>) -> Result<Stopped> {
    let config = shell.config()?;
    let named = args.operands.named(&config, &args.flags)?;
    let mut tests = select(args, &named.problem)?;
    tests.sort_by_key(|test| Some(test.name.as_str()) != first);
    let is_chosen = !args.case.is_empty() || !args.input.is_empty() || args.seed.is_some();
    let narrated = match (shell.global.verbose, args.flags.reports.html.is_some()) {
        (true, _) | (_, true) if is_chosen => u64::MAX,
        (true, _) | (_, true) => 1,
        _ => 0,
    };
    let plan = Plan {
        job: Job::Test,
        tests: Tests::Listed(tests),
        keep_going: !args.fail_fast,
        shrink_for: None,
        narrated,
        wants_hashes: shell.global.json,
        saved: None,
    };
    run::judge_solution(
        &shell.setting(&config, &args.flags)?,
        journal,
        named,
        &args.operands.solution(),
        &plan,
    )
}

fn select(args: &Args, problem: &Problem) -> Result<Vec<Test>> {
    if args.case.is_empty() && args.input.is_empty() {
        return Ok(args
            .seed
            .map_or_else(|| problem.tests.clone(), |seed| vec![problem.test_of_seed(seed, None)]));
    }
    let mut tests = Vec::new();
    for name in &args.case {
        let Some(test) = problem
            .tests
            .iter()
            .find(|test| [name.as_str(), name.trim_end_matches(".in")].contains(&test.name.as_str()))
        else {
            let known: Vec<_> = problem.tests.iter().map(|test| test.name.as_str()).collect();
            refuse!("{} has no test `{name}`; {}", problem.name, text::suggest(name, &known));
        };
        tests.push(Test { die_seed: args.seed.or(test.die_seed), ..test.clone() });
    }
    for input in &args.input {
        input.metadata().map_err(|cause| Error::file("read", input, &cause))?;
        if matches!(files::extension_of(input), "ans" | "out") && input.with_extension("in").exists() {
            refuse!(
                "{} is an answer; its input is {}",
                input.display(),
                input.with_extension("in").display()
            );
        }
        tests.push(problem.extra_test(input.to_string_lossy(), folder::source_of(input), args.seed));
    }
    Ok(tests)
}
