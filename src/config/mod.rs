//! judge.toml, and finding the problem that a name means.

mod entry;
mod schema;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use schema::{Defaults, Document, Entry, File};

use crate::error::{Result, refuse};
use crate::formats::{self, built_in, folder};
use crate::problem::{Draft, Overrides, Stated};
use crate::toolchain::{Cache, Language, Languages};
use crate::{embedded, files, text};

pub const FILE_NAME: &str = "judge.toml";

pub struct Config {
    document: Document,
    file: File,
    /// The user's own, then those of the file.
    defaults: Vec<Overrides>,
    pub languages: Languages,
    pub confinement: Confinement,
}

/// What the user wants of the sandbox, short of flags.
#[derive(Default)]
pub struct Confinement {
    pub is_default: bool,
    pub readable: Vec<PathBuf>,
}

impl Config {
    /// The given file, else the nearest at or above the current folder, else no settings at all.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let here = files::absolute(Path::new(""))?;
        let nearest = || {
            here.ancestors()
                .map(|folder| folder.join(FILE_NAME))
                .find(|path| path.is_file())
                .map(|path| files::shorten(&path))
        };
        match given.map(Path::to_owned).or_else(nearest) {
            Some(path) => Self::parse(Document::read(path)?),
            None => Self::parse(Document { path: PathBuf::new(), text: String::new() }),
        }
    }

    /// The project's own judge.toml, with its solutions unpacked into the cache.
    fn embedded() -> Result<Self> {
        let solutions = embedded::contents(&embedded::SOLUTIONS)
            .into_iter()
            .map(|(name, content)| (Path::new("solutions").join(name), content));
        let path = Cache::default().stage(&solutions.collect())?.join(FILE_NAME);
        Self::parse(Document { path, text: embedded::CONFIG.into() })
    }

    /// Checks that text would be a sound judge.toml.
    pub fn check(path: &Path, text: &str) -> Result<()> {
        Self::parse(Document { path: path.into(), text: text.into() }).map(drop)
    }

    fn parse(document: Document) -> Result<Self> {
        let (mut languages, mut defaults, mut confinement, mut include) =
            (Languages::default(), Vec::new(), Confinement::default(), Vec::new());
        let mut lay = |document: &Document| -> Result<File> {
            let file = document.parse()?;
            for (name, language) in &file.languages {
                let language = Language { folder: document.folder().into(), ..language.clone() };
                languages
                    .define(name.get_ref(), language)
                    .map_err(|cause| document.error(name.span(), cause))?;
            }
            let absolute = |paths: &[_]| {
                paths
                    .iter()
                    .map(|path| files::absolute(&document.existing(path)?))
                    .collect::<Result<Vec<_>>>()
            };
            include.splice(..0, absolute(&file.defaults.include)?);
            confinement.readable.extend(absolute(&file.defaults.allow_read)?);
            confinement.is_default = file.defaults.sandbox.unwrap_or(confinement.is_default);
            defaults.push(layer(&file.defaults));
            Ok(file)
        };
        if let Some(own) =
            users_file().filter(|own| !is_same_file(own, &document.path)).map(Document::read).transpose()?
            && let Some(name) = lay(&own)?.problems.keys().next()
        {
            return Err(own.error(
                name.span(),
                "your own defaults hold no problem; move it to a judge.toml beside its files",
            ));
        }
        let file = lay(&document)?;
        for entry in file.problems.values() {
            entry::check_entry(entry, &document)?;
        }
        languages.search(&include);
        confinement.readable.extend(include);
        Ok(Self { document, file, defaults, languages, confinement })
    }

    pub fn path(&self) -> Option<&Path> {
        Some(self.document.path.as_path()).filter(|path| !path.as_os_str().is_empty())
    }

    /// Those whose change would change the settings.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        users_file().into_iter().chain([self.path().unwrap_or(Path::new(FILE_NAME)).into()])
    }

    /// The problems of the file, in its order.
    pub fn configured(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.file.problems.keys().collect();
        names.sort_by_key(|name| name.span().start);
        names.into_iter().map(|name| name.get_ref().as_str()).collect()
    }

    /// Every problem that has a name.
    pub fn names(&self) -> Vec<&str> {
        let configured = self.configured();
        built_in::names()
            .into_iter()
            .filter(|name| !configured.contains(name))
            .chain(configured.clone())
            .collect()
    }

    /// A configured or built-in name, else a folder. Left out, the current folder.
    pub fn draft(&self, argument: Option<&OsStr>) -> Result<Draft> {
        let Some(path) = argument.or_else(|| self.problem_kept_here().map(OsStr::new)).map(Path::new) else {
            return formats::load(Path::new(""), self.defaults.clone());
        };
        let name = &*path.to_string_lossy();
        if let Some(entry) = self.file.problems.get(name) {
            self.configured_draft(name, entry)
        } else if let Some(draft) = built_in::load(name)? {
            Ok(draft)
        } else if path.is_dir() {
            formats::load(path, [self.defaults.clone(), self.defaults_inside(path)?].concat())
        } else if path.is_file() && files::has_extension(path, &["zip", "kpp"]) {
            refuse!("{name} is an archive; unpack it, and name the folder")
        } else if path.exists() {
            refuse!(
                "{name} is a file, not a problem; the problem's name or folder comes first, and the solution after it; an input goes after --input"
            )
        } else {
            refuse!("there is no problem or folder named `{name}`; {}", text::suggest(name, &self.names()))
        }
    }

    /// Whether the problem is a folder that neither judge.toml nor a package describes.
    pub fn is_plain_folder(&self, argument: Option<&OsStr>) -> bool {
        let is_named = argument.map_or_else(
            || self.problem_kept_here().is_some(),
            |name| self.names().iter().any(|known| name == *known),
        );
        !is_named && !formats::is_package(Path::new(argument.unwrap_or_default()))
    }

    /// The one configured problem whose own folder is the current one.
    fn problem_kept_here(&self) -> Option<&str> {
        let real = |path: &Path| files::or_current(path).canonicalize().ok();
        let here = real(Path::new(""))?;
        let is_here = |entry: &Entry| {
            let named = entry.package.as_ref().or(entry.tests.as_ref());
            named.and_then(|path| real(&self.document.folder().join(path.get_ref()))).is_some_and(|path| {
                path == here || (folder::is_named_for_tests(&path) && path.parent() == Some(&here))
            })
        };
        let mut names = self.file.problems.iter().filter(|(_, entry)| is_here(entry));
        names.next().filter(|_| names.next().is_none()).map(|(name, _)| name.get_ref().as_str())
    }

    /// Like [`Config::draft`], but a built-in problem comes with the solutions in the binary.
    pub fn draft_with_solutions(&self, argument: Option<&OsStr>) -> Result<Draft> {
        match argument
            .and_then(OsStr::to_str)
            .filter(|name| built_in::names().contains(name) && !self.file.problems.contains_key(*name))
        {
            Some(_) => Self::embedded()?.draft(argument),
            None => self.draft(argument),
        }
    }

    /// A folder that is named from outside keeps the limits of its own judge.toml.
    fn defaults_inside(&self, folder: &Path) -> Result<Vec<Overrides>> {
        let own = Some(folder.join(FILE_NAME))
            .filter(|own| own.is_file() && !is_same_file(own, &self.document.path));
        own.into_iter().map(|own| Ok(layer(&Document::read(own)?.parse()?.defaults))).collect()
    }
}

fn users_file() -> Option<PathBuf> {
    Some(files::users_folder("XDG_CONFIG_HOME", ".config")?.join(FILE_NAME)).filter(|path| path.is_file())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().ok() == b.canonicalize().ok()
}

fn layer(defaults: &Defaults) -> Overrides {
    Overrides {
        stated: Stated::AsKey,
        time: defaults.time_limit.map(|limit| limit.0),
        memory: defaults.memory_limit.map(|limit| limit.0),
        output: defaults.output_limit.map(|limit| limit.0),
        program_time: defaults.program_time_limit.map(|limit| limit.0),
        input_file: defaults.input_file.clone(),
        output_file: defaults.output_file.clone(),
        is_interactive: defaults.interactive,
        ..Overrides::default()
    }
}
