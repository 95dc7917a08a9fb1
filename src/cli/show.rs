use super::runner::Shell;
use crate::error::{Result, exit, refuse};
use crate::{files, text};

/// Print a problem's statement
#[derive(clap::Args)]
#[command(after_help = "Example:\n  judge show sugoroku")]
pub struct Args {
    problem: String,
}

pub fn run(args: &Args, shell: &Shell) -> Result<u8> {
    let problem = shell.config()?.problem(Some(&args.problem))?;
    let statement = match (&problem.statement, problem.game) {
        (Some(path), _) => files::read_settings(path)?,
        (None, Some(game)) => String::from_utf8_lossy(game.statement()).into_owned(),
        (None, None) => refuse!("{} has no statement; name one with `statement` in judge.toml", problem.name),
    };
    shell.tell(
        "statement",
        serde_json::json!({ "problem": problem.name, "text": statement }),
        &text::escape_lines(&statement),
    );
    Ok(exit::OK)
}
