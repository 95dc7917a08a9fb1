use std::path::{Path, PathBuf};

use serde_json::json;

use super::options::{self, JudgingFlags, ProgramFlags, parse_seed};
use super::runner::Shell;
use crate::error::{Error, Result, exit, refuse};
use crate::judging::Case;
use crate::{files, run, text};

/// Print a seed's input, or write tests for many seeds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge gen dice --seed 7\n  judge gen marbles --seed 1 --seeds 50 --out tests"
)]
pub struct Args {
    /// A built-in or configured name [default: the current folder]
    problem: Option<String>,
    /// The seed, or the first of them
    #[arg(long, visible_alias = "first-seed", value_name = "N", default_value = "1", value_parser = parse_seed)]
    seed: u64,
    /// How many seeds to write
    #[arg(long, value_name = "COUNT", requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// Write seed-N.in and seed-N.ans into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Generate from this family only
    #[arg(long, value_name = "NAME")]
    family: Option<String>,
    #[command(flatten)]
    programs: ProgramFlags,
}

pub fn run(args: &Args, shell: &Shell) -> Result<u8> {
    let config = shell.config()?;
    let mut problem = config.problem(args.problem.as_deref())?;
    problem.apply(&args.programs.overrides());
    let count = args.seeds.unwrap_or(1);
    options::check_seed_range(args.seed, count)?;
    let family = options::family(&problem, args.family.as_deref())?;
    let setting = shell.setting(&config, &JudgingFlags::default())?;
    run::generate(&setting, problem, args.seed..args.seed + count, family, args.out.is_some(), |case| {
        match &args.out {
            Some(folder) => write(case, folder, shell)?,
            None if shell.global.json => {
                let text = String::from_utf8_lossy(&case.input);
                shell.tell("input", json!({ "seed": case.seed, "family": case.family, "text": text }), "");
            }
            None => shell.console.print_exactly(&case.input),
        }
        shell.cancel.check()
    })?;
    if let Some(folder) = args.out.as_ref().filter(|_| !shell.global.json) {
        shell.console.print(&format!(
            "wrote {} to {}\n",
            text::count(count, "test"),
            text::escape(folder.as_os_str().as_encoded_bytes())
        ));
    }
    Ok(exit::OK)
}

fn write(case: &Case, folder: &Path, shell: &Shell) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder, &cause))?;
    let path = |extension| folder.join(&case.name).with_extension(extension);
    for (path, content) in [(path("in"), Some(&case.input)), (path("ans"), case.answer.as_ref())] {
        let Some(content) = content else { continue };
        if std::fs::read(&path).is_ok_and(|existing| existing != *content) {
            refuse!("{} exists and differs; remove it, or choose another folder", path.display());
        }
        files::write_atomically(&path, content).map_err(|cause| Error::file("write", &path, &cause))?;
    }
    shell.tell(
        "input",
        json!({ "seed": case.seed, "family": case.family, "path": path("in").to_string_lossy() }),
        "",
    );
    Ok(())
}
