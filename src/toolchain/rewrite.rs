//! Programs whose source a format changes before it is built.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Cache, ProgramSpec};
use crate::error::Result;
use crate::{files, text};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rewrite {
    /// Each sequence of characters, with what replaces it.
    pub constants: Vec<(String, String)>,
    /// A folder whose files are added to the program's.
    pub included: Option<PathBuf>,
}

impl ProgramSpec {
    /// The program to build: itself, or a changed copy in the cache.
    pub(super) fn rewritten(&self, cache: &Cache) -> Result<Self> {
        if self.rewrite == Rewrite::default() {
            return Ok(self.clone());
        }
        let Rewrite { constants, included } = &self.rewrite;
        let (path, included) =
            (self.folder.join(&self.text), included.as_ref().map(|path| self.folder.join(path)));
        let mut contents = BTreeMap::new();
        for root in [&path].into_iter().chain(&included) {
            let (base, members) = match root.is_dir() {
                true => (root.as_path(), files::walk(root)?),
                false => (root.parent().unwrap_or(Path::new("")), vec![root.clone()]),
            };
            for member in members {
                let content = String::from_utf8(files::read(&member, files::DATA_LIMIT)?).map_or_else(
                    |binary| binary.into_bytes(),
                    |source| text::substitute(source, constants).into_bytes(),
                );
                contents.insert(member.strip_prefix(base).unwrap_or(&member).to_owned(), content);
            }
        }
        let mut copy = cache.stage(&contents)?;
        copy.extend(path.file_name().filter(|_| path.is_file() && included.is_none()));
        let Self { text, folder, .. } = Self::at_prompt(copy.as_os_str());
        Ok(Self { text, folder, rewrite: Rewrite::default(), ..self.clone() })
    }
}
