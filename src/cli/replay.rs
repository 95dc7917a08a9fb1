use std::path::PathBuf;

use super::options::{self, JudgingFlags};
use super::runner::Shell;
use crate::error::Result;
use crate::events::Job;
use crate::run::{self, Named, Plan, Saved, Tests};

/// Run a saved failure again, and show it step by step
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge replay\n  judge replay --solution fixed.cpp --html game.html")]
pub struct Args {
    /// Its folder under .judge/failures, or its name [default: the latest]
    failure: Option<PathBuf>,
    /// Run this solution, not the one that failed
    #[arg(long, value_name = "PROGRAM", value_hint = clap::ValueHint::FilePath)]
    solution: Option<String>,
    #[command(flatten)]
    flags: JudgingFlags,
}

pub fn run(args: Args, shell: &Shell) -> Result<u8> {
    shell.run(Job::Replay, args.flags.reports.clone(), move |shell, journal| {
        let saved = Saved::find(args.failure.as_deref())?;
        let mut problem = saved.problem()?;
        problem.apply(&args.flags.overrides());
        let mut setting = shell.setting(&shell.config()?, &args.flags)?;
        setting.verbose = true;
        setting.sanitize |= saved.sanitize() && args.solution.is_none();
        setting.sandbox = setting.sandbox.or(saved.sandbox());
        let solution = args.solution.as_deref().map_or_else(|| saved.solution(), options::program);
        let tests = Tests::Listed(problem.tests.clone());
        let plan = Plan {
            job: Job::Replay,
            tests,
            keep_going: true,
            shrink_for: None,
            narrated: 1,
            wants_hashes: shell.global.json,
            saved: Some(saved),
        };
        run::judge_solution(&setting, journal, Named { problem, argument: None }, &solution, &plan)
    })
}
