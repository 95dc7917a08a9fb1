//! Flags that several commands share.

use crate::config::Config;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum, ValueHint, value_parser};

use crate::error::{Error, Result, refuse};
use crate::formats::saved::Conditions;
use crate::problem::{FileName, Io, LAST_SEED, Objective, Overrides, Pattern, Protocol, parse_tolerance};
use crate::spec::SpecSource;
use crate::toolchain::{ProgramSpec, Tuning};
use crate::units::{Size, exact_duration, parse_duration};
use crate::{files, text};

#[derive(Args, Clone, Default)]
pub struct Global {
    /// Print JSON Lines and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// List every case, and tell each game turn by turn
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// Run this many cases at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// When to use colour; auto honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Colour,
    /// Use this file, not the nearest judge.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(ValueEnum, Clone, Copy, Default, PartialEq, Eq)]
pub enum Colour {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// CPU time for each case, such as 2s or 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Peak resident memory, such as 256MiB
    #[arg(short, long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Standard output [default: 8MiB, or twice the answer]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Input and output")]
pub struct StreamFlags {
    /// What a batch solution's standard input and output are [default: file; pipe for dice and marbles]
    #[arg(long)]
    io: Option<Io>,
    /// The solution reads its input from this file in its working folder
    #[arg(long, value_name = "NAME", value_parser = |name: &str| FileName::try_from(name.to_owned()))]
    input_file: Option<FileName>,
    /// The solution writes its output to this file in its working folder
    #[arg(long, value_name = "NAME", value_parser = |name: &str| FileName::try_from(name.to_owned()))]
    output_file: Option<FileName>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The problem's programs")]
pub struct ProgramFlags {
    /// Describes the input, to generate, validate and shrink it: 'n; a[n]; 1 <= n, a <= 100'
    #[arg(short, long, value_name = "FILE|TEXT", value_hint = ValueHint::FilePath)]
    pub spec: Option<String>,
    /// Generate only inputs that also meet this, such as 'n <= 8' (repeatable)
    #[arg(long = "where", value_name = "CONSTRAINT", allow_hyphen_values = true)]
    narrowing: Vec<String>,
    /// Prints an input; gets the seed in place of {seed}, or last
    #[arg(short, long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub generator: Option<String>,
    /// Prints the right answer to an input
    #[arg(short, long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    pub reference: Option<String>,
    /// Says whether an input is legal
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    validator: Option<String>,
    /// Grades an output, where many answers are right
    #[arg(short, long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    checker: Option<String>,
    /// Talks with the solution. Its command may name {input}, {seed}, and {solution} to start it
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::FilePath)]
    interactor: Option<String>,
    /// How these programs are called [default: testlib]
    #[arg(long)]
    protocol: Option<Protocol>,
    /// Accept numbers within this absolute or relative error
    #[arg(short = 'e', long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Compare tokens without regard to ASCII case
    #[arg(long)]
    ignore_case: bool,
    /// CPU time for each run of these programs [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    program_time_limit: Option<Duration>,
    /// Under --protocol plain, a line that rejects though the status is 0 [default: ^Error:]
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern, allow_hyphen_values = true)]
    reject: Option<Pattern>,
    /// The most passes of a multi-pass problem
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    passes: Option<u32>,
    /// Build this source together with the solution
    #[arg(long, value_name = "FILE")]
    grader: Option<PathBuf>,
    #[command(flatten)]
    scores: ScoreFlags,
    #[command(flatten)]
    streams: StreamFlags,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Scores")]
pub struct ScoreFlags {
    /// Finds a case's score in what the checker or interactor printed, or else in the solution's standard error
    #[arg(long, value_name = "REGEX", value_parser = parse_pattern, allow_hyphen_values = true)]
    score: Option<Pattern>,
    /// Which scores are better [default: max]
    #[arg(long)]
    objective: Option<Objective>,
}

