//! A package's test cases, with the settings that each inherits from its groups.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::metadata::Metadata;
use super::{Version, default_comparison, read_yaml, scalar, words};
use crate::error::{Error, Result};
use crate::files;
use crate::problem::{Extras, Source, Test, Worth};

pub const GROUPS: [&str; 2] = ["sample", "secret"];

/// testdata.yaml, test_group.yaml or a case's own YAML.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Settings {
    args: Option<Value>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Value>,
}

/// A folder under data/, or data/ itself.
pub struct Node {
    /// From data/.
    pub name: String,
    /// Its testdata.yaml and test_group.yaml, where it has them.
    pub files: Vec<PathBuf>,
    pub children: Vec<Child>,
}

pub enum Child {
    Test(String),
    Folder(Node),
}

struct Reader<'a> {
    data: PathBuf,
    metadata: &'a Metadata,
    compares_itself: bool,
    tests: Vec<Test>,
    /// The real folders of the groups that are being read. A link to one of them would never end.
    open: Vec<PathBuf>,
}

pub fn tests(package: &Path, metadata: &Metadata, compares_itself: bool) -> Result<(Vec<Test>, Node)> {
    let mut reader =
        Reader { data: package.join("data"), metadata, compares_itself, tests: Vec::new(), open: Vec::new() };
    let top = reader.group_settings(&reader.data, &Settings::default())?;
    let mut root = reader.node(&reader.data);
    for group in GROUPS.map(|name| reader.data.join(name)).iter().filter(|group| group.is_dir()) {
        root.children.extend(reader.read_group(group, &top)?);
    }
    Ok((reader.tests, root))
}

impl Reader<'_> {
    fn node(&self, folder: &Path) -> Node {
        let name = folder.strip_prefix(&self.data).unwrap_or(folder).to_string_lossy().into_owned();
        let files = ["testdata.yaml", "test_group.yaml"].map(|name| folder.join(name));
        Node { name, files: files.into_iter().filter(|file| file.exists()).collect(), children: Vec::new() }
    }

    fn read_group(&mut self, group: &Path, inherited: &Settings) -> Result<Option<Child>> {
        let real = group.canonicalize().map_err(|cause| Error::file("read", group, &cause))?;
        if self.open.iter().any(|open| open.starts_with(&real)) {
            return Ok(None);
        }
        self.open.push(real);
        let (settings, mut node) = (self.group_settings(group, inherited)?, self.node(group));
        let mut entries = files::entries(group)?;
        entries.sort_by_key(|entry| {
            if entry.is_dir() { entry.file_name() } else { entry.file_stem() }.map(ToOwned::to_owned)
        });
        for entry in entries {
            match (entry.is_dir(), files::extension_of(&entry)) {
                (true, "files") => {}
                (true, _) => node.children.extend(self.read_group(&entry, &settings)?),
                (false, "in") => node.children.push(self.read_case(entry, &settings)?),
                (false, _) => {}
            }
        }
        self.open.pop();
        Ok((!node.children.is_empty()).then_some(Child::Folder(node)))
    }

    fn group_settings(&self, group: &Path, inherited: &Settings) -> Result<Settings> {
        // Drafts of the newer format still used the older name.
        let older = self.settings(&group.join("testdata.yaml"), inherited)?;
        self.settings(&group.join("test_group.yaml"), &older)
    }

    fn settings(&self, path: &Path, inherited: &Settings) -> Result<Settings> {
        let own: Settings = read_yaml(path, |text| self.metadata.constants.fill(text))?;
        let inherited = inherited.clone();
        Ok(Settings {
            args: own.args.or(inherited.args),
            input_validator_args: own.input_validator_args.or(inherited.input_validator_args),
            output_validator_args: own.output_validator_args.or(inherited.output_validator_args),
        })
    }

    fn read_case(&mut self, input: PathBuf, group: &Settings) -> Result<Child> {
        let settings = match self.metadata.format {
            Version::Legacy => group.clone(),
            Version::Modern => self.settings(&input.with_extension("yaml"), group)?,
        };
        let (for_all, by_name) = by_program(settings.output_validator_args);
        let own_args = for_all.into_iter().chain(by_name.into_values().flatten());
        let (validator_args, args_by_validator) = by_program(settings.input_validator_args);
        let checker_args: Vec<String> =
            self.metadata.validator_flags.iter().cloned().chain(own_args).collect();
        let comparison = self.compares_itself.then(|| default_comparison(&checker_args)).transpose();
        let extras = Extras {
            limits_only: false,
            worth: Worth::Nothing,
            solution_args: words(&settings.args.unwrap_or_default()),
            validator_args,
            args_by_validator,
            comparison: comparison.map_err(|cause| Error::Usage(format!("{}: {cause}", input.display())))?,
            checker_args,
            files: Some(input.with_extension("files")).filter(|folder| folder.is_dir()),
        };
        let name = input.strip_prefix(&self.data).unwrap_or(&input).with_extension("");
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        self.tests
            .push(Test { extras, ..Test::new(name.to_string_lossy(), Source::Files { input, answer }) });
        Ok(Child::Test(name.to_string_lossy().into()))
    }
}

/// Arguments for every program, and by name: for one (`name` and `flags`), or for several.
fn by_program(value: Option<Value>) -> (Vec<String>, BTreeMap<String, Vec<String>>) {
    match value.unwrap_or_default() {
        Value::Object(map) => match (map.get("name"), map.get("flags")) {
            (Some(name), Some(flags)) => (Vec::new(), [(scalar(name), words(flags))].into()),
            _ => (Vec::new(), map.iter().map(|(name, arguments)| (name.clone(), words(arguments))).collect()),
        },
        arguments => (words(&arguments), BTreeMap::new()),
    }
}
