//! Kattis problem packages, in the legacy and 2025-09 formats.

mod data;
mod metadata;
mod programs;
mod submissions;

use std::path::Path;
use std::time::Duration;

use metadata::Metadata;
use programs::Programs;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use submissions::{Bound, Grade, Requirement};

use super::{Comparison, Problem, Protocol};
use crate::error::{Error, Result, refuse};
use crate::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[serde(rename = "legacy")]
    Legacy,
    #[serde(rename = "2025-09")]
    Modern,
}

/// How a package's time limit follows from its submissions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Timing {
    /// The limit is given, and need not be worked out.
    pub is_stated: bool,
    /// The limit is the user's, so the package's margins do not bind it.
    pub is_overridden: bool,
    /// The limit is at least this many times the slowest run that must not time out.
    pub above_accepted: f64,
    /// A submission that must time out takes at least this many times the limit.
    pub below_too_slow: f64,
    pub resolution: Duration,
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = slowest.as_secs_f64() * self.above_accepted / self.resolution.as_secs_f64();
        self.resolution * (steps.ceil() as u32).max(1)
    }
}

pub fn is_package(folder: &Path) -> bool {
    folder.join("problem.yaml").is_file()
}

pub fn load(folder: &Path) -> Result<Problem> {
    let metadata = Metadata::read(folder)?;
    let programs = Programs { package: folder, constants: &metadata.constants };
    let mut problem =
        Problem::blank(files::name_of(&files::absolute(folder)?.canonicalize().unwrap_or_default()));
    metadata.set_limits(folder, &mut problem)?;
    problem.rules.protocol = Protocol::Kattis;
    problem.rules.package = Some(metadata.format);
    problem.statement = statement(folder);

    let mut output_validators = programs.output_validators(&metadata)?;
    let compares_itself = output_validators.is_empty();
    if compares_itself && (metadata.is_interactive || metadata.has_custom_validation) {
        refuse!("{}: problem.yaml asks for an output validator, and the package has none", problem.name);
    }
    if metadata.is_interactive {
        if output_validators.len() > 1 {
            refuse!("{}: an interactive problem needs exactly one output validator", problem.name);
        }
        problem.rules.interactor = output_validators.pop();
    }
    problem.rules.checkers = output_validators;
    if compares_itself {
        let described = |cause| {
            Error::Usage(format!("{}: validator_flags: {cause}", folder.join("problem.yaml").display()))
        };
        problem.rules.comparison = default_comparison(&metadata.validator_flags).map_err(described)?;
    }
    problem.extras.checker_args.clone_from(&metadata.validator_flags);
    problem.tests = data::tests(folder, &metadata, compares_itself)?;
    problem.tests_folder = Some(folder.join("data"));
    problem.validators = programs.input_validators(&mut problem.skipped)?;
    problem.solutions = submissions::load(&programs, metadata.format, &mut problem.skipped)?;
    Ok(problem)
}

/// The default output validator with these arguments.
fn default_comparison(arguments: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut tolerance = || {
            super::parse_tolerance(arguments.next().map_or("", String::as_str))
                .map_err(|cause| format!("{flag}: {cause}"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.exact_spaces = true,
            "float_absolute_tolerance" => comparison.absolute_tolerance = Some(tolerance()?),
            "float_relative_tolerance" => comparison.relative_tolerance = Some(tolerance()?),
            "float_tolerance" => comparison = comparison.with_tolerance(tolerance()?),
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        }
    }
    Ok(comparison)
}

fn statement(folder: &Path) -> Option<std::path::PathBuf> {
    let found = ["statement", "problem_statement"]
        .iter()
        .flat_map(|name| files::entries(&folder.join(name)).unwrap_or_default());
    let is_text = |path: &std::path::PathBuf| {
        files::name_of(path).starts_with("problem.") && matches!(files::extension_of(path), "md" | "tex")
    };
    found.filter(is_text).min_by_key(|path| !files::name_of(path).contains(".en."))
}

/// Reads a YAML file, which may be missing or hold only comments.
fn read_yaml<T: DeserializeOwned + Default>(path: &Path, prepare: impl Fn(String) -> String) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    let text = prepare(files::read_settings(path)?);
    let parsed: Result<Option<T>, _> = serde_saphyr::from_str(&text);
    parsed
        .map(Option::unwrap_or_default)
        .map_err(|cause| Error::Usage(format!("{}: {cause}", path.display())))
}

/// A YAML value that may be one scalar or a list of them.
fn words(value: &serde_json::Value) -> Vec<String> {
    match value {
        serde_json::Value::Null => Vec::new(),
        serde_json::Value::Array(items) => items.iter().map(scalar).collect(),
        other => scalar(other).split_whitespace().map(str::to_owned).collect(),
    }
}

fn scalar(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
