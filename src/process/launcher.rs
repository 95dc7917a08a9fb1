//! The judge's handle on one warden.

use std::ops::DerefMut;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::sync::Mutex;

use tempfile::TempDir;

use super::protocol::{Channel, Reply, Request, Setup, WARDEN_ARGUMENT};
use super::{Child, Command, Limits, Sandbox, Streams, sandbox};
use crate::cancel::Cancel;
use crate::error::{Error, OrMachine, Result};

pub(super) const REACH_WARDEN: &str = "reach the helper process that watches the program";

/// Variables that would make a verdict depend on the user's shell: by hiding a missing flush or an
/// assertion, by changing what is printed, or by adding to a runtime's flags.
const WITHHELD: [&str; 13] = [
    "LANGUAGE",
    "FORCE_COLOR",
    "PYTHONUNBUFFERED",
    "PYTHONOPTIMIZE",
    "PYTHONINSPECT",
    "PYTHONIOENCODING",
    "PYTHONWARNINGS",
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "NODE_OPTIONS",
    "GOGC",
    "GOMEMLIMIT",
];

/// Runs programs, one at a time.
pub struct Launcher {
    pub(super) channel: Channel,
    pub(super) cancel: Cancel,
    /// How many cores this thread and its programs may use.
    pub(super) cores: u32,
    warden: std::process::Child,
    _scratch: Option<TempDir>,
}

/// One that was started ahead of need, with no sandbox and no scratch folder.
static SPARE: Mutex<Option<Launcher>> = Mutex::new(None);

fn warden_command(is_for_sandbox: bool) -> std::process::Command {
    let mut command = std::process::Command::new("/proc/self/exe");
    command.arg0("warden").arg(WARDEN_ARGUMENT).stdout(Stdio::null()).stderr(Stdio::null());
    for name in WITHHELD {
        command.env_remove(name);
    }
    if is_for_sandbox {
        command.env_clear().envs(sandbox::ENVIRONMENT);
    }
    command.env("LC_ALL", "C.UTF-8");
    command
}

fn cores() -> u32 {
    rustix::thread::sched_getaffinity(None).map_or(1, |allowed| allowed.count())
}

impl Launcher {
    /// Starts a warden ahead of need, so that it gets ready while the judge reads its settings.
    pub fn warm_up(cancel: &Cancel) {
        if let Ok(mut spare) = SPARE.lock() {
            *spare = Self::with_new_warden(None, None, cancel).ok();
        }
    }

    /// `scratch` is removed when the launcher is dropped, or the judge is killed.
    pub fn new(sandbox: Option<&Sandbox>, scratch: Option<TempDir>, cancel: &Cancel) -> Result<Self> {
        let is_plain = sandbox.is_none() && scratch.is_none();
        let spare =
            SPARE.lock().ok().and_then(|mut spare| spare.take_if(|spare| is_plain && spare.cores == cores()));
        let Some(mut spare) = spare else { return Self::with_new_warden(sandbox, scratch, cancel) };
        spare.cancel = cancel.clone();
        Ok(spare)
    }

    fn with_new_warden(sandbox: Option<&Sandbox>, scratch: Option<TempDir>, cancel: &Cancel) -> Result<Self> {
        let (channel, theirs) = Channel::pair().or_machine("open a socket")?;
        let warden =
            warden_command(sandbox.is_some()).stdin(theirs).spawn().or_machine("start a helper process")?;
        let setup =
            Setup { sandbox: sandbox.cloned(), scratch: scratch.as_ref().map(|dir| dir.path().into()) };
        let mut launcher =
            Self { channel, cancel: cancel.clone(), cores: cores(), warden, _scratch: scratch };
        launcher.channel.send(&setup).or_machine(REACH_WARDEN)?;
        if sandbox.is_some() {
            launcher.await_sandbox().map_err(|cause| match cancel.check() {
                Ok(()) => sandbox::unavailable(&cause),
                Err(cancelled) => cancelled,
            })?;
        }
        Ok(launcher)
    }

    fn await_sandbox(&mut self) -> Result<(), String> {
        self.await_ready()?;
        sandbox::map_users(self.warden.id()).map_err(|cause| format!("mapping users: {cause}"))?;
        self.channel.send(&Request::Mapped).map_err(|cause| cause.to_string())?;
        self.await_ready()
    }

    fn await_ready(&mut self) -> Result<(), String> {
        match self.channel.receive().map_err(|cause| cause.to_string())?.0 {
            Reply::SandboxFailed(cause) => Err(cause),
            _ => Ok(()),
        }
    }

    /// Starts a program to talk with. As much of `input` as fits awaits it in the pipe.
    pub fn start<'a>(
        this: impl DerefMut<Target = Self> + 'a,
        command: &Command,
        limits: Limits,
        input: &[u8],
    ) -> Result<Child<'a>> {
        Child::start(this, command, limits, input, None)
    }

    /// Starts a program on a fixed input, with files for its standard streams.
    pub fn start_on_files(&mut self, command: &Command, limits: Limits, input: &[u8]) -> Result<Child<'_>> {
        Child::start(self, command, limits, input, Some(&Streams::FILES))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.channel.hang_up();
        let _ = self.warden.wait();
    }
}

/// Why the system refused to execute a file, with the likely fix.
pub(super) fn not_started(program: &Path, errno: i32) -> Error {
    let cause = match errno {
        libc::ENOEXEC => {
            "it is not a program for this machine; a script needs a first line such as #!/bin/sh".into()
        }
        libc::ENOENT if program.exists() => missing_interpreter(program),
        libc::EACCES => "permission denied; is it on a file system mounted noexec?".into(),
        _ => crate::error::plainly(&std::io::Error::from_raw_os_error(errno)),
    };
    let message = format!("cannot start {}: {cause}", crate::files::shorten(program).display());
    match errno {
        libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE => Error::Judge(message),
        _ => Error::Usage(message),
    }
}

fn missing_interpreter(program: &Path) -> String {
    let content = std::fs::read(program).unwrap_or_default();
    match content.strip_prefix(b"#!").and_then(|rest| rest.split(|&byte| byte == b'\n').next()) {
        Some([.., b'\r']) => "its #! line ends in a carriage return; save it with LF line ends".into(),
        Some(line) => format!(
            "the interpreter on its first line,{}, is missing",
            crate::text::clip(&[b" ", line.trim_ascii()].concat(), 80)
        ),
        None => "the dynamic loader that it names is missing; build it on this machine".into(),
    }
}
