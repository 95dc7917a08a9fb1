//! `[PROBLEM] SOLUTION`, as `test` and `stress` take them.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::ValueHint;

use super::options::{self, JudgingFlags};
use crate::config::{Config, FILE_NAME};
use crate::error::{Result, refuse};
use crate::formats::folder;
use crate::problem::Role;
use crate::run::Named;
use crate::toolchain::ProgramSpec;

// Both are optional to clap, whose own way of leaving out the first allows no flag between them.
#[derive(clap::Args, Clone)]
pub struct Operands {
    /// A built-in or configured name, or a folder [default: the current folder]
    #[arg(value_name = "PROBLEM", value_hint = ValueHint::AnyPath)]
    first: Option<OsString>,
    /// An executable, a source file, or a quoted command line
    #[arg(value_name = "SOLUTION", value_hint = ValueHint::FilePath, required_unless_present = "first")]
    second: Option<OsString>,
}

impl Operands {
    fn problem(&self) -> Option<&OsStr> {
        self.first.as_deref().filter(|_| self.second.is_some()).or_else(|| self.received_folder())
    }

    /// The solution's own folder, if `listen` made that.
    fn received_folder(&self) -> Option<&OsStr> {
        let folder = Path::new(self.solution()).parent().filter(|folder| folder.file_name().is_some())?;
        [FILE_NAME, "tests/sample-1.in"]
            .iter()
            .all(|file| folder.join(file).is_file())
            .then_some(folder.as_os_str())
    }

    fn solution(&self) -> &OsStr {
        self.second.as_deref().or(self.first.as_deref()).unwrap_or_default()
    }

    /// Adds to the flags what the problem's folder offers for these roles, and names it.
    pub fn discover(&self, config: &Config, flags: &mut JudgingFlags, roles: &[Role]) -> Result<Vec<String>> {
        flags.programs.discover(config, self.problem(), roles, Some(self.solution()))
    }

    /// The problem with the flags laid over it, and the solution.
    pub fn resolve(&self, config: &Config, flags: &JudgingFlags) -> Result<(Named, ProgramSpec)> {
        let (argument, typed) = (self.problem().map(OsString::from), self.solution());
        let name = &*typed.to_string_lossy();
        if argument.is_none() && config.names().contains(&name) && !Path::new(name).is_file() {
            refuse!("`{name}` is a problem; name the solution after it, as in: {name} sol.cpp");
        }
        let (mut draft, solution) = (config.draft(argument.as_deref())?, options::program(typed));
        if config.is_plain_folder(argument.as_deref()) {
            folder::keep_tests_of(&mut draft, &solution, &config.languages)?;
        }
        let problem = draft.resolve(flags.overrides())?;
        let solution = problem.as_listed(solution);
        Ok((Named { problem, argument }, solution))
    }
}
