//! `--save-outputs`: a file for each case's output.

use std::path::{Path, PathBuf};

use super::Tests;
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::formats::folder;
use crate::problem::{Problem, Source};

pub struct Outputs<'a>(&'a Path);

impl<'a> Outputs<'a> {
    /// Refuses a folder in which an output would replace an answer, or pass for one.
    pub fn open(folder: &'a Path, problem: &Problem, tests: &Tests) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|cause| Error::file("make", folder, &cause))?;
        let listed = if let Tests::Listed(tests) = tests { &tests[..] } else { &[] };
        let real = |path: &Path| files::or_current(path).canonicalize().ok();
        for test in problem.tests.iter().chain(listed) {
            let Source::Files { input, answer } = &test.source else { continue };
            let place = real(files::folder_of(&Self(folder).path_of(&test.name)));
            if [input]
                .into_iter()
                .chain(answer)
                .chain(
                    &folder::answer_candidates(input)
                        .into_iter()
                        .filter(|file| files::has_extension(file, &["out"]))
                        .collect::<Vec<_>>(),
                )
                .any(|file| place.is_some() && real(files::folder_of(file)) == place)
            {
                refuse!(
                    "outputs in {} would pass for answers; give --save-outputs another folder",
                    folder.display()
                );
            }
        }
        Ok(Self(folder))
    }

    /// A case that is named by its file's path is known by the file's stem.
    fn path_of(&self, case: &str) -> PathBuf {
        let path = Path::new(case);
        let name = if path.is_file() { files::name_of(&path.with_extension("")) } else { case.into() };
        self.0.join(name + ".out")
    }

    pub fn save(&self, case: &str, output: &[u8]) -> Result<()> {
        let path = self.path_of(case);
        (std::fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| files::write_atomically(&path, output)))
        .map_err(|cause| Error::file("write", &path, &cause))
    }
}
