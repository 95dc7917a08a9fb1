//! The warden's loop: start a program, watch it, end it, report.

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::footprint::Footprint;
use super::meter::Meter;
use super::named::{Files, Listing};
use super::{activity, family};
use crate::process::protocol::{Channel, Ending, Reply, Request};
use crate::process::sandbox::Cell;
use crate::process::sys::{self, Exec, Reaping, StringList};
use crate::process::{Command, Limits, Status, Stop, Streams};
use crate::units::Size;

/// Room above the memory limit, so that endless recursion is MLE in every run, never a crash.
const STACK_MARGIN: Size = Size::mib(32);

struct Server {
    channel: Channel,
    cell: Option<Cell>,
    child_signals: OwnedFd,
    machine_memory: Size,
    /// It has run code that starting and collecting a program does not need.
    has_grown: bool,
    /// The environment with the extra variables that it was last built for.
    environment: (Vec<(String, OsString)>, StringList),
}

/// Serves until the judge hangs up.
pub fn serve(channel: Channel, cell: Option<Cell>, mut footprint: Footprint) -> io::Result<()> {
    // A limit of 1 also stops dumps that are piped to a crash reporter, which 0 does not.
    set_soft_limit(Resource::Core, 1)?;
    let machine = rustix::system::sysinfo();
    let machine_memory = Size(machine.totalram * u64::from(machine.mem_unit));
    let mut server = Server {
        channel,
        cell,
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
        if let (Request::Start(command, limits, streams), stdio) = server.channel.receive()? {
            let reply = server.run(&command, limits, &streams, stdio)?;
            server.channel.send(&reply)?;
            if let Some(cell) = &mut server.cell {
                cell.clean()?;
            }
        }
    }
}

impl Server {
    fn run(
        &mut self,
        command: &Command,
        limits: Limits,
        streams: &Streams,
        stdio: Vec<OwnedFd>,
    ) -> io::Result<Reply> {
        let number = |cause: io::Error| cause.raw_os_error().unwrap_or(libc::EINVAL);
        let Ok([input, output, errors]) = <[OwnedFd; 3]>::try_from(stdio) else {
            return Ok(Reply::NotStarted(libc::EMFILE));
        };
        let folder = command.folder.as_ref().map_or(Path::new("."), Path::new);
        self.has_grown |= command.lists_writes || streams.names().next().is_some();
        let (mut files, input) = match Files::prepare(folder, streams, input, &output, limits.output) {
            Ok(prepared) => prepared,
            Err(cause) => return Ok(Reply::FilesFailed(number(cause))),
        };
        let before = command.lists_writes.then(|| Listing::of(folder));
        let mut meter = Meter::new(limits);
        let watched = (self.start(command, limits, [input, output, errors]))
            .map(|(main, input)| self.watch(main, input, &mut meter, &mut files));
        let wall = meter.age();
        family::end_all(|reaped| meter.add(reaped));
        let written = before.map(|before| Listing::of(folder).written_since(&before)).unwrap_or_default();
        Ok(match (watched, files.collect()) {
            (Err(cause), _) => Reply::NotStarted(number(cause)),
            (_, Err(cause)) => Reply::FilesFailed(number(cause)),
            (Ok(status), Ok(has_output)) => status?.map_or(Reply::Blind, |status| {
                Reply::Ended(Ending {
                    status,
                    usage: meter.total(wall),
                    lacks_output_file: !has_output,
                    written,
                })
            }),
        })
    }

    /// Gives the new process, and the inode of its input.
    fn start(
        &mut self,
        command: &Command,
        limits: Limits,
        [input, output, errors]: [OwnedFd; 3],
    ) -> io::Result<(Pid, u64)> {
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
            largest_file: (self.cell.as_ref())
                .map(|cell| within_hard_limit(Resource::Fsize, cell.largest_file(limits.output))),
            stdio: [input.as_fd(), output.as_fd(), errors.as_fd()],
        })?;
        Ok((main, input_inode))
    }

    /// Returns when the main process has ended or is to be ended; with `None` if it cannot be seen.
    fn watch(
        &mut self,
        main: Pid,
        input_inode: u64,
        meter: &mut Meter,
        files: &mut Files<'_>,
    ) -> io::Result<Option<Status>> {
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
                        return Ok(Some(status));
                    }
                }
            }
            self.has_grown = true;
            if meter.until_next_sample().is_zero() {
                let Some(is_over_limit) = meter.sample_is_over_limit(main) else { return Ok(None) };
                if is_over_limit || files.is_over_limit() {
                    self.channel.send(&Reply::Stopping)?;
                    return Ok(Some(Status::Stopped(Stop::OverLimit)));
                }
            }
            if requested {
                match self.channel.receive()?.0 {
                    Request::Stop(why) => return Ok(Some(Status::Stopped(why))),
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

fn within_hard_limit(resource: Resource, wanted: u64) -> u64 {
    wanted.min(getrlimit(resource).maximum.unwrap_or(wanted))
}

fn environment(extra: &[(String, OsString)]) -> io::Result<StringList> {
    let inherited =
        std::env::vars_os().filter(|(name, _)| !extra.iter().any(|(other, _)| name == other.as_str()));
    let extra = extra.iter().map(|(name, value)| (name.into(), value.into()));
    inherited.chain(extra).map(|(name, value)| c_string(&[name, value].join(OsStr::new("=")))).collect()
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}
