//! A working folder that stands in for one that holds test data.
//!
//! It has a link to everything in the real folder, so that a program finds the files beside it, but
//! only copies of the tests. Other files that the program makes there appear in the real folder.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::files;
use crate::formats::folder;
use crate::problem::{Source, Test};
use crate::units::Size;

/// Tests beyond these bounds are absent.
const MOST_COPIES: usize = 64;
const LARGEST_COPY: Size = Size::mib(1);
/// How much around the folder is linked too, so that `../x` still works.
const MOST_ANCESTORS: usize = 3;
const MOST_NEIGHBOURS: usize = 200;

/// The names of the test files in each real folder that has any.
#[derive(Clone, Default)]
pub struct TestData(BTreeMap<PathBuf, BTreeSet<OsString>>);

impl TestData {
    pub fn of<'a>(tests: impl IntoIterator<Item = &'a Test>) -> Self {
        let mut by_folder: BTreeMap<&Path, BTreeSet<OsString>> = BTreeMap::new();
        for test in tests {
            let Source::Files { input, answer } = &test.source else { continue };
            for file in answer.iter().chain([input]) {
                by_folder.entry(files::folder_of(file)).or_default().extend(file.file_name().map(Into::into));
            }
        }
        let mut data = Self::default();
        for (folder, names) in by_folder {
            data.0.entry(folder.canonicalize().unwrap_or_default()).or_default().extend(names);
        }
        data
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn names_in(&self, real: &Path) -> Option<&BTreeSet<OsString>> {
        self.0.get(real)
    }
}

pub struct StandIn {
    real: PathBuf,
    pub path: PathBuf,
    /// These never reach the real folder.
    withheld: BTreeSet<OsString>,
    last_change: Option<SystemTime>,
}

impl StandIn {
    /// Built under `site`. `absent` names files of the real folder that it must not show.
    pub fn build(
        site: PathBuf,
        real: &Path,
        tests: &BTreeSet<OsString>,
        absent: &[&str],
    ) -> io::Result<Self> {
        let mut path = site;
        fs::create_dir(&path)?;
        let below_top: Vec<&Path> =
            real.ancestors().take(MOST_ANCESTORS).filter(|folder| folder.parent().is_some()).collect();
        for folder in below_top.into_iter().rev() {
            let neighbours: Vec<_> = fs::read_dir(files::folder_of(folder))
                .into_iter()
                .flatten()
                .flatten()
                .take(MOST_NEIGHBOURS + 1)
                .collect();
            for neighbour in neighbours
                .iter()
                .filter(|entry| neighbours.len() <= MOST_NEIGHBOURS && entry.path() != folder)
            {
                symlink(neighbour.path(), path.join(neighbour.file_name()))?;
            }
            path.extend(folder.file_name());
            fs::create_dir(&path)?;
        }
        let withheld: BTreeSet<OsString> =
            tests.iter().cloned().chain(absent.iter().map(Into::into)).collect();
        for entry in fs::read_dir(real)?.flatten().filter(|entry| !withheld.contains(&entry.file_name())) {
            symlink(entry.path(), path.join(entry.file_name()))?;
        }
        let is_small = |name: &&OsString| {
            real.join(name).metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_COPY.0)
        };
        for name in tests.iter().filter(is_small).take(MOST_COPIES) {
            fs::write(path.join(name), fs::read(real.join(name))?)?;
        }
        Ok(Self { real: real.to_owned(), path, withheld, last_change: None })
    }

    /// What programs have made, and where it belongs. A new `2.out` would become a test's answer.
    fn made(&self) -> impl Iterator<Item = (PathBuf, PathBuf)> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_dir()))
            .filter(|entry| {
                !self.withheld.contains(&entry.file_name()) && !folder::has_test_extension(&entry.path())
            })
            .map(|entry| (entry.path(), self.real.join(entry.file_name())))
    }

    /// Shows new files in the real folder at once, so that a log can be followed.
    pub fn share(&mut self) {
        let change = self.path.metadata().and_then(|folder| folder.modified()).ok();
        if std::mem::replace(&mut self.last_change, change) != change {
            self.made().for_each(|(made, real)| drop(fs::hard_link(made, real)));
        }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        for (made, real) in self.made() {
            let _ = fs::rename(&made, &real).or_else(|_| match made.is_dir() {
                true => files::copy_folder(&made, &real),
                false => fs::copy(&made, &real).map(drop),
            });
        }
    }
}
