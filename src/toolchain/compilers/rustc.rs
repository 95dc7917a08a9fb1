//! rustc.

use std::ffi::OsString;
use std::path::PathBuf;

use super::{BuildDraft, Compilation, Compiler, names_in_rules};
use crate::error::Result;

const ACCOUNT: &str = "reads.d";

pub struct Rustc;

impl Compiler for Rustc {
    fn ask_for_account(&self, arguments: &mut Vec<OsString>, draft: &BuildDraft) {
        if !arguments.iter().any(|word| word.as_encoded_bytes().starts_with(b"--emit")) {
            arguments.push("--emit=link".into());
        }
        arguments.push(
            ["--emit=dep-info=".into(), draft.folder.join(ACCOUNT).into_os_string()].into_iter().collect(),
        );
    }

    fn reads(&self, run: Compilation<'_>) -> Result<Option<Vec<PathBuf>>> {
        Ok(std::fs::read(run.draft.folder.join(ACCOUNT)).ok().map(|rules| names_in_rules(&rules)))
    }
}
