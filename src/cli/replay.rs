use std::path::PathBuf;

use super::app::App;
use super::options::{self, JudgingFlags};
use crate::error::Result;
use crate::events::Job;
use crate::formats::saved::{Conditions, Saved};
use crate::run::{self, Plan, Repeat, Runner, Tests};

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

pub fn run(args: Args, app: &App) -> Result<u8> {
    app.run(Job::Replay, args.flags.reports.clone(), move |app, journal| {
        let saved = Saved::find(args.failure.as_deref())?;
        let problem = saved.draft()?.resolve(args.flags.overrides())?;
        let config = app.config()?;
        let (asked, before, is_saved_solution) =
            (args.flags.run.conditions(&config)?, saved.conditions(), args.solution.is_none());
        let conditions = Conditions {
            tuning: if is_saved_solution { before.tuning.and(asked.tuning) } else { asked.tuning },
            sandbox: [asked.sandbox, before.sandbox].into_iter().flatten().reduce(|a, b| [a, b].concat()),
            pin: asked.pin || before.pin,
        };
        let runner = Runner { verbose: true, ..app.runner_under(&config, &args.flags, conditions) };
        let mut solution = args
            .solution
            .as_deref()
            .map_or_else(|| saved.solution(), |text| saved.in_place_of_solution(options::program(text)));
        solution.grader = problem.grader.clone().or(solution.grader);
        let plan = Plan {
            job: Job::Replay,
            tests: Tests::Listed(problem.tests.clone()),
            keep_going: true,
            shrink_for: None,
            narrated: 1,
            is_warm: false,
            outputs: None,
            wants_hashes: app.global.json,
            found: Vec::new(),
        };
        let repeat = Repeat::Replay { folder: &saved.folder, solution: &solution, is_saved_solution };
        run::judge_solution(&runner, journal, &problem, &solution, repeat, &plan)
    })
}
