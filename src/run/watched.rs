//! The files whose change calls for another run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::TestChoice;
use crate::files;
use crate::formats::folder;
use crate::problem::{Problem, Source};
use crate::toolchain::{ProgramSpec, Toolchain};

/// Real paths. They only grow, so that a file that is missing for a moment is not forgotten.
#[derive(Clone, Default)]
pub struct Watched {
    files: BTreeSet<PathBuf>,
    /// Any test that appears in these counts too.
    test_folders: BTreeSet<PathBuf>,
}

impl Watched {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn add_file(&mut self, file: &Path) {
        self.files.extend(
            files::folder_of(file).canonicalize().ok().map(|folder| folder.join(files::name_of(file))),
        );
        self.files.extend(file.canonicalize());
    }

    pub fn add_run(
        &mut self,
        toolchain: &Toolchain,
        problem: &Problem,
        solution: &ProgramSpec,
        choice: &TestChoice,
    ) {
        let programs = problem.programs().into_iter().map(|(_, program)| program).chain([solution]);
        let answers =
            choice.inputs.iter().flat_map(|input| ["ans", "out"].map(|kind| input.with_extension(kind)));
        let named = choice.inputs.iter().cloned().chain([PathBuf::from(&solution.text)]);
        for file in programs.flat_map(|program| toolchain.files_of(program)).chain(answers).chain(named) {
            self.add_file(&file);
        }
        let of_tests = problem.tests.iter().filter_map(|test| match &test.source {
            Source::Files { input, .. } => Some(files::folder_of(input).to_owned()),
            _ => None,
        });
        let expected = (problem.test_folder.iter())
            .flat_map(|top| [""].iter().chain(top.trees).map(|nested| top.path.join(nested)));
        self.test_folders.extend(
            of_tests.chain(expected).filter_map(|folder| files::or_current(&folder).canonicalize().ok()),
        );
    }

    pub fn matters(&self, path: &Path) -> bool {
        let is_test = match files::extension_of(path) {
            "in" | "ans" => true,
            "out" => path.with_extension("in").exists(),
            _ => folder::is_named_for_tests(path),
        };
        self.files.contains(path) || (is_test && self.test_folders.contains(files::folder_of(path)))
    }

    /// Folders, not files: an editor that saves by renaming replaces the file.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let of_files = self.files.iter().map(|file| files::folder_of(file));
        of_files
            .chain(self.test_folders.iter().map(PathBuf::as_path))
            .filter(|folder| folder.is_dir())
            .collect()
    }
}
