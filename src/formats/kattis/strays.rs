//! Files that look meant to count, and that the format does not read.

use std::path::{Path, PathBuf};

use super::Version;
use super::data::GROUPS;
use super::metadata::Metadata;
use super::probes;
use super::programs::{Programs, is_ignored, language_code};
use crate::error::Result;
use crate::problem::Draft;
use crate::toolchain::ProgramSpec;
use crate::{files, text};

const FOLDERS: [&str; 9] = [
    "submissions",
    "input_validators",
    "input_format_validators",
    "answer_validators",
    "answer_format_validators",
    "output_validator",
    "output_validators",
    "include",
    "graders",
];
const GROUP_SETTINGS: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Those that may change a verdict get a warning from every command, and the rest from `verify`.
pub fn find(programs: &Programs<'_>, metadata: &Metadata, draft: &mut Draft) -> Result<()> {
    let package = programs.package;
    draft.warnings.extend(misspelt_folders(package)?);
    draft.warnings.extend(unused_output_validator(programs, metadata)?);
    draft.warnings.extend(misspelt_time_limit(package)?);

    let places = ["data", "submissions", "input_validators"].map(|name| package.join(name));
    let all = files::walk_all(places.into_iter().filter(|place| place.is_dir()))?;
    let misplaced = Some(package.join("submissions.yaml")).filter(|file| file.exists());
    let mut unread: Vec<(String, Vec<&PathBuf>)> = Vec::new();
    for file in all.iter().chain(&misplaced) {
        let Some(why) = why_unread(package, file) else { continue };
        match unread.iter_mut().find(|(known, _)| *known == why) {
            Some((_, others)) => others.push(file),
            None => unread.push((why, vec![file])),
        }
    }
    let remarks = &mut draft.examination.remarks;
    remarks.extend(unread.iter().map(|(why, files)| {
        let others =
            (files.len() > 1).then(|| format!(", like {}", text::count(files.len() - 1, "other file")));
        format!("{} is ignored{}, for {why}", files[0].display(), others.unwrap_or_default())
    }));
    let tools =
        draft.checkers.iter().chain(&draft.interactor).chain(&draft.validators).map(|tool| &tool.program);
    remarks
        .extend(tools.chain(draft.solutions.iter().map(|listed| &listed.program)).filter_map(doubtful_entry));
    Ok(())
}

fn is_near(typed: &str, known: &str) -> bool {
    typed != known && strsim::osa_distance(&typed.to_lowercase(), known) <= 2
}

fn misspelt_folders(package: &Path) -> Result<Vec<String>> {
    let warning = |folder: PathBuf| {
        let name = Some(files::name_of(&folder)).filter(|name| !FOLDERS.contains(&name.as_str()))?;
        let meant = text::nearest(&name, FOLDERS.into_iter().filter(|known| is_near(&name, known)))?;
        Some(format!("{} is ignored; did you mean `{meant}`?", folder.display()))
    };
    Ok(files::entries(package)?.into_iter().filter(|entry| entry.is_dir()).filter_map(warning).collect())
}

fn unused_output_validator(programs: &Programs<'_>, metadata: &Metadata) -> Result<Option<String>> {
    if metadata.format == Version::Modern || metadata.has_custom_validation {
        return Ok(None);
    }
    let shipped = [programs.list("output_validator")?, programs.list("output_validators")?].concat();
    Ok(shipped.first().map(|validator| {
        format!(
            "{} is ignored and tokens are compared, for problem.yaml has neither `validation: custom` nor \
             `problem_format_version: 2025-09`",
            validator.display()
        )
    }))
}

fn misspelt_time_limit(package: &Path) -> Result<Option<String>> {
    let path = package.join("domjudge-problem.ini");
    let settings = if path.exists() { files::read_settings(&path)? } else { String::new() };
    let mut keys = settings.lines().filter_map(|line| Some(line.split_once('=')?.0.trim()));
    let key = keys.find(|key| is_near(key, "timelimit"));
    Ok(key.map(|key| format!("`{key}` in {} is ignored; did you mean `timelimit`?", path.display())))
}

fn why_unread(package: &Path, file: &Path) -> Option<String> {
    let inside = file.strip_prefix(package).ok()?;
    let (is_input, is_source) = (files::has_extension(file, &["in"]), language_code(file).is_some());
    if inside.ancestors().any(is_ignored) {
        return (is_input || is_source).then(|| "the format does not allow its name".into());
    }
    let folders: Vec<_> = [&GROUPS[..], &probes::FOLDERS.map(|(name, ..)| name)].concat();
    let is_settings = files::has_extension(file, &["yaml", "yml"]);
    let parts: Vec<_> = inside.iter().filter_map(|part| part.to_str()).collect();
    Some(match parts[..] {
        ["submissions", "submissions.yaml"] => return None,
        ["submissions", _] | [_] if is_settings => {
            "expectations are read from submissions/submissions.yaml".into()
        }
        ["submissions", _] if is_source => "a submission goes in a folder such as accepted/".into(),
        ["data", _] if is_input => "a test goes in data/sample/ or data/secret/".into(),
        ["data", folder, _, ..] if !folders.contains(&folder) => {
            is_input.then(|| format!("data/{folder} is unknown; {}", text::suggest(folder, &folders)))?
        }
        ["data", .., name] if is_settings && !GROUP_SETTINGS.contains(&name) => {
            let is_of_test = name.ends_with(".yaml")
                && ["in", "interaction", "in.statement"]
                    .iter()
                    .any(|kind| file.with_extension(kind).exists());
            let is_given_to_solution = parts.iter().any(|part| part.ends_with(".files"));
            (!is_of_test && !is_given_to_solution).then(|| {
                "settings are read from testdata.yaml, test_group.yaml, and X.yaml beside X.in".into()
            })?
        }
        _ => return None,
    })
}

/// The formats start the first Python file by name, where none is marked as the main one.
fn doubtful_entry(program: &ProgramSpec) -> Option<String> {
    let sources = program.named_files();
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let is_marked =
        |file: &PathBuf| ["main", "__main__", "run", "build"].contains(&&*stem(file).to_lowercase());
    let mut scripts = sources.iter().filter(|file| language_code(file) == Some("python3"));
    let first = scripts.next().filter(|_| program.entry.is_none() && !sources.iter().any(is_marked))?;
    let text = std::fs::read_to_string(first).ok()?;
    let is_imported =
        |file: &Path| text.lines().any(|line| line.contains("import ") && line.contains(&stem(file)));
    scripts.find(|file| !is_imported(file)).map(|other| {
        format!(
            "{} starts at {}, the first by name, which does not import {}; name the main file __main__.py",
            program.label,
            files::name_of(first),
            files::name_of(other)
        )
    })
}
