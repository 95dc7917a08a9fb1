//! Confining a program that someone else wrote.
//!
//! The warden builds the cell once and lives in it as the first process, so a case pays nothing
//! for it. The cell is a set of namespaces, a root that holds only what may be read, and a filter
//! on system calls.

mod filter;
mod identity;
mod root;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

pub use identity::map_users;

use super::sys;
use crate::error::{Error, plainly};
use crate::units::Size;

pub const ENVIRONMENT: [(&str, &str); 4] = [
    ("PATH", "/usr/local/bin:/usr/bin:/bin"),
    ("HOME", root::SCRATCH),
    ("TMPDIR", root::SCRATCH),
    ("LANG", "C.UTF-8"),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Sandbox {
    /// Absolute paths of the files and folders that it may read besides the system's.
    readable: Vec<OsString>,
    /// The one real folder that a compiler may write.
    writable: Option<OsString>,
    scratch: Size,
    /// Threads count too.
    processes: u64,
}

impl Sandbox {
    pub fn for_solution(readable: Vec<PathBuf>) -> Self {
        Self {
            readable: readable.into_iter().map(Into::into).collect(),
            writable: None,
            scratch: Size::mib(64),
            processes: 128,
        }
    }

    pub fn for_compiler(readable: Vec<PathBuf>, output: PathBuf) -> Self {
        Self {
            writable: Some(output.into()),
            scratch: Size::mib(1024),
            processes: 1024,
            ..Self::for_solution(readable)
        }
    }

    pub fn show(&mut self, paths: &[PathBuf]) {
        self.readable.extend(paths.iter().map(Into::into));
    }

    fn writable(&self) -> Option<&Path> {
        self.writable.as_ref().map(Path::new)
    }

    /// Whether a path lies in the part of the system that every sandbox shows.
    pub fn always_shows(path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        root::system_paths()
            .iter()
            .filter_map(|shown| shown.canonicalize().ok())
            .any(|shown| path.starts_with(shown))
    }
}

pub fn unavailable(cause: &str) -> Error {
    Error::Usage(format!(
        "this machine cannot enforce --sandbox ({cause}), so nothing was run; \
         it needs Linux 5.14 or later with user namespaces allowed"
    ))
}

/// The keeper's part: its next child is the first process of the new namespaces.
pub fn enter_namespaces() -> io::Result<()> {
    step("checking the kernel", require_kernel())?;
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS;
    step("creating namespaces", sys::unshare(namespaces))
}

/// Before 5.14 the bound on processes is not counted for each user namespace.
fn require_kernel() -> io::Result<()> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version: Vec<u32> = release.split(['.', '-']).map_while(|part| part.parse().ok()).collect();
    if version >= vec![5, 14] { Ok(()) } else { Err(io::Error::other(format!("it is {release}"))) }
}

/// The sandbox as seen from inside.
pub struct Cell {
    scratch: root::Scratch,
}

impl Cell {
    pub fn build(sandbox: &Sandbox) -> io::Result<Self> {
        step("building the file system", root::build(sandbox))?;
        step("giving up privileges", identity::become_nobody(sandbox.writable()))?;
        let scratch = step("mounting the scratch folder", root::Scratch::mount(sandbox.scratch))?;
        for (resource, most) in [(Resource::Nproc, sandbox.processes), (Resource::Nofile, 1024)] {
            let most = Some(most.min(getrlimit(resource).maximum.unwrap_or(most)));
            step("setting limits", setrlimit(resource, Rlimit { current: most, maximum: most }))?;
        }
        step("filtering system calls", filter::install())?;
        Ok(Self { scratch })
    }

    /// Bounds the file in memory that takes its output too, which the scratch folder's size does not.
    pub fn largest_file(&self, output_limit: Size) -> u64 {
        self.scratch.size.0.max(output_limit.0 + Size::mib(1).0)
    }

    /// Leaves nothing of one case for the next to find.
    pub fn clean(&mut self) -> io::Result<()> {
        self.scratch.renew_if_used()
    }
}

fn step<T>(what: &str, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|cause| io::Error::other(format!("{what}: {}", plainly(&cause.into()))))
}
