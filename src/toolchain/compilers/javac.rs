//! javac.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::outline::outline;
use super::{BuildDraft, Compilation, Compiler, seen_from};
use crate::error::Result;
use crate::process::Finished;
use crate::{files, text};

/// The class of a source that names none, or none that is public.
const DEFAULT_CLASS: &str = "Main";

pub struct Javac;

impl Compiler for Javac {
    /// Standard error would be cut short.
    fn ask_for_account(&self, arguments: &mut Vec<OsString>, _: &BuildDraft) {
        arguments.extend(["-verbose", "-Xstdout", "/proc/self/fd/1"].map(Into::into));
    }

    fn reads(&self, run: Compilation<'_>) -> Result<Option<Vec<PathBuf>>> {
        let log = String::from_utf8_lossy(&run.finished.output).into_owned();
        let mut reads = Vec::new();
        for line in log.lines() {
            // As in `[parsing started DirectoryFileObject[/project:lib/Add.java]]`, and `[loading a.jar(B.class)]`.
            let Some(object) = line.strip_prefix("[parsing started ").or(line.strip_prefix("[loading "))
            else {
                continue;
            };
            let named = object.split_once("Object[").map_or(object, |(_, named)| named).trim_end_matches(']');
            let joined = named.rsplit_once(':').map(|(folder, file)| Path::new(folder).join(file));
            let archive = named.rsplit_once('(').map(|(archive, _)| archive.into());
            let file = [Some(named.into()), joined, archive]
                .into_iter()
                .flatten()
                .find(|path| run.here.join(path).is_file());
            let is_users = |path: &PathBuf| {
                !run.draft.holds(path) && !path.ends_with("ct.sym") && !path.ends_with("rt.jar")
            };
            reads.extend(file.filter(is_users).map(|path| seen_from(run.here, &path)));
        }
        Ok(Some(reads))
    }

    fn complaint(&self, finished: &Finished) -> Vec<u8> {
        let is_account = |line: &&[u8]| line.starts_with(b"[") && line.trim_ascii_end().ends_with(b"]");
        let said = finished.output.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_account(line));
        said.flatten().chain(&finished.errors).copied().collect()
    }

    /// It insists that a public class be in a file of its name.
    fn name_for(&self, _: &Path, content: &[u8]) -> Option<String> {
        Some(
            outline(&String::from_utf8_lossy(content)).public_class.unwrap_or(DEFAULT_CLASS.into()) + ".java",
        )
    }
}

/// The class to start, with its package.
pub fn main_class(sources: &[PathBuf]) -> Result<Option<String>> {
    let mut classes = Vec::new();
    for source in sources {
        let content = text::normalize(files::read(source, files::DATA_LIMIT)?);
        let found = outline(&String::from_utf8_lossy(&content));
        let implicit = if sources.len() == 1 {
            DEFAULT_CLASS.into()
        } else {
            files::name_of(&source.with_extension(""))
        };
        classes.extend(found.is_compact.then_some(implicit).or(found.main_class));
    }
    Ok(classes.into_iter().min_by_key(|class| !class.ends_with(DEFAULT_CLASS)))
}