fn parse_pattern(text: &str) -> Result<Pattern, String> {
    text.to_owned().try_into()
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Confine a solution that someone else wrote, and its compiler
    #[arg(long)]
    pub sandbox: bool,
    /// Do not confine it, though judge.toml says to
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    /// Let the sandbox read this too (repeatable)
    #[arg(long, value_name = "PATH", requires = "sandbox")]
    allow_read: Vec<PathBuf>,
    /// Build C and C++ with AddressSanitizer and UBSan
    #[arg(long)]
    sanitize: bool,
    /// Build with -DLOCAL, warnings and sanitizers, and show standard error for every case
    #[arg(short, long)]
    debug: bool,
    /// Add this to the solution's build command (repeatable)
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    build_flag: Vec<String>,
    /// Build and run the solution as this language, such as pypy
    #[arg(short, long, value_name = "NAME")]
    pub language: Option<String>,
    /// Keep each worker and its solution on one core: faster turns, but the solution sees one CPU
    #[arg(long)]
    pub pin: bool,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportFlags {
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

/// All that the commands that judge have in common.
#[derive(Args, Clone, Default)]
pub struct JudgingFlags {
    #[command(flatten)]
    pub limits: LimitFlags,
    #[command(flatten)]
    pub programs: ProgramFlags,
    #[command(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl ProgramFlags {
    pub fn overrides(&self) -> Overrides {
        let spec = |text: &Option<String>| text.as_deref().map(program);
        Overrides {
            spec: self.spec.as_ref().map(|spec| SpecSource::of(spec, Path::new(""))),
            narrowing: self.narrowing.clone(),
            generator: spec(&self.generator),
            reference: spec(&self.reference),
            validator: spec(&self.validator),
            checker: spec(&self.checker),
            interactor: spec(&self.interactor),
            protocol: self.protocol,
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            program_time: self.program_time_limit,
            io: self.streams.io,
            input_file: self.streams.input_file.clone(),
            output_file: self.streams.output_file.clone(),
            passes: self.passes,
            reject: self.reject.clone(),
            score: self.scores.score.clone(),
            objective: self.scores.objective,
            grader: self.grader.clone(),
            ..Overrides::default()
        }
    }
}

impl RunFlags {
    pub fn conditions(&self, config: &Config) -> Result<Conditions> {
        let absolute = |path: &PathBuf| {
            path.metadata()
                .map_err(|cause| Error::file("allow reading", path, &cause))
                .and_then(|_| files::absolute(path))
        };
        let is_confined = self.sandbox || (config.confinement.is_default && !self.no_sandbox);
        let readable = self.allow_read.iter().chain(&config.confinement.readable);
        let sandbox = is_confined.then(|| readable.map(absolute).collect()).transpose()?;
        if let Some(name) = self.language.as_ref().filter(|name| config.languages.named(name).is_none()) {
            let known: Vec<_> = config.languages.iter().map(|(name, _)| name).collect();
            refuse!("there is no language `{name}`; {}", text::suggest(name, &known));
        }
        let tuning = Tuning {
            sanitize: self.sanitize,
            debug: self.debug,
            build_flags: self.build_flag.clone(),
            language: self.language.clone(),
        };
        Ok(Conditions { tuning, sandbox, pin: self.pin })
    }
}

impl JudgingFlags {
    pub fn overrides(&self) -> Overrides {
        let LimitFlags { time_limit, memory_limit, output_limit } = self.limits;
        Overrides {
            time: time_limit,
            memory: memory_limit,
            output: output_limit,
            ..self.programs.overrides()
        }
    }

    /// The flags that bear on a verdict, to print in a command that repeats it.
    pub fn words(&self, global: &Global) -> Vec<OsString> {
        let (limits, programs) = (&self.limits, &self.programs);
        let valued = [
            ("--time-limit", limits.time_limit.map(exact_duration)),
            ("--memory-limit", limits.memory_limit.map(Size::exactly)),
            ("--output-limit", limits.output_limit.map(Size::exactly)),
            ("--language", self.run.language.clone()),
            ("--spec", programs.spec.clone()),
            ("--generator", programs.generator.clone()),
            ("--reference", programs.reference.clone()),
            ("--validator", programs.validator.clone()),
            ("--checker", programs.checker.clone()),
            ("--interactor", programs.interactor.clone()),
            ("--protocol", programs.protocol.and_then(spelling)),
            ("--reject", programs.reject.clone().map(Into::into)),
            ("--passes", programs.passes.map(|passes| passes.to_string())),
            ("--score", programs.scores.score.clone().map(Into::into)),
            ("--objective", programs.scores.objective.and_then(spelling)),
            ("--io", programs.streams.io.and_then(spelling)),
            ("--input-file", programs.streams.input_file.clone().map(|name| name.0)),
            ("--output-file", programs.streams.output_file.clone().map(|name| name.0)),
            ("--tolerance", programs.tolerance.map(|tolerance| format!("{tolerance:e}"))),
            ("--program-time-limit", programs.program_time_limit.map(exact_duration)),
        ];
        let readable = self.run.allow_read.iter().map(|readable| ("--allow-read", Some(readable)));
        let paths = readable
            .chain([("--grader", programs.grader.as_ref()), ("--config", global.config.as_ref())])
            .map(|(flag, path)| text::flag(flag, path));
        let narrowing = programs.narrowing.iter().map(|constraint| ("--where", Some(constraint.clone())));
        let mut words: Vec<OsString> = valued
            .into_iter()
            .chain(narrowing)
            .chain(self.run.build_flag.iter().map(|flag| ("--build-flag", Some(flag.clone()))))
            .map(|(flag, value)| text::flag(flag, value))
            .chain(paths)
            .flatten()
            .collect();
        let switches = [
            ("--sandbox", self.run.sandbox),
            ("--sanitize", self.run.sanitize),
            ("--debug", self.run.debug),
            ("--no-sandbox", self.run.no_sandbox),
            ("--ignore-case", programs.ignore_case),
            ("--pin", self.run.pin),
        ];
        words.extend(switches.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into()));
        words
    }
}

fn spelling(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

/// A program named at the prompt.
pub fn program(text: impl AsRef<OsStr>) -> ProgramSpec {
    ProgramSpec::at_prompt(text.as_ref())
}

pub fn parse_seed(text: &str) -> Result<u64, String> {
    text.parse()
        .ok()
        .filter(|seed| *seed <= LAST_SEED)
        .ok_or_else(|| format!("a seed is a whole number from 0 to {LAST_SEED}"))
}

/// Below 2^31, to suit any generator.
pub fn fresh_seed() -> u64 {
    u64::from(rand::random::<u32>() >> 1)
}
