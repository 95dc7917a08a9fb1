//! What is asked, and what is right: one description for built-in games, folders of tests,
//! configured problems and Kattis packages.

mod comparison;
pub mod edits;
mod expectation;
pub mod folder;
pub mod games;
pub mod kattis;
pub mod text_edits;
mod transcript;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use comparison::{Comparison, Difference, parse_tolerance};
pub use expectation::{Expectation, Listed};
use games::{Family, Game};
use serde::{Deserialize, Serialize};
pub use transcript::{Speaker, Transcript};

use crate::error::Result;
use crate::process::Limits;
use crate::toolchain::ProgramSpec;
use crate::units::Size;

/// So that every JSON reader keeps a seed whole.
pub const LAST_SEED: u64 = (1 << 53) - 1;
pub const DEFAULT_DIE_SEED: u64 = 1;

const DEFAULT_OUTPUT_LIMIT: Size = Size::mib(8);

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    pub game: Option<&'static Game>,
    pub statement: Option<PathBuf>,
    pub tests: Vec<Test>,
    /// Where the tests were looked for, if they are files.
    pub tests_folder: Option<PathBuf>,
    pub rules: Rules,
    /// For inputs that are not among its tests.
    pub extras: Extras,
    pub generator: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub validators: Vec<ProgramSpec>,
    pub solutions: Vec<Listed>,
    /// Set if it is a Kattis package.
    pub timing: Option<kattis::Timing>,
    /// Parts of it that cannot be checked, each with the reason.
    pub skipped: Vec<String>,
}

/// All that decides a verdict, given a case and a solution.
#[derive(Clone)]
pub struct Rules {
    pub time: Duration,
    pub memory: Size,
    /// If not set, it follows the size of the answer.
    pub output: Option<Size>,
    /// For the problem's own programs.
    pub program_limits: Limits,
    pub checkers: Vec<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub protocol: Protocol,
    pub comparison: Comparison,
    /// Set if a Kattis format adds its own rules.
    pub package: Option<kattis::Format>,
}

/// How checkers, interactors and validators are called, and what their exit codes mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Testlib,
    Kattis,
}

#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub source: Source,
    pub die_seed: Option<u64>,
    pub extras: Extras,
}

#[derive(Clone)]
pub enum Source {
    Files {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    Embedded {
        path: &'static Path,
        input: &'static [u8],
        answer: Option<&'static [u8]>,
    },
    /// A file that has been read already.
    Given {
        path: PathBuf,
        input: Arc<[u8]>,
    },
    /// By the problem's generator; `sha256` pins the input.
    Generated {
        seed: u64,
        family: Option<&'static Family>,
        sha256: Option<String>,
    },
}

/// What a package may set for one test.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By validator name; the empty name stands for all.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub comparison: Option<Comparison>,
    /// A folder whose files are put in the solution's working folder.
    pub files: Option<PathBuf>,
}

/// Settings that judge.toml or flags lay over a problem.
#[derive(Clone, Default)]
pub struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    pub program_time: Option<Duration>,
    pub generator: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub protocol: Option<Protocol>,
    pub tolerance: Option<f64>,
}

impl Problem {
    /// A problem with no tests or programs, and the default limits.
    pub fn blank(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            game: None,
            statement: None,
            tests: Vec::new(),
            tests_folder: None,
            rules: Rules::default(),
            extras: Extras::default(),
            generator: None,
            reference: None,
            validators: Vec::new(),
            solutions: Vec::new(),
            timing: None,
            skipped: Vec::new(),
        }
    }

    pub fn built_in(game: &'static Game) -> Result<Self> {
        let rules = Rules { time: game.time_limit, memory: game.memory_limit, ..Rules::default() };
        Ok(Self { game: Some(game), tests: game.tests()?, rules, ..Self::blank(game.name) })
    }

    pub fn apply(&mut self, overrides: &Overrides) {
        let Overrides {
            time,
            memory,
            output,
            program_time,
            generator,
            reference,
            validator,
            checker,
            interactor,
            protocol,
            tolerance,
        } = overrides.clone();
        let rules = &mut self.rules;
        rules.time = time.unwrap_or(rules.time);
        rules.memory = memory.unwrap_or(rules.memory);
        rules.output = output.or(rules.output);
        rules.program_limits.time = program_time.unwrap_or(rules.program_limits.time);
        rules.interactor = interactor.or(rules.interactor.take());
        rules.protocol = protocol.unwrap_or(rules.protocol);
        self.generator = generator.or(self.generator.take());
        self.reference = reference.or(self.reference.take());
        if let Some(checker) = checker {
            rules.checkers = vec![checker];
        }
        if let Some(validator) = validator {
            self.validators = vec![validator];
        }
        if let (Some(_), Some(timing)) = (time, &mut self.timing) {
            *timing = kattis::Timing { is_stated: true, is_overridden: true, ..*timing };
        }
        if let Some(tolerance) = tolerance {
            let of_tests = self.tests.iter_mut().filter_map(|test| test.extras.comparison.as_mut());
            of_tests
                .chain([&mut rules.comparison])
                .for_each(|comparison| *comparison = comparison.with_tolerance(tolerance));
        }
    }

    /// A test that is not among the problem's own.
    pub fn extra_test(&self, name: impl Into<String>, source: Source, die_seed: Option<u64>) -> Test {
        Test { name: name.into(), source, die_seed, extras: self.extras.clone() }
    }

    pub fn test_of_seed(&self, seed: u64, family: Option<&'static Family>) -> Test {
        self.extra_test(format!("seed-{seed}"), Source::Generated { seed, family, sha256: None }, None)
    }

    /// Whether the judge itself is the interactor.
    pub fn has_referee(&self) -> bool {
        self.rules.interactor.is_none() && self.game.is_some_and(|game| game.controls.is_some())
    }

    pub fn is_interactive(&self) -> bool {
        self.rules.interactor.is_some() || self.has_referee()
    }

    pub fn kind(&self) -> &'static str {
        if self.is_interactive() { "interactive" } else { "batch" }
    }

    pub fn can_generate(&self) -> bool {
        self.game.is_some() || self.generator.is_some()
    }

    /// Whether generated inputs can be judged. A checker alone may do, with an empty answer.
    pub fn can_stress(&self) -> bool {
        self.can_generate() && (self.can_answer() || !self.rules.checkers.is_empty())
    }

    /// Whether an input can be judged without an answer file.
    pub fn can_answer(&self) -> bool {
        self.game.is_some() || self.reference.is_some() || self.is_interactive()
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: Size::mib(256),
            output: None,
            program_limits: Limits {
                time: Duration::from_secs(10),
                memory: Size::mib(2048),
                output: Size::mib(256),
            },
            checkers: Vec::new(),
            interactor: None,
            protocol: Protocol::Testlib,
            comparison: Comparison::default(),
            package: None,
        }
    }
}

impl Rules {
    /// The solution's limits on a case with this answer.
    pub fn limits(&self, answer: &[u8]) -> Limits {
        let output = self.output.unwrap_or(DEFAULT_OUTPUT_LIMIT.max(Size(2 * answer.len() as u64)));
        Limits { time: self.time, memory: self.memory, output }
    }
}

impl Test {
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        Self { name: name.into(), source, die_seed: None, extras: Extras::default() }
    }
}
