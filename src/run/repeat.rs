//! The command that repeats a verdict.

use std::path::Path;

use super::TestChoice;
use crate::problem::{Problem, TimeLimit};
use crate::toolchain::ProgramSpec;
use crate::{text, units};

/// The words that a printed command needs in order to mean what this one did.
#[derive(Clone, Default)]
pub struct Invocation {
    /// The judge, as the user called it.
    pub judge: String,
    pub flags: Vec<String>,
}

/// Which command does it. `argument` names the problem.
#[derive(Clone, Copy)]
pub enum Repeat<'a> {
    Test {
        argument: Option<&'a str>,
        solution: &'a ProgramSpec,
    },
    /// `is_saved_solution` is false if `--solution` named another.
    Replay {
        folder: &'a Path,
        solution: &'a ProgramSpec,
        is_saved_solution: bool,
    },
    /// The problem is at fault, and no solution had a part in it.
    Verify {
        argument: Option<&'a str>,
    },
}

impl<'a> Repeat<'a> {
    pub(super) fn solution(self) -> Option<&'a ProgramSpec> {
        match self {
            Self::Test { solution, .. } | Self::Replay { solution, .. } => Some(solution),
            Self::Verify { .. } => None,
        }
    }

    pub(super) fn command(self, invocation: &Invocation, problem: &Problem, choice: &TestChoice) -> String {
        let mut words = vec![invocation.judge.clone()];
        match self {
            Self::Test { argument, solution } => {
                words.push("test".into());
                words.extend(
                    argument.map(Into::into).into_iter().chain([solution.as_argument()]).map(as_operand),
                );
                words.extend(choice.words());
                // Timing the submissions again might give another limit.
                if let TimeLimit::Derived(limit, _) = problem.limits.time {
                    words.extend(["--time-limit".into(), units::exact_duration(limit)]);
                }
            }
            Self::Replay { folder, solution, is_saved_solution } => {
                words.extend(["replay".into(), as_operand(folder.to_string_lossy().into_owned())]);
                words.extend(text::flag("--solution", (!is_saved_solution).then(|| solution.as_argument())));
            }
            Self::Verify { argument } => {
                words.push("verify".into());
                words.extend(argument.map(Into::into).map(as_operand));
            }
        }
        text::shell_line(words.iter().chain(&invocation.flags))
    }
}

/// A name that starts with a dash would be read as a flag.
fn as_operand(name: String) -> String {
    if name.starts_with('-') { format!("./{name}") } else { name }
}
