use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use super::operands::Operands;
use super::options::{self, JudgingFlags, parse_seed};
use super::runner::Shell;
use crate::error::{Result, refuse};
use crate::events::{Job, Seeds, Shard};
use crate::files;
use crate::problem::{Problem, games};
use crate::run::{self, Plan, Seeded, Tests};
use crate::units::parse_duration;

const DEFAULT_SEEDS: u64 = 1000;

/// Run a solution on generated cases until one fails, then shrink it
#[derive(clap::Args)]
#[command(
    override_usage = "judge stress [OPTIONS] [PROBLEM] <SOLUTION>",
    after_help = "Examples:
  judge stress dice sol.cpp
  judge stress sugoroku ./a.out --for 30s --first-seed random
  judge stress sol.cpp --generator gen.py --reference brute.cpp --validator val.py"
)]
pub struct Args {
    #[command(flatten)]
    operands: Operands,
    /// How many seeds to run [default: 1000]
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// The seed to start from
    #[arg(long, alias = "seed", value_name = "N|random", default_value = "1", value_parser = parse_first_seed)]
    first_seed: FirstSeed,
    /// Stop after this long; alone, it lifts the 1000
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Play this one board against many dice
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Generate from this family only
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    family: Option<String>,
    /// Run every Nth seed, starting with the Kth; see `judge merge`
    #[arg(long, value_name = "K/N", value_parser = parse_shard, conflicts_with = "duration")]
    shard: Option<Shard>,
    /// Go on after a failure, and group the failures by reason
    #[arg(long)]
    keep_going: bool,
    /// Keep a failure as it was generated
    #[arg(long, conflicts_with = "shrink_for")]
    no_shrink: bool,
    /// The longest that a failure is shrunk for
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    shrink_for: Duration,
    #[command(flatten)]
    flags: JudgingFlags,
}

#[derive(Clone, Copy)]
enum FirstSeed {
    Given(u64),
    Random,
}

fn parse_first_seed(text: &str) -> Result<FirstSeed, String> {
    if text == "random" {
        Ok(FirstSeed::Random)
    } else {
        parse_seed(text).map(FirstSeed::Given).map_err(|cause| cause + ", or `random`")
    }
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    let shard = text
        .split_once('/')
        .and_then(|(index, of)| Some(Shard { index: index.parse().ok()?, of: of.parse().ok()? }));
    shard
        .filter(|shard| (1..=shard.of).contains(&shard.index))
        .ok_or_else(|| "write K/N with K from 1 to N, such as 2/4".into())
}

pub fn run(args: Args, shell: &Shell) -> Result<u8> {
    shell.run(Job::Stress, args.flags.reports.clone(), move |shell, journal| {
        let config = shell.config()?;
        let named = args.operands.named(&config, &args.flags)?;
        let plan = Plan {
            job: Job::Stress,
            tests: Tests::Seeded(seeded(&args, &named.problem)?),
            keep_going: args.keep_going,
            shrink_for: (!args.no_shrink).then_some(args.shrink_for),
            narrated: 0,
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
    })
}

fn seeded(args: &Args, problem: &Problem) -> Result<Seeded> {
    let first = match args.first_seed {
        FirstSeed::Given(seed) => seed,
        FirstSeed::Random if args.shard.is_some() => {
            refuse!("shards must agree on their seeds, so give --first-seed a number")
        }
        FirstSeed::Random => options::fresh_seed(),
    };
    let count = args.seeds.or(args.duration.is_none().then_some(DEFAULT_SEEDS));
    options::check_seed_range(first, count.unwrap_or(1))?;
    if let Some((shard, count)) = args.shard.zip(count).filter(|(shard, count)| shard.of > *count) {
        refuse!("{count} seeds cannot fill {} shards; raise --seeds", shard.of);
    }
    let input = match &args.input {
        Some(_) if !problem.has_referee() => refuse!(
            "`stress --input` varies only the judge's die, and {} has none; use `judge test --input`",
            problem.name
        ),
        Some(path) => Some((path.clone(), files::read(path, games::INPUT_LIMIT)?.into())),
        None => None,
    };
    Ok(Seeded {
        seeds: Seeds { first, count },
        shard: args.shard,
        duration: args.duration,
        family: options::family(problem, args.family.as_deref())?,
        input,
    })
}
