//! GCC, and Clang, which takes the same flags.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{BuildDraft, Compilation, Compiler, lines, names_in_rules};
use crate::error::Result;
use crate::process::Finished;

/// From the default standard of each language down.
const STANDARDS: [&[&str]; 2] = [
    &["-std=gnu++20", "-std=gnu++2a", "-std=gnu++17", "-std=gnu++14", "-std=gnu++11"],
    &["-std=gnu17", "-std=gnu11"],
];

pub struct Gcc;

impl Compiler for Gcc {
    /// A file would hold only the last source's rule, so they go to standard output. The linker
    /// lists its libraries there too.
    fn ask_for_account(&self, arguments: &mut Vec<OsString>, _: &BuildDraft) {
        let mut is_file_name = false;
        arguments.retain(|word| {
            let is_users_own = std::mem::replace(&mut is_file_name, word == "-MF");
            !(is_users_own || word == "-MMD" || word.as_encoded_bytes().starts_with(b"-MF"))
        });
        arguments.extend(["-MD", "-MF", "/proc/self/fd/1", "-Wl,-t"].map(Into::into));
    }

    fn reads(&self, run: Compilation<'_>) -> Result<Option<Vec<PathBuf>>> {
        let output = &run.finished.output;
        Ok(Some(names_in_rules(output).into_iter().chain(lines(output).map(Into::into)).collect()))
    }

    fn complaint(&self, finished: &Finished) -> Vec<u8> {
        finished.errors.clone()
    }

    fn step_down(&self, arguments: &mut [OsString], complaint: &[u8]) -> bool {
        let first_line = String::from_utf8_lossy(complaint).lines().next().unwrap_or_default().to_owned();
        let is_refused = |flag: &str| {
            first_line.contains(flag)
                && ["unrecognized", "invalid value"].iter().any(|word| first_line.contains(word))
        };
        for [newer, older] in STANDARDS.iter().flat_map(|flags| flags.array_windows()) {
            if let Some(argument) =
                arguments.iter_mut().find(|argument| argument == newer && is_refused(newer))
            {
                *argument = older.into();
                return true;
            }
        }
        false
    }
}
