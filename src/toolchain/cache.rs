//! Folders in the user's cache, each named by the hash of what made it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::digest::Digest;
use crate::error::{OrMachine, Result};
use crate::files::{self, DraftFolder};
use crate::process::{Command, Launcher, Limits, Sandbox, make_executable};
use crate::units::Size;

const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(120), memory: Size::mib(4096), output: Size::mib(8) };

/// Writes files that exist only in memory to the cache, and gives their folder.
pub fn stage(contents: &BTreeMap<PathBuf, Vec<u8>>) -> Result<PathBuf> {
    let mut digest = Digest::default();
    for (name, content) in contents {
        digest.add(name.as_os_str().as_encoded_bytes()).add(content);
    }
    let parent = files::cache_folder()?.join("sources");
    let target = parent.join(digest.name());
    if !target.is_dir() {
        let write = || {
            let draft = DraftFolder::inside(&parent)?;
            for (name, content) in contents {
                let path = draft.write(name, content)?;
                if content.starts_with(b"#!") {
                    make_executable(&path)?;
                }
            }
            draft.publish(&target)
        };
        write().or_machine(files::writing_cache(&parent))?;
    }
    Ok(target)
}

pub fn build_folder(key: &str) -> Result<PathBuf> {
    Ok(files::cache_folder()?.join("builds").join(key))
}

/// A place to build in. Nothing of it shows in the cache until it is published.
pub struct Workshop {
    pub folder: PathBuf,
    launcher: Launcher,
}

impl Workshop {
    /// With `readable`, the build runs in a sandbox that shows only that.
    pub fn open(target: &Path, readable: Option<Vec<PathBuf>>, cancel: &Cancel) -> Result<Self> {
        let parent = files::folder_of(target);
        let create = || {
            fs::create_dir_all(parent)?;
            let scratch = tempfile::Builder::new().prefix(".draft-").tempdir_in(parent)?;
            fs::create_dir(scratch.path().join("build")).map(|()| scratch)
        };
        let scratch = create().or_machine(files::writing_cache(parent))?;
        let folder = scratch.path().join("build");
        let sandbox = readable.map(|readable| Sandbox::for_compiler(readable, folder.clone()));
        Ok(Self { folder, launcher: Launcher::new(sandbox.as_ref(), Some(scratch), cancel)? })
    }

    /// Gives the compiler's words if it fails.
    pub fn run(&mut self, command: &Command) -> Result<Option<Vec<u8>>> {
        let finished = self.launcher.run(command, COMPILER_LIMITS, b"")?;
        if finished.exit_code() == Some(0) {
            return Ok(None);
        }
        let mut words = [&finished.output[..], &finished.errors].concat();
        if words.is_empty() || finished.exit_code().is_none() {
            words.extend(format!("{} {}\n", files::name_of(&command.program), finished.fate()).bytes());
        }
        Ok(Some(words))
    }

    pub fn publish(self, target: &Path) -> Result<()> {
        files::publish(&self.folder, target).or_machine(files::writing_cache(target))
    }
}
