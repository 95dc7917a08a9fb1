//! problem.yaml. Keys that do not bear on judging are ignored.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Version, read_yaml, scalar, words};
use crate::error::{Error, Result, refuse};
use crate::files;
use crate::problem::{Margins, Objective, ProblemLimits, TimeLimit};
use crate::process::Limits as ProgramLimits;
use crate::units::Size;

/// A key within two letters of one of these is a typo that would change verdicts.
const JUDGING_KEYS: [&str; 13] = [
    "problem_format_version",
    "validation",
    "validator_flags",
    "limits",
    "constants",
    "time_limit",
    "time_resolution",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "validation_passes",
    "memory",
    "output",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kind: Value,
    validation: Value,
    validator_flags: Value,
    limits: Option<Limits>,
    constants: Option<BTreeMap<String, Value>>,
    grading: Option<Grading>,
    scoring: Option<Grading>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Limits {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multipliers: Multipliers,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    memory: Option<u32>,
    output: Option<u32>,
    validation_time: Option<f64>,
    validation_memory: Option<u32>,
    validation_passes: Option<u32>,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Grading {
    objective: Objective,
}

pub struct Metadata {
    pub format: Version,
    pub passes: u32,
    pub is_scoring: bool,
    pub has_scoring_validator: bool,
    pub objective: Objective,
    pub is_interactive: bool,
    pub has_custom_validation: bool,
    pub validator_flags: Vec<String>,
    pub constants: Constants,
    limits: Limits,
}

/// Each `{{name}}` with its value.
pub struct Constants(pub Vec<(String, String)>);

impl Metadata {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("problem.yaml");
        let file: File = read_yaml(&path, |text| text)?;
        let limits = file.limits.unwrap_or_default();
        for key in file.others.keys().chain(limits.others.keys()) {
            if let Some(meant) =
                JUDGING_KEYS.iter().find(|known| (1..=2).contains(&strsim::osa_distance(key, known)))
            {
                refuse!("{}: unknown key `{key}`; did you mean `{meant}`?", path.display());
            }
        }
        let format = match file.problem_format_version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => Version::Legacy,
            Some("2025-09" | "2025-09-draft" | "2023-07-draft" | "2023-07") => Version::Modern,
            Some(other) => refuse!(
                "{}: the format `{other}` is unknown; legacy and 2025-09 are supported",
                path.display()
            ),
        };
        let traits = [words(&file.kind), words(&file.validation)].concat();
        for word in &traits {
            match word.as_str() {
                "pass-fail" | "interactive" | "default" | "custom" | "scoring" | "score" | "multi-pass" => {}
                "submit-answer" => {
                    refuse!("{}: {word} problems are not supported", path.display())
                }
                _ => refuse!("{}: `{word}` is not a known type of problem or validation", path.display()),
            }
        }
        if folder.join("static_validator").exists() {
            refuse!("{}: problems with a static validator are not supported", path.display());
        }
        let has = |wanted: &str| traits.iter().any(|word| word == wanted);
        if has("score") && !has("scoring") {
            refuse!("{}: `validation: custom score` needs `type: scoring`", path.display());
        }
        let passes = if has("multi-pass") { limits.validation_passes.unwrap_or(2) } else { 1 };
        if has("multi-pass") && passes < 2 {
            refuse!("{}: validation_passes must be at least 2", path.display());
        }
        Ok(Self {
            format,
            passes,
            is_scoring: has("scoring"),
            has_scoring_validator: has("score"),
            objective: file.grading.or(file.scoring).unwrap_or_default().objective,
            is_interactive: has("interactive"),
            has_custom_validation: has("custom") || has("multi-pass"),
            validator_flags: words(&file.validator_flags),
            constants: Constants::new(file.constants.unwrap_or_default()),
            limits,
        })
    }

    pub fn limits(&self, folder: &Path) -> Result<ProblemLimits> {
        let limits = &self.limits;
        let positive = |key: &str, value: f64| match (0.001..=1e6).contains(&value) {
            true => Ok(value),
            false => Err(Error::Usage(format!(
                "{}: {key} must be a positive number",
                folder.join("problem.yaml").display()
            ))),
        };
        let seconds = |key, value| positive(key, value).map(Duration::from_secs_f64);
        let size = |key, value: Option<u32>, default| {
            positive(key, value.unwrap_or(default).into()).map(|mib| Size::mib(mib as u64))
        };
        let stated =
            limits.time_limit.map_or_else(|| domjudge_time_limit(folder), |limit| Ok(Some(limit)))?;
        let (above_accepted, below_too_slow) = match self.format {
            Version::Legacy => {
                (limits.time_multiplier.unwrap_or(5.0), limits.time_safety_margin.unwrap_or(2.0))
            }
            Version::Modern => (
                limits.time_multipliers.ac_to_time_limit.unwrap_or(2.0),
                limits.time_multipliers.time_limit_to_tle.unwrap_or(1.5),
            ),
        };
        let margins = Margins {
            above_accepted: positive("a time multiplier", above_accepted)?,
            below_too_slow: positive("a time multiplier", below_too_slow)?,
            resolution: seconds("time_resolution", limits.time_resolution.unwrap_or(1.0))?,
            are_binding: self.format == Version::Modern,
        };
        Ok(ProblemLimits {
            time: match stated {
                Some(limit) => TimeLimit::Stated(seconds("time_limit", limit)?, margins),
                None => TimeLimit::ToDerive(margins),
            },
            memory: size("memory", limits.memory, 2048)?,
            output: limits.output.map(|mib| size("output", Some(mib), 0)).transpose()?,
            is_patient: false,
            programs: ProgramLimits {
                time: seconds("validation_time", limits.validation_time.unwrap_or(60.0))?,
                memory: size("validation_memory", limits.validation_memory, 2048)?,
                ..ProblemLimits::default().programs
            },
        })
    }
}

fn domjudge_time_limit(folder: &Path) -> Result<Option<f64>> {
    let path = folder.join(".timelimit");
    if !path.exists() {
        return Ok(None);
    }
    match files::read_settings(&path)?.trim().parse() {
        Ok(seconds) => Ok(Some(seconds)),
        Err(_) => refuse!("{}:1: expected a number of seconds, such as 2.5", path.display()),
    }
}

impl Constants {
    fn new(constants: BTreeMap<String, Value>) -> Self {
        let mut pairs = Vec::new();
        for (name, value) in constants {
            let variants = value
                .as_object()
                .cloned()
                .unwrap_or_else(|| [("value".to_owned(), value)].into_iter().collect());
            for (variant, value) in variants {
                pairs.push((format!("{{{{{name}.{variant}}}}}"), scalar(&value)));
                if variant == "value" {
                    pairs.push((format!("{{{{{name}}}}}"), scalar(&value)));
                }
            }
        }
        Self(pairs)
    }

    pub fn fill(&self, text: String) -> String {
        crate::text::substitute(text, &self.0)
    }
}
