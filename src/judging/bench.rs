//! What one worker needs to judge cases: its helper processes and a scratch folder.

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::stand_in::{StandIn, TestData};
use crate::cancel::Cancel;
use crate::error::{Error, OrMachine, Result};
use crate::problem::Problem;
use crate::process::{Command, Finished, Launcher, Limits, Sandbox, Streams};

/// How many runs of the solution a tool may have at one time.
const MOST_AT_ONCE: usize = 16;

/// Serves one solution. Each part is made when it is first needed.
pub struct Bench {
    cancel: Cancel,
    for_solution: Option<Launcher>,
    /// By the working folder that each is for, if it needs one. They go before the scratch folder does.
    stand_ins: BTreeMap<Option<OsString>, Option<StandIn>>,
    for_programs: Option<(Launcher, PathBuf)>,
    /// For the runs of a solution that a tool starts. Each is borrowed while it has one.
    for_hosted: [RefCell<Option<Launcher>>; MOST_AT_ONCE],
    /// Whether to look, after a win, if the solution waits for more. One answer is enough.
    pub(super) watches_for_lingering: bool,
}

pub(super) struct Spares<'a> {
    slots: &'a [RefCell<Option<Launcher>>],
    cancel: &'a Cancel,
}

impl<'a> Spares<'a> {
    pub fn take(&self, sandbox: Option<&Sandbox>) -> Result<RefMut<'a, Launcher>> {
        let Some(mut slot) = self.slots.iter().find_map(|slot| slot.try_borrow_mut().ok()) else {
            return Err(Error::Judge(format!(
                "the interactor runs over {MOST_AT_ONCE} copies of the solution at once, which is not supported"
            )));
        };
        let launcher = slot.take().map_or_else(|| Launcher::new(sandbox, None, self.cancel), Ok)?;
        Ok(RefMut::map(slot, |slot| slot.insert(launcher)))
    }
}

pub(super) enum Solver<'a> {
    Solution(Option<&'a Sandbox>),
    Reference,
}

impl Bench {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            cancel: cancel.clone(),
            for_solution: None,
            stand_ins: BTreeMap::new(),
            for_programs: None,
            for_hosted: Default::default(),
            watches_for_lingering: true,
        }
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
            &Streams::FILES,
        )
    }

    /// Runs a solution or a reference.
    pub(super) fn run_solver(
        &mut self,
        solver: Solver<'_>,
        command: &Command,
        limits: Limits,
        input: &[u8],
        streams: &Streams,
    ) -> Result<Finished> {
        let launcher = match solver {
            Solver::Solution(sandbox) => solution_launcher(&mut self.for_solution, sandbox, &self.cancel)?,
            Solver::Reference => &mut programs_launcher(&mut self.for_programs, &self.cancel)?.0,
        };
        launcher.run_and(command, limits, input, streams, || {
            self.stand_ins.values_mut().flatten().for_each(StandIn::share)
        })
    }

    /// Moves a command to a stand-in for its working folder, if that holds tests or is to hold named files.
    pub(super) fn keep_from_tests(
        &mut self,
        command: &mut Command,
        data: &TestData,
        named: &[&str],
    ) -> Result<()> {
        if data.is_empty() && named.is_empty() {
            return Ok(());
        }
        if !self.stand_ins.contains_key(&command.folder) {
            let real = command
                .folder
                .as_ref()
                .map_or(Path::new("."), Path::new)
                .canonicalize()
                .or_machine("find the working folder")?;
            let (tests, mut stand_in) = (data.names_in(&real), None);
            if tests.is_some() || !named.is_empty() {
                let site = self.scratch_path(&format!("stand-in-{}", self.stand_ins.len()))?;
                let built = StandIn::build(site.clone(), &real, tests.unwrap_or(&BTreeSet::new()), named);
                stand_in = Some(built.or_machine(in_scratch(&site))?);
            }
            self.stand_ins.insert(command.folder.clone(), stand_in);
        }
        if let Some(stand_in) = &self.stand_ins[&command.folder] {
            command.folder = Some(stand_in.path.clone().into());
        }
        Ok(())
    }

    pub(super) fn both(&mut self, sandbox: Option<&Sandbox>) -> Result<(&mut Launcher, &mut Launcher)> {
        let programs = &mut programs_launcher(&mut self.for_programs, &self.cancel)?.0;
        Ok((solution_launcher(&mut self.for_solution, sandbox, &self.cancel)?, programs))
    }

    pub(super) fn for_host(&mut self) -> Result<(&mut Launcher, Spares<'_>)> {
        let programs = &mut programs_launcher(&mut self.for_programs, &self.cancel)?.0;
        Ok((programs, Spares { slots: &self.for_hosted, cancel: &self.cancel }))
    }

    pub(super) fn scratch_path(&mut self, name: &str) -> Result<PathBuf> {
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
    pub(super) fn folder(&mut self, name: &str, contents: &[&Path]) -> Result<PathBuf> {
        let path = self.scratch_path(name)?;
        // Most runs leave it empty, and making a folder on a disk is slow.
        if contents.is_empty() && is_unused_folder(&path) {
            return Ok(path);
        }
        self.vacant_path(name)?;
        let filled = fs::create_dir(&path)
            .and_then(|()| contents.iter().try_for_each(|from| crate::files::copy_folder(from, &path)));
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
