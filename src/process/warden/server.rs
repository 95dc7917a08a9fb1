//! The warden's loop: start a program, watch it, end it, report.

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::footprint::Footprint;
use super::meter::Meter;
use super::{activity, family};
use crate::process::protocol::{Channel, Reply, Request};
use crate::process::sandbox::Cell;
use crate::process::sys::{self, Exec, Reaping, StringList};
use crate::process::{Command, Limits, Status, Stop};
use crate::units::Size;

/// Room above the memory limit, so that endless recursion is MLE in every run, never a crash.
const STACK_MARGIN: Size = Size::mib(32);

struct Server {
    channel: Channel,
    child_signals: OwnedFd,
    machine_memory: Size,
    /// It has run code that starting and collecting a program does not need.
    has_grown: bool,
    /// The environment with the extra variables that it was last built for.
    environment: (Vec<(String, String)>, StringList),
}

/// Serves until the judge hangs up.
pub fn serve(channel: Channel, mut cell: Option<Cell>, mut footprint: Footprint) -> io::Result<()> {
    // A limit of 1 also stops dumps that are piped to a crash reporter, which 0 does not.
    set_soft_limit(Resource::Core, 1)?;
    let machine = rustix::system::sysinfo();
    let machine_memory = Size(machine.totalram * u64::from(machine.mem_unit));
    let mut server = Server {
        channel,
        machine_memory,
        has_grown: true,
        child_signals: sys::child_signals()?,
        environment: (Vec::new(), environment(&[])?),
    };
    loop {
        if std::mem::take(&mut server.has_grown) {
            footprint.shed();
        }
        // Any other request was meant for a program that has ended since.
        if let (Request::Start(command, limits), stdio) = server.channel.receive()? {
            let reply = server.run(&command, limits, stdio)?;
            server.channel.send(&reply)?;
            if let Some(cell) = &mut cell {
                cell.clean()?;
            }
        }
    }
}

impl Server {
    fn run(&mut self, command: &Command, limits: Limits, stdio: Vec<OwnedFd>) -> io::Result<Reply> {
        let mut meter = Meter::new(limits);
        let watched =
            self.start(command, limits, stdio).map(|(main, input)| self.watch(main, input, &mut meter));
        let wall = meter.age();
        family::end_all(|reaped| meter.add(reaped));
        Ok(match watched {
            Ok(status) => Reply::Ended(status?, meter.total(wall)),
            Err(cause) => Reply::NotStarted(cause.raw_os_error().unwrap_or(libc::EINVAL)),
        })
    }

    /// Gives the new process, and the inode of the pipe that is its input.
    fn start(&mut self, command: &Command, limits: Limits, stdio: Vec<OwnedFd>) -> io::Result<(Pid, u64)> {
        let [input, output, errors] = stdio.try_into().map_err(|_| Errno::MFILE)?;
        if self.environment.0 != command.env {
            self.environment = (command.env.clone(), environment(&command.env)?);
        }
        // Each new thread reserves this much too, and the kernel refuses more than the machine has.
        set_soft_limit(Resource::Stack, (limits.memory.0 + STACK_MARGIN.0).min(self.machine_memory.0 / 2))?;
        let words =
            [command.program.as_os_str()].into_iter().chain(command.args.iter().map(OsString::as_os_str));
        let folder = command.folder.as_ref().map(|folder| c_string(folder.as_os_str())).transpose()?;
        let input_inode = rustix::fs::fstat(&input)?.st_ino;
        let main = sys::spawn(&Exec {
            program: &c_string(command.program.as_os_str())?,
            arguments: &words.map(c_string).collect::<io::Result<_>>()?,
            environment: &self.environment.1,
            folder: folder.as_deref(),
            stdio: [input.as_fd(), output.as_fd(), errors.as_fd()],
        })?;
        Ok((main, input_inode))
    }

    /// Returns when the main process has ended or is to be ended.
    fn watch(&mut self, main: Pid, input_inode: u64, meter: &mut Meter) -> io::Result<Status> {
        loop {
            let mut watched =
                [PollFd::new(&self.child_signals, PollFlags::IN), PollFd::new(&self.channel, PollFlags::IN)];
            match poll(&mut watched, Timespec::try_from(meter.until_next_sample()).ok().as_ref()) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(cause) => return Err(cause.into()),
            }
            let [signalled, requested] = watched.map(|descriptor| !descriptor.revents().is_empty());
            if signalled {
                let _ = rustix::io::read(&self.child_signals, &mut [0; 128]);
                while let reaped @ Reaping::Reaped { pid, status, .. } = sys::reap(false) {
                    meter.add(&reaped);
                    if pid == main {
                        return Ok(status);
                    }
                }
            }
            self.has_grown = true;
            if meter.until_next_sample().is_zero() && meter.sample_is_over_limit() {
                self.channel.send(&Reply::Stopping)?;
                return Ok(Status::Stopped(Stop::OverLimit));
            }
            if requested {
                match self.channel.receive()?.0 {
                    Request::Stop(why) => return Ok(Status::Stopped(why)),
                    _ => {
                        let activity = activity::observe(input_inode, meter.age() + meter.limits.wall());
                        self.channel.send(&Reply::Seen { activity, cpu: meter.cpu() })?;
                    }
                }
            }
        }
    }
}

/// Sets a limit for programs to inherit, as far as the hard limit allows.
fn set_soft_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    Ok(setrlimit(resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum })?)
}

fn environment(extra: &[(String, String)]) -> io::Result<StringList> {
    let inherited =
        std::env::vars_os().filter(|(name, _)| !extra.iter().any(|(other, _)| name == other.as_str()));
    let extra = extra.iter().map(|(name, value)| (name.into(), value.into()));
    inherited.chain(extra).map(|(name, value)| c_string(&[name, value].join(OsStr::new("=")))).collect()
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}
