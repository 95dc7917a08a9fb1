//! What one worker needs to judge cases: its helper processes and a scratch folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::cancel::Cancel;
use crate::error::{OrMachine, Result};
use crate::problem::Problem;
use crate::process::{Command, Finished, Launcher, Sandbox};

/// Serves one solution. Each part is made when it is first needed.
pub struct Bench {
    cancel: Cancel,
    for_solution: Option<Launcher>,
    for_programs: Option<(Launcher, PathBuf)>,
    /// Whether to look, after a win, if the solution waits for more. One answer is enough.
    pub(super) watches_for_lingering: bool,
}

impl Bench {
    pub fn new(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), for_solution: None, for_programs: None, watches_for_lingering: true }
    }

    pub(super) fn for_solution(&mut self, sandbox: Option<&Sandbox>) -> Result<&mut Launcher> {
        solution_launcher(&mut self.for_solution, sandbox, &self.cancel)
    }

    /// For the problem's own programs, which are never sandboxed.
    pub(super) fn run_program(
        &mut self,
        problem: &Problem,
        command: &Command,
        input: &[u8],
    ) -> Result<Finished> {
        programs_launcher(&mut self.for_programs, &self.cancel)?.0.run(
            command,
            problem.limits.programs,
            input,
        )
    }

    pub(super) fn both(&mut self, sandbox: Option<&Sandbox>) -> Result<(&mut Launcher, &mut Launcher)> {
        let programs = &mut programs_launcher(&mut self.for_programs, &self.cancel)?.0;
        Ok((solution_launcher(&mut self.for_solution, sandbox, &self.cancel)?, programs))
    }

    fn scratch_path(&mut self, name: &str) -> Result<PathBuf> {
        Ok(programs_launcher(&mut self.for_programs, &self.cancel)?.1.join(name))
    }

    /// A path in the scratch folder at which there is nothing.
    pub(super) fn vacant_path(&mut self, name: &str) -> Result<PathBuf> {
        let path = self.scratch_path(name)?;
        // A new file, because ext4 flushes one that is truncated and written again.
        let removed = fs::remove_file(&path)
            .or_else(|cause| if path.is_dir() { fs::remove_dir_all(&path) } else { Err(cause) });
        match removed {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause).or_machine(in_scratch(&path)),
            _ => Ok(path),
        }
    }

    /// Programs get copies, so that no mix-up of their arguments can change a user's test data.
    pub(super) fn file(&mut self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.vacant_path(name)?;
        fs::write(&path, content).or_machine(in_scratch(&path))?;
        Ok(path)
    }

    /// A folder with copies of the files in `contents`, and nothing else.
    pub(super) fn folder(&mut self, name: &str, contents: Option<&Path>) -> Result<PathBuf> {
        let path = self.scratch_path(name)?;
        // Most runs leave it empty, and making a folder on a disk is slow.
        if contents.is_none() && is_unused_folder(&path) {
            return Ok(path);
        }
        self.vacant_path(name)?;
        let filled = fs::create_dir(&path)
            .and_then(|()| contents.map_or(Ok(()), |from| crate::files::copy_folder(from, &path)));
        filled.or_machine(in_scratch(&path))?;
        Ok(path)
    }
}

fn is_unused_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|folder| folder.is_dir() && !folder.permissions().readonly())
        && fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
}

fn in_scratch(path: &Path) -> String {
    format!("write {} (TMPDIR moves it)", path.display())
}

fn solution_launcher<'a>(
    slot: &'a mut Option<Launcher>,
    sandbox: Option<&Sandbox>,
    cancel: &Cancel,
) -> Result<&'a mut Launcher> {
    match slot {
        Some(launcher) => Ok(launcher),
        None => Ok(slot.insert(Launcher::new(sandbox, None, cancel)?)),
    }
}

fn programs_launcher<'a>(
    slot: &'a mut Option<(Launcher, PathBuf)>,
    cancel: &Cancel,
) -> Result<&'a mut (Launcher, PathBuf)> {
    match slot {
        Some(pair) => Ok(pair),
        None => {
            let scratch = tempfile::Builder::new()
                .prefix("judge-")
                .tempdir()
                .or_machine(in_scratch(&std::env::temp_dir()))?;
            let path = scratch.path().to_owned();
            Ok(slot.insert((Launcher::new(None, Some(scratch), cancel)?, path)))
        }
    }
}
