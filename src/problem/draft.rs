//! A problem as its files state it, and the settings that are laid over it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{
    Comparison, Conventions, Description, Examination, Extras, Format, Listed, Objective, Pattern,
    ProblemLimits, Protocol, Scoring, Skip, StatedGroup, Statement, Test, TestFolder, TimeLimit, Tool,
};
use crate::process::Streams;
use crate::toolchain::{Included, ProgramSpec};
use crate::units::Size;

/// What a format has read. Its parts may contradict each other.
pub struct Draft {
    pub name: String,
    pub origin: Origin,
    pub statement: Option<Statement>,
    pub tests: Vec<Test>,
    pub test_folder: Option<TestFolder>,
    pub limits: ProblemLimits,
    pub format: Option<Format>,
    pub rules: OwnRules,
    pub comparison: Comparison,
    pub streams: Streams,
    pub validators: Vec<Tool<ProgramSpec>>,
    pub checkers: Vec<Tool<ProgramSpec>>,
    pub interactor: Option<Tool<ProgramSpec>>,
    /// That of a program that is added without one.
    pub protocol: Protocol,
    pub passes: u32,
    pub reject: Option<Pattern>,
    pub scoring: Scoring,
    pub conventions: Conventions,
    pub extras: Extras,
    pub solutions: Vec<Listed>,
    pub skips: Vec<Skip>,
    pub warnings: Vec<String>,
    pub examination: Examination,
    pub included: Included,
    /// The programs that its tests name.
    pub makers: Vec<(String, ProgramSpec)>,
    /// From judge.toml. Each overrides those before it.
    pub layers: Vec<Overrides>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Folder,
    BuiltIn(&'static str),
    /// With the version of its format.
    Package(&'static str),
}

/// What the input format knows of right and wrong.
#[derive(Clone, Copy)]
pub enum OwnRules {
    Nothing,
    Answers,
    Referee { controls: &'static str },
}

/// Settings that judge.toml or flags lay over a problem.
#[derive(Clone, Default)]
pub struct Overrides {
    pub stated: Stated,
    pub time: Option<Duration>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub program_time: Option<Duration>,
    pub spec: Option<Arc<dyn Description>>,
    /// Constraints on what a spec generates.
    pub narrowing: Vec<String>,
    pub generator: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub protocol: Option<Protocol>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    /// Whether or not an interactor is at hand.
    pub is_interactive: bool,
    pub io: Option<Io>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub passes: Option<u32>,
    pub reject: Option<Pattern>,
    pub score: Option<Pattern>,
    pub objective: Option<Objective>,
    pub grader: Option<PathBuf>,
    pub groups: Vec<StatedGroup>,
}

/// What a batch solution's standard input and output are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Io {
    Pipe,
    File,
}

/// The name of a file in a solution's working folder.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        match matches!(name.as_str(), "" | "." | "..") || name.contains(['/', '\0']) || name.len() > 255 {
            true => Err("write the plain name that the solution opens, such as input.txt"),
            false => Ok(Self(name)),
        }
    }
}

/// Where the user wrote a setting.
#[derive(Clone, Copy, Default)]
pub enum Stated {
    #[default]
    AsFlag,
    AsKey,
}

impl Stated {
    pub(super) fn spell(self, setting: &str) -> String {
        match self {
            Self::AsFlag => format!("--{setting}"),
            Self::AsKey => format!("`{setting}` in judge.toml"),
        }
    }
}

impl Draft {
    /// With no tests or programs, and the default limits.
    pub fn blank(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            origin: Origin::Folder,
            statement: None,
            tests: Vec::new(),
            test_folder: None,
            limits: ProblemLimits::default(),
            format: None,
            rules: OwnRules::Nothing,
            comparison: Comparison::default(),
            streams: Streams::FILES,
            validators: Vec::new(),
            checkers: Vec::new(),
            interactor: None,
            protocol: Protocol::Testlib,
            passes: 1,
            reject: None,
            scoring: Scoring::default(),
            conventions: Conventions::default(),
            extras: Extras::default(),
            solutions: Vec::new(),
            skips: Vec::new(),
            warnings: Vec::new(),
            examination: Examination::default(),
            included: Included::default(),
            makers: Vec::new(),
            layers: Vec::new(),
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.rules, OwnRules::Referee { .. })
            || self.interactor.is_some()
            || self.layers.iter().any(|layer| layer.interactor.is_some())
    }

    /// With every layer applied. Limits cannot contradict anything.
    pub fn final_limits(&self) -> ProblemLimits {
        self.layers.iter().fold(self.limits, |mut limits, layer| {
            limits.time = layer.time.map_or(limits.time, TimeLimit::Fixed);
            limits.memory = layer.memory.unwrap_or(limits.memory);
            limits.output = layer.output.or(limits.output);
            limits.is_patient |= layer.program_time.is_some();
            limits.programs.time = layer.program_time.unwrap_or(limits.programs.time);
            limits
        })
    }
}
