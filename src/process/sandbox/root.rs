//! The file system of the sandbox: what is not mounted here does not exist for the program.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, Mode};
use rustix::mount::{self, MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags};
use rustix::process::{chdir, pivot_root, umask};

use super::Sandbox;
use crate::process::sys;
use crate::units::Size;

pub const SCRATCH: &str = "/scratch";
/// Any folder that always exists would do: what is needed from it is detached beforehand.
const BUILDING_SITE: &str = "/dev";

const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];
const RUNTIME_FOLDERS: [&str; 8] = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share"];
/// The beginnings of the names in /etc that runtimes need.
const RUNTIME_SETTINGS: [&str; 5] = ["ld.so.", "alternatives", "localtime", "java", "mono"];

pub fn system_paths() -> Vec<PathBuf> {
    let folders = ["/", "/usr", "/usr/local"]
        .iter()
        .flat_map(|prefix| RUNTIME_FOLDERS.map(|name| Path::new(prefix).join(name)));
    let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
        RUNTIME_SETTINGS
            .iter()
            .any(|prefix| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
    });
    folders.chain(settings.map(|entry| entry.path())).filter(|path| path.exists()).collect()
}

/// A part of the host's file system, ready to be mounted at the same path inside.
struct Graft {
    path: PathBuf,
    is_folder: bool,
    tree: OwnedFd,
}

impl Graft {
    fn cut(path: &Path, attributes: u64) -> io::Result<Self> {
        let flags =
            OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
        let tree = mount::open_tree(CWD, path, flags)?;
        sys::restrict_mount(tree.as_fd(), attributes | libc::MOUNT_ATTR_NOSUID)?;
        Ok(Self { path: path.to_owned(), is_folder: path.is_dir(), tree })
    }

    fn attach(&self) -> io::Result<()> {
        if !self.path.exists() {
            fs::create_dir_all(if self.is_folder {
                &self.path
            } else {
                crate::files::folder_of(&self.path)
            })?;
            if !self.is_folder {
                File::create(&self.path)?;
            }
        }
        Ok(mount::move_mount(&self.tree, "", CWD, &self.path, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
    }
}

pub fn build(sandbox: &Sandbox) -> io::Result<()> {
    sys::unshare(libc::CLONE_NEWNS)?;
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    umask(Mode::from_raw_mode(0o022));
    let named =
        system_paths().into_iter().chain(sandbox.readable.iter().chain(&sandbox.writable).map(PathBuf::from));
    let links: Vec<(PathBuf, PathBuf)> =
        named.map(|path| Ok((path.canonicalize()?, path))).collect::<io::Result<_>>()?;
    let grafts = cut_grafts(links.iter().map(|(real, _)| real.as_path()).collect(), sandbox.writable())?;

    enter_empty_root()?;
    grafts.iter().try_for_each(Graft::attach)?;
    let descriptors = [
        ("/proc/self/fd", "/dev/fd"),
        ("fd/0", "/dev/stdin"),
        ("fd/1", "/dev/stdout"),
        ("fd/2", "/dev/stderr"),
    ];
    for (target, name) in
        links.into_iter().chain(descriptors.map(|(target, name)| (target.into(), name.into())))
    {
        link_if_missing(&target, &name)?;
    }
    fs::create_dir(SCRATCH)?;
    Ok(mount::mount_remount(
        "/",
        MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV,
        "",
    )?)
}

fn cut_grafts(mut readable: Vec<&Path>, writable: Option<&Path>) -> io::Result<Vec<Graft>> {
    readable.sort();
    readable.dedup_by(|path, earlier| path.starts_with(earlier));
    let mut grafts = Vec::new();
    for path in readable {
        grafts.push(Graft::cut(path, libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NODEV)?);
    }
    for device in DEVICES {
        grafts.push(Graft::cut(Path::new(device), libc::MOUNT_ATTR_RDONLY)?);
    }
    if let Some(folder) = writable {
        grafts.push(Graft::cut(&folder.canonicalize()?, libc::MOUNT_ATTR_NODEV)?);
    }
    Ok(grafts)
}

fn enter_empty_root() -> io::Result<()> {
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("sandbox", BUILDING_SITE, "tmpfs", plain, c"mode=755")?;
    chdir(BUILDING_SITE)?;
    // The kernel allows a new /proc only while the old one is still in view.
    fs::create_dir("proc")?;
    mount::mount("proc", "proc", "proc", plain | MountFlags::NOEXEC | MountFlags::RDONLY, c"subset=pid")?;
    pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    Ok(chdir("/")?)
}

/// Makes a name that reached its file through links or `..` outside reach it inside too.
fn link_if_missing(target: &Path, name: &Path) -> io::Result<()> {
    if name.symlink_metadata().is_err() {
        fs::create_dir_all(crate::files::folder_of(name))?;
    }
    if name.symlink_metadata().is_err() {
        symlink(target, name)?;
    }
    Ok(())
}

/// The program's working folder, in memory and bounded.
pub struct Scratch {
    pub size: Size,
    when_new: [i64; 4],
}

impl Scratch {
    pub fn mount(size: Size) -> io::Result<Self> {
        let options = std::ffi::CString::new(format!("size={},nr_inodes=8192,mode=700", size.0))?;
        mount::mount(
            "scratch",
            SCRATCH,
            "tmpfs",
            MountFlags::NOSUID | MountFlags::NODEV,
            options.as_c_str(),
        )?;
        chdir(SCRATCH)?;
        Ok(Self { size, when_new: Self::fingerprint()? })
    }

    fn fingerprint() -> io::Result<[i64; 4]> {
        let folder = fs::metadata(SCRATCH)?;
        Ok([
            rustix::fs::statfs(SCRATCH)?.f_ffree as i64,
            folder.mode().into(),
            folder.ctime(),
            folder.ctime_nsec(),
        ])
    }

    pub fn renew_if_used(&mut self) -> io::Result<()> {
        if Self::fingerprint()? != self.when_new {
            mount::unmount(SCRATCH, UnmountFlags::DETACH)?;
            *self = Self::mount(self.size)?;
        }
        Ok(())
    }
}
