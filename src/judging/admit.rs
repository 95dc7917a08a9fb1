//! Saying whether an input is legal.

use std::path::Path;

use super::jury::files_for;
use super::load::Unloaded;
use super::{Bench, Case, Defect, Loader, protocol};
use crate::error::Result;
use crate::problem::{Input, Role, Tool};
use crate::toolchain::Program;
use crate::{files, text};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// However it was saved.
    Lenient,
    /// In the exact layout and within every promise, as test data must be.
    Strict,
}

/// Why an input is not legal.
pub struct Objection {
    pub line: Option<usize>,
    pub cause: String,
}

impl Objection {
    pub fn about(&self, file: &dyn std::fmt::Display) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{file}{line}: {}", self.cause)
    }
}

impl Loader<'_> {
    /// Makes `raw` the case's input, unless its format or a validator objects to it.
    pub fn admit(
        &self,
        bench: &mut Bench,
        case: &mut Case,
        raw: Vec<u8>,
        strictness: Strictness,
    ) -> Result<(), Unloaded> {
        self.parse(case, raw, strictness).map_err(Unloaded::Illegal)?;
        self.consult_validators(bench, case)
    }

    pub fn as_saved(&self, bytes: Vec<u8>) -> Vec<u8> {
        if self.problem.conventions.verbatim_data { bytes } else { text::normalize(bytes) }
    }

    pub(super) fn parse(
        &self,
        case: &mut Case,
        raw: Vec<u8>,
        strictness: Strictness,
    ) -> Result<(), Objection> {
        let format = self.supply.inputs.format();
        let exact = (strictness == Strictness::Strict && format.is_some()).then(|| raw.clone());
        case.input = Input::plain(self.as_saved(raw));
        let Some(format) = format else { return Ok(()) };
        let puzzle = format
            .parse(&case.input.text)
            .map_err(|error| Objection { line: Some(error.line), cause: error.message })?;
        (case.warning, case.input) = (puzzle.broken_promise(), Input::of(puzzle));
        let Some(exact) = exact else { return Ok(()) };
        let broken = case.warning.take().map(|cause| Objection { line: None, cause });
        broken.or_else(|| layout_objection(&exact, &case.input.text)).map_or(Ok(()), Err)
    }

    pub(super) fn consult_validators(&self, bench: &mut Bench, case: &Case) -> Result<(), Unloaded> {
        for validator in &self.supply.validators {
            let (rules, extras) = (protocol::of(validator), &case.extras);
            let shared =
                |arguments: &[String]| if rules.takes_extras() { arguments.to_vec() } else { Vec::new() };
            let own = extras.args_by_validator.iter().find(|(name, _)| validator.program.is_named(name));
            let own = own.map_or_else(|| shared(&extras.validator_args), |(_, arguments)| arguments.clone());
            self.consult(
                bench,
                validator,
                case,
                [own, shared(&extras.solution_args)].concat(),
                &case.input.text,
            )?;
        }
        Ok(())
    }

    /// Asks a validator about one of a case's texts.
    pub(super) fn consult(
        &self,
        bench: &mut Bench,
        validator: &Tool<Program>,
        case: &Case,
        arguments: Vec<String>,
        text: &[u8],
    ) -> Result<(), Unloaded> {
        let (program, rules) = (&validator.program, protocol::of(validator));
        let (mut command, files) = (program.with_arguments(arguments), files_for(program, &case.extras));
        if !files.is_empty() {
            command.folder = Some(bench.folder("work", &files)?.into());
        }
        let finished = bench.run_program(self.problem, &command, text)?;
        match finished.exit_code() {
            Some(code) if code == rules.accepting_status() => Ok(()),
            Some(code) => {
                let said = [&finished.output[..], &finished.errors].concat();
                // checktestdata ends with a quotation of its script.
                let said = if files::has_extension(Path::new(&program.label), &["ctd"]) {
                    said.split(|&byte| byte == b'\n').next().unwrap_or_default()
                } else {
                    &said
                };
                let said = protocol::last_words(said).unwrap_or(format!("exit status {code}"));
                let (label, note) = (&program.label, rules.note(&finished));
                let cause = format!("the validator {label} refuses it: {said}{note}{}", unseen_bytes(text));
                Err(Unloaded::Illegal(Objection { line: None, cause }))
            }
            None => Err(Unloaded::Defect(Defect::of(Role::Validator, program, &finished.fate(), finished))),
        }
    }
}

/// What an editor hides, and a validator seldom names.
fn unseen_bytes(text: &[u8]) -> &'static str {
    match text {
        [0xef, 0xbb, 0xbf, ..] => "; it begins with a BOM",
        _ if text.contains(&b'\r') => "; it has CRLF line ends",
        _ => "",
    }
}

fn layout_objection(actual: &[u8], exact: &[u8]) -> Option<Objection> {
    let same = actual.iter().zip(exact).take_while(|(a, b)| a == b).count();
    let show = |bytes: &[u8]| {
        bytes
            .get(same..=same)
            .map_or("the end of the file".into(), |byte| format!("\"{}\"", text::escape(byte)))
    };
    (actual != exact).then(|| Objection {
        line: Some(text::line_number(actual, same)),
        cause: format!(
            "not in the exact layout: expected {}, found {}; \
                 use single spaces, LF after every line, and no BOM",
            show(exact),
            show(actual)
        ),
    })
}
