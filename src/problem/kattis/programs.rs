//! Finding a package's programs, and staging those whose source the format rewrites.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Format;
use super::metadata::{Constants, Metadata};
use crate::error::Result;
use crate::files;
use crate::toolchain::{self, ProgramSpec};

pub struct Programs<'a> {
    pub package: &'a Path,
    pub constants: &'a Constants,
}

impl Programs<'_> {
    /// The programs in a folder of the package, which may be missing.
    pub fn list(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.package.join(folder);
        let mut found = if folder.is_dir() { files::entries(&folder)? } else { Vec::new() };
        found.retain(|path| !is_clutter(path));
        Ok(found)
    }

    pub fn output_validators(&self, metadata: &Metadata) -> Result<Vec<ProgramSpec>> {
        let single = self.list("output_validator")?;
        let paths = match (metadata.format, &single[..]) {
            (Format::Legacy, _) if !metadata.has_custom_validation => Vec::new(),
            (_, []) => self.list("output_validators")?,
            (_, [nested]) if nested.is_dir() => single,
            _ => vec![self.package.join("output_validator")],
        };
        paths.iter().map(|path| self.spec(path, None)).collect()
    }

    pub fn input_validators(&self, skipped: &mut Vec<String>) -> Result<Vec<ProgramSpec>> {
        let mut validators = Vec::new();
        for path in [self.list("input_validators")?, self.list("input_format_validators")?].concat() {
            match files::extension_of(&path) {
                kind @ ("ctd" | "viva") => {
                    skipped.push(format!("{}: .{kind} validators are not supported", self.label(&path)))
                }
                // A header that the validators beside it share.
                "h" | "hpp" => {}
                _ => validators.push(self.spec(&path, None)?),
            }
        }
        Ok(validators)
    }

    pub fn submission(&self, path: &Path, language: Option<&str>) -> Result<ProgramSpec> {
        let sources = if path.is_dir() { files::walk(path)? } else { vec![path.to_owned()] };
        let language = language.or_else(|| sources.iter().find_map(|source| language_code(source)));
        let includes =
            language.into_iter().chain(["default"]).map(|name| self.package.join("include").join(name));
        self.spec(path, includes.into_iter().find(|folder| folder.is_dir()))
    }

    pub fn label(&self, path: &Path) -> String {
        path.strip_prefix(self.package).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// A program as it stands, or a copy with constants filled in and included files added.
    pub fn spec(&self, path: &Path, included: Option<PathBuf>) -> Result<ProgramSpec> {
        let mut spec = ProgramSpec::of_path(path);
        if !self.constants.is_empty() || included.is_some() {
            let mut contents = BTreeMap::new();
            for root in [path].into_iter().chain(included.as_deref()) {
                let (base, members) = if root.is_dir() {
                    (root, files::walk(root)?)
                } else {
                    (files::folder_of(root), vec![root.to_owned()])
                };
                for member in members {
                    let content = String::from_utf8(files::read(&member, files::DATA_LIMIT)?);
                    let content = content.map_or_else(
                        |binary| binary.into_bytes(),
                        |text| self.constants.fill(text).into_bytes(),
                    );
                    contents.insert(member.strip_prefix(base).unwrap_or(&member).to_owned(), content);
                }
            }
            let staged = toolchain::stage(&contents)?;
            let is_one_file = path.is_file() && included.is_none();
            spec =
                ProgramSpec::of_path(&if is_one_file { staged.join(files::name_of(path)) } else { staged });
        }
        Ok(spec.labelled(self.label(path)))
    }
}

fn is_clutter(path: &Path) -> bool {
    let name = files::name_of(path);
    name.starts_with('-')
        || name.ends_with('~')
        || name == "__pycache__"
        || matches!(files::extension_of(path), "md" | "txt" | "yaml")
}

/// The format's code for a source file's language, which names its folder of included files.
fn language_code(source: &Path) -> Option<&'static str> {
    Some(match files::extension_of(source) {
        "c" => "c",
        "cc" | "cpp" | "cxx" | "c++" | "C" => "cpp",
        "go" => "go",
        "java" => "java",
        "js" => "javascript",
        "kt" => "kotlin",
        "py" | "py3" => "python3",
        "rs" => "rust",
        _ => return None,
    })
}
