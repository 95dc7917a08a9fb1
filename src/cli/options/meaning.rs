//! The shared flags as settings, and as words again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{Global, JudgingFlags, LimitFlags, ProgramFlags, RunFlags, program};
use crate::config::Config;
use crate::error::{Error, Result, refuse};
use crate::formats::saved::Conditions;
use crate::problem::Overrides;
use crate::spec::SpecSource;
use crate::toolchain::Tuning;
use crate::units::{Size, exact_duration};
use crate::{files, text};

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
