//! Adding a test to a folder, without touching any file that is there.

use std::io;
use std::path::{Path, PathBuf};

use super::answer_candidates;
use crate::error::{Error, Result, refuse};
use crate::problem::{Comparison, Source, Test};
use crate::{files, text};

/// The file of a test with this input, if there is one.
pub fn test_with(tests: &[Test], input: &[u8], answer: Option<&[u8]>) -> Result<Option<PathBuf>> {
    let content = |path: &Path| files::read(path, files::DATA_LIMIT).map(text::normalize);
    for test in tests {
        let Source::Files { input: path, answer: known } = &test.source else { continue };
        if content(path)? != input {
            continue;
        }
        let known = known.as_deref().map(content).transpose()?;
        let differs = |answer| {
            known.is_none_or(|known| Comparison::default().first_difference(&known, answer).is_some())
        };
        if answer.is_some_and(differs) {
            refuse!(
                "{} has this input already, but not this answer; mend that test, or remove it",
                path.display()
            );
        }
        return Ok(Some(path.clone()));
    }
    Ok(None)
}

/// Under the first free number. The input comes last, so that no watcher sees it without its answer.
pub fn write_test(folder: &Path, stem: &str, input: &[u8], answer: Option<&[u8]>) -> Result<PathBuf> {
    std::fs::create_dir_all(files::or_current(folder))
        .map_err(|cause| Error::file("create", folder, &cause))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{stem}-{number}.in"));
        if answer_candidates(&path).iter().chain([&path]).any(|file| file.symlink_metadata().is_ok()) {
            continue;
        }
        let of_answer = answer.map_or(Ok(()), |answer| files::write_new(&path.with_extension("ans"), answer));
        match of_answer.and_then(|()| files::write_new(&path, input)) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            written => {
                return written.map(|()| path.clone()).map_err(|cause| Error::file("write", &path, &cause));
            }
        }
    }
}
