//! A built program, and the commands that start it.

use crate::process::{Command, Sandbox};

const SEED_PLACEHOLDER: &str = "{seed}";

/// A program that is ready to start.
#[derive(Clone)]
pub struct Program {
    pub label: String,
    pub command: Command,
    pub(super) lean: Option<Command>,
    pub sandbox: Option<Sandbox>,
    /// The call that flushes output in its language, if that is known.
    pub flush: Option<String>,
    /// Something about how it was named that the user may not have meant.
    pub warning: Option<String>,
    /// How many of the last arguments are the user's own words.
    pub(super) own_arguments: usize,
}

impl Program {
    /// The same program with a collector that spends time to save memory, if it has one.
    pub fn lean(&self) -> Option<Self> {
        Some(Self { command: self.lean.clone()?, lean: None, ..self.clone() })
    }

    pub fn with_arguments(
        &self,
        arguments: impl IntoIterator<Item = impl Into<std::ffi::OsString>>,
    ) -> Command {
        let mut command = self.command.clone();
        command.args.extend(arguments.into_iter().map(Into::into));
        command
    }

    /// The seed goes in place of `{seed}`, or else last.
    pub fn with_seed(&self, seed: u64) -> Command {
        let mut command = self.command.clone();
        let first = command.args.len() - self.own_arguments;
        for argument in &mut command.args[first..] {
            *argument = argument.to_string_lossy().replace(SEED_PLACEHOLDER, &seed.to_string()).into();
        }
        if command.args == self.command.args {
            command.args.push(seed.to_string().into());
        }
        command
    }
}
