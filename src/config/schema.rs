//! The keys of judge.toml, and errors that point into the file.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::error::{Error, Result};
use crate::problem::{FileName, Io, Objective, Pattern, Protocol, ScoreRule, parse_tolerance};
use crate::toolchain::Language;
use crate::units::{Size, parse_duration};
use crate::verdict::{Reason, Verdict};
use crate::{files, text};

const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    format: Option<u32>,
    pub defaults: Defaults,
    pub problems: BTreeMap<Spanned<String>, Entry>,
    pub languages: BTreeMap<Spanned<String>, Language>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Defaults {
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<Size>>,
    pub output_limit: Option<Parsed<Size>>,
    pub program_time_limit: Option<Parsed<Duration>>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub interactive: bool,
    pub include: Vec<Spanned<PathBuf>>,
    pub sandbox: Option<bool>,
    pub allow_read: Vec<Spanned<PathBuf>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Entry {
    pub builtin: Option<Spanned<String>>,
    pub package: Option<Spanned<PathBuf>>,
    pub statement: Option<Spanned<PathBuf>>,
    pub tests: Option<Spanned<PathBuf>>,
    pub time_limit: Option<Parsed<Duration>>,
    pub memory_limit: Option<Parsed<Size>>,
    pub output_limit: Option<Parsed<Size>>,
    pub program_time_limit: Option<Parsed<Duration>>,
    pub spec: Option<String>,
    pub generator: Option<String>,
    pub reference: Option<String>,
    pub validator: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub protocol: Option<Protocol>,
    pub tolerance: Option<Parsed<f64>>,
    pub ignore_case: bool,
    pub io: Option<Io>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub passes: Option<NonZeroU32>,
    pub reject: Option<Pattern>,
    pub score: Option<Pattern>,
    pub objective: Option<Objective>,
    pub grader: Option<Spanned<PathBuf>>,
    pub groups: Vec<Spanned<Group>>,
    pub solutions: Vec<Spanned<Solution>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Group {
    pub name: String,
    pub tests: Option<OneOrMore<String>>,
    pub points: f64,
    pub scoring: Option<ScoreRule>,
    #[serde(default)]
    pub depends_on: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected one value, or a list of them")]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::More(more) => more,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { program = \"sol.cpp\" }")]
pub struct Solution {
    pub program: String,
    pub expect: Option<Verdict>,
    pub reason: Option<Reason>,
    /// A number, or the two ends of a range.
    pub score: Option<OneOrMore<f64>>,
}

/// A value written as on the command line, and refused in the same words.
#[derive(Clone, Copy)]
pub struct Parsed<T>(pub T);

fn parsed<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Parsed<T>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Parsed).map_err(serde::de::Error::custom)
}

impl<'de> Deserialize<'de> for Parsed<Duration> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, parse_duration)
    }
}

impl<'de> Deserialize<'de> for Parsed<Size> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, str::parse)
    }
}

impl<'de> Deserialize<'de> for Parsed<f64> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer, parse_tolerance)
    }
}

/// The text of a judge.toml, kept to quote in errors.
pub struct Document {
    pub path: PathBuf,
    pub text: String,
}

impl Document {
    pub fn parse(&self) -> Result<File> {
        #[derive(Deserialize)]
        struct Versioned {
            format: Spanned<u32>,
        }
        let file = toml::from_str::<File>(&self.text);
        // A later format may have keys that this one lacks, so the number explains more than they do.
        if !file.as_ref().is_ok_and(|file| file.format.is_none_or(|format| format == FORMAT))
            && let Ok(Versioned { format }) = toml::from_str(&self.text)
            && *format.get_ref() != FORMAT
        {
            return Err(self.error(
                format.span(),
                format!("this judge reads format {FORMAT}, not {format}; upgrade it"),
            ));
        }
        file.map_err(|cause| {
            let span = cause.span().unwrap_or_default();
            let hint = look_alike(self.line_at(span.start).1).unwrap_or_default();
            self.error(span, with_suggestion(cause.message()) + hint)
        })
    }

    /// The number and text of the line that holds an offset.
    fn line_at(&self, offset: usize) -> (usize, &str) {
        let number = text::line_number(self.text.as_bytes(), offset);
        (number, self.text.lines().nth(number - 1).unwrap_or_default())
    }

    pub fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let (line, content) = self.line_at(span.start);
        let quoted = text::clip(content.trim().as_bytes(), 200);
        Error::Usage(format!("{}:{line}: {message}\n    {quoted}", self.path.display()))
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        Ok(Self { text: files::read_settings(&path)?, path })
    }

    pub fn existing(&self, stated: &Spanned<PathBuf>) -> Result<PathBuf> {
        let written = stated.get_ref();
        let in_home = written.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| self.folder().join(written));
        let missing = || {
            self.error(
                stated.span(),
                format!("{} does not exist; paths are relative to this file", path.display()),
            )
        };
        if files::or_current(&path).exists() { Ok(path) } else { Err(missing()) }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }
}

/// Text pasted from a page may hold characters that only look like TOML's.
fn look_alike(line: &str) -> Option<&'static str> {
    line.chars().find_map(|character| match character {
        '\u{a0}' => Some("; the line has a no-break space, so type its spaces again"),
        '“' | '”' => Some("; the line has curly quotes, so type them again as \""),
        _ => None,
    })
}

/// Turns serde's list of every known name into the one that was likely meant.
fn with_suggestion(message: &str) -> String {
    let kind = [("unknown field", "key"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let names: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match (kind, &names[..]) {
        (Some((_, kind)), [typed, known @ ..]) => {
            format!("unknown {kind} `{typed}`; {}", text::suggest(typed, known))
        }
        _ => message.trim_end().to_owned(),
    }
}
