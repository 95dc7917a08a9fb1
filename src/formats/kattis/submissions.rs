//! A package's submissions, and what its format requires of each.

use std::collections::BTreeMap;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::Value;

use super::programs::Programs;
use super::{Version, read_yaml};
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::problem::Grade::{self, Ac, Rte, Tle, Wa};
use crate::problem::{Bound, Expectation, Listed, Requirement, Skip};

const ANY: [Grade; 4] = [Ac, Wa, Tle, Rte];

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Entry {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<Grade>>,
    required: Option<Vec<Grade>>,
    message: Option<String>,
    use_for_time_limit: Value,
    /// Globs of test cases, among keys that do not bear on judging.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Entry {
    fn of(permitted: &[Grade], required: &[Grade]) -> Self {
        Self { permitted: Some(permitted.to_vec()), required: Some(required.to_vec()), ..Self::default() }
    }

    fn of_folder(folder: &str, format: Version) -> Option<Self> {
        Some(match (folder, format) {
            ("accepted", _) => Self::of(&[Ac], &[Ac]),
            ("wrong_answer", _) => Self::of(&[Ac, Wa], &[Wa]),
            ("time_limit_exceeded", Version::Legacy) => Self::of(&[Ac, Wa, Tle], &[Tle]),
            ("time_limit_exceeded", Version::Modern) => Self::of(&[Ac, Tle], &[Tle]),
            ("run_time_error", Version::Legacy) => Self::of(&ANY, &[Rte]),
            ("run_time_error", Version::Modern) => Self::of(&[Ac, Rte], &[Rte]),
            ("rejected", Version::Modern) => Self::of(&ANY, &[Wa, Tle, Rte]),
            ("brute_force", Version::Modern) => Self::of(&[Ac, Tle, Rte], &[Tle, Rte]),
            _ => return None,
        })
    }

    fn requirement(&self, cases: Option<GlobMatcher>, format: Version) -> Option<Requirement> {
        let mut permitted = self.permitted.clone().unwrap_or(ANY.to_vec());
        let mut required = self.required.clone().unwrap_or(ANY.to_vec());
        match self.use_for_time_limit.as_str() {
            Some("lower") => permitted.retain(|&grade| grade != Tle),
            Some("upper") => required = vec![Tle],
            _ if self.permitted.is_none() && self.required.is_none() && self.message.is_none() => {
                return None;
            }
            _ => {}
        }
        let bound = match format {
            _ if self.use_for_time_limit == false => None,
            _ if required == [Tle] => Some(Bound::Upper),
            Version::Legacy => (permitted == [Ac]).then_some(Bound::Lower),
            Version::Modern => (!permitted.contains(&Tle)).then_some(Bound::Lower),
        };
        Some(Requirement { cases, permitted, required, message: self.message.clone(), bound })
    }

    fn requirements(&self, format: Version) -> Result<Vec<Requirement>, String> {
        let mut requirements = Vec::from_iter(self.requirement(None, format));
        for (key, value) in self
            .others
            .iter()
            .filter(|(key, _)| !matches!(key.as_str(), "authors" | "model_solution" | "score"))
        {
            let nested = Self::deserialize(value)
                .map_err(|cause| format!("`{key}` is not a known key or a rule for test cases: {cause}"))?;
            requirements.extend(nested.requirement(Some(glob(key)?), format));
        }
        Ok(requirements)
    }
}

pub fn load(programs: &Programs<'_>, format: Version, skips: &mut Vec<Skip>) -> Result<Vec<Listed>> {
    let file = programs.package.join("submissions/submissions.yaml");
    let entries: BTreeMap<String, Option<Entry>> = read_yaml(&file, |text| text)?;
    let in_file = |cause| Error::Usage(format!("{}: {cause}", file.display()));
    let mut listed = Vec::new();
    for folder in programs
        .list("submissions")?
        .iter()
        .filter(|folder| folder.is_dir())
        .map(|folder| files::name_of(folder))
    {
        for path in programs.list(&format!("submissions/{folder}"))? {
            let name = format!("{folder}/{}", files::name_of(&path));
            let entries = match domjudge_expectation(&path)? {
                Some(own) => vec![own],
                None => entries_for(&name, &folder, &entries, format).map_err(in_file)?,
            };
            let requirements = entries
                .iter()
                .map(|entry| entry.requirements(format))
                .collect::<Result<Vec<_>, _>>()
                .map_err(in_file)?
                .concat();
            let Some(first) = requirements.first() else {
                skips.push(
                    programs.unsupported(&path, format!("the format expects nothing of the folder {folder}")),
                );
                continue;
            };
            let language = entries.iter().find_map(|entry| entry.language.clone());
            let mut program = programs.submission(&path, language.as_deref())?;
            program.language = language;
            program.entry = entries.iter().find_map(|entry| entry.entrypoint.clone());
            let name = Grade::list(if first.required == ANY { &first.permitted } else { &first.required });
            listed.push(Listed { program, expectation: Expectation::Required { name, requirements } });
        }
    }
    Ok(listed)
}

/// The folder's own entry replaces keys of its default. Every other match adds to it.
fn entries_for(
    name: &str,
    folder: &str,
    entries: &BTreeMap<String, Option<Entry>>,
    format: Version,
) -> Result<Vec<Entry>, String> {
    let default = Entry::of_folder(folder, format).unwrap_or_default();
    let own = entries.get(folder).cloned().flatten().unwrap_or_default();
    let required = own.required.or(default.required.filter(|required| *required != [Ac]));
    let mut found = vec![Entry { permitted: own.permitted.or(default.permitted), required, ..own }];
    for (pattern, entry) in entries.iter().filter(|(pattern, _)| *pattern != folder) {
        let glob = glob(pattern)?;
        if Path::new(name).ancestors().any(|path| glob.is_match(path)) {
            found.extend(entry.clone());
        }
    }
    Ok(found)
}

/// A comment that lists the verdicts permitted to the submission as a whole.
fn domjudge_expectation(path: &Path) -> Result<Option<Entry>> {
    let sources = if path.is_dir() { files::walk(path)? } else { vec![path.to_owned()] };
    for source in sources {
        let text = String::from_utf8_lossy(&files::read(&source, files::DATA_LIMIT)?).to_uppercase();
        let Some(list) = text.lines().find_map(|line| Some(line.split_once("@EXPECTED_RESULTS@:")?.1)) else {
            continue;
        };
        let mut grades = Vec::new();
        for word in list
            .split(|c: char| !c.is_alphabetic() && !"-_".contains(c))
            .filter(|word| word.contains(char::is_alphabetic))
        {
            grades.push(match word.replace('_', "-").as_str() {
                "CORRECT" | "ACCEPTED" => Ac,
                "WRONG-ANSWER" | "NO-OUTPUT" | "OUTPUT-LIMIT" => Wa,
                "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Tle,
                "RUN-ERROR" | "RUN-TIME-ERROR" | "MEMORY-LIMIT" => Rte,
                _ => refuse!("{}: @EXPECTED_RESULTS@ lists {word}, which is not supported", source.display()),
            });
        }
        return Ok(Some(Entry::of(&[&[Ac], &grades[..]].concat(), &grades)));
    }
    Ok(None)
}

fn glob(pattern: &str) -> Result<GlobMatcher, String> {
    let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build();
    glob.map(|glob| glob.compile_matcher()).map_err(|cause| cause.to_string())
}
