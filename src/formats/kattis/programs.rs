//! Finding a package's programs.

use std::path::{Path, PathBuf};

use super::Version;
use super::metadata::{Constants, Metadata};
use crate::error::{Result, refuse};
use crate::files;
use crate::problem::{Skip, SkipCause};
use crate::toolchain::{ProgramSpec, Rewrite};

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
            (Version::Legacy, _) if !metadata.has_custom_validation => Vec::new(),
            (_, []) => self.list("output_validators")?,
            (_, [nested]) if nested.is_dir() => single,
            _ => vec![self.package.join("output_validator")],
        };
        Ok(paths.iter().map(|path| self.spec(path, None)).collect())
    }

    pub fn input_validators(&self, skips: &mut Vec<Skip>) -> Result<Vec<ProgramSpec>> {
        let mut validators = Vec::new();
        for path in [self.list("input_validators")?, self.list("input_format_validators")?].concat() {
            match files::extension_of(&path) {
                kind @ ("ctd" | "viva") => {
                    skips.push(self.unsupported(&path, format!(".{kind} validators are not supported")))
                }
                // A header that the validators beside it share.
                "h" | "hpp" => {}
                _ => validators.push(self.spec(&path, None)),
            }
        }
        Ok(validators)
    }

    pub fn grader(&self) -> Result<ProgramSpec> {
        match &self.list("graders")?[..] {
            [only] => Ok(self.spec(only, None)),
            _ => {
                refuse!("{}: `grading: custom` needs exactly one program in graders/", self.package.display())
            }
        }
    }

    pub fn submission(&self, path: &Path, language: Option<&str>) -> Result<ProgramSpec> {
        let sources = if path.is_dir() { files::walk(path)? } else { vec![path.to_owned()] };
        let language = language.or_else(|| sources.iter().find_map(|source| language_code(source)));
        let includes =
            language.into_iter().chain(["default"]).map(|name| self.package.join("include").join(name));
        Ok(self.spec(path, includes.into_iter().find(|folder| folder.is_dir())))
    }

    fn label(&self, path: &Path) -> String {
        path.strip_prefix(self.package).unwrap_or(path).to_string_lossy().into_owned()
    }

    pub fn unsupported(&self, path: &Path, why: String) -> Skip {
        Skip { part: self.label(path), why, cause: SkipCause::Unsupported }
    }

    fn spec(&self, path: &Path, included: Option<PathBuf>) -> ProgramSpec {
        let rewrite = Rewrite { constants: self.constants.0.clone(), included };
        ProgramSpec { label: self.label(path), rewrite, ..ProgramSpec::of_path(path) }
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
