//! The tests that the cph editor extension keeps in .cph/, in a file for each source.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::problem::{Draft, Source, Test, TimeLimit};
use crate::units::Size;
use crate::{files, text};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    tests: Vec<Sample>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    interactive: bool,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

/// Each `.SOURCE_HASH.prob` with the name of its source, the latest saved last.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, PathBuf)> {
    let entries = std::fs::read_dir(folder.join(".cph")).into_iter().flatten().flatten();
    let with_source = |path: PathBuf| {
        let name = files::name_of(&path);
        Some((name.strip_prefix('.')?.strip_suffix(".prob")?.rsplit_once('_')?.0.into(), path))
    };
    let mut found: Vec<_> = entries.filter_map(|entry| with_source(entry.path())).collect();
    found.sort_by_key(|(_, path)| (path.metadata().and_then(|file| file.modified()).ok(), path.clone()));
    found
}

pub fn add_to(draft: &mut Draft, path: &Path) -> Result<()> {
    let stored: Stored = serde_json::from_slice(&text::normalize(files::read(path, files::DATA_LIMIT)?))
        .map_err(|cause| Error::Usage(format!("{} is not as cph writes it: {cause}", path.display())))?;
    let bytes = |text: String| text.into_bytes().into();
    for (number, Sample { input, output }) in (1..).zip(stored.tests) {
        if !(input.is_empty() && output.is_empty()) {
            let answer = Some(output).filter(|output| !output.is_empty()).map(bytes);
            let source = Source::Given { path: path.into(), input: bytes(input), answer };
            draft.tests.push(Test::new(format!("cph-{number}"), source));
        }
    }
    let is_sane = |limit: &f64| (1.0..1e9).contains(limit);
    if let Some(millis) = stored.time_limit.filter(is_sane) {
        draft.limits.time = TimeLimit::Fixed(Duration::from_millis(millis as u64));
    }
    draft.limits.memory =
        stored.memory_limit.filter(is_sane).map_or(draft.limits.memory, |mib| Size::mib(mib as u64));
    draft.conventions.needs_interactor |= stored.interactive;
    Ok(())
}
