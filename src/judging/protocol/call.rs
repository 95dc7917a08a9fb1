//! One call of a checker or interactor, under any protocol.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Ruling, Said, last_words, of, parse_score};
use crate::error::Result;
use crate::judging::{Attempt, Bench, Case};
use crate::problem::{Claim, Pattern, Problem, Protocol, Role, Tool};
use crate::process::{Command, Finished};
use crate::toolchain::{PLACEHOLDERS, Program};
use crate::verdict::{Fault, Reason};
use crate::{files, text};

const PRINTED_RULING_WARNING: &str = "a checker or interactor printed a rejection, but its exit status accepts, and only that counts; \
     exit with 1 to reject (43 for Kattis), or give --protocol plain with a --reject that matches the line";

pub struct Call<'a> {
    problem: &'a Problem,
    tool: &'a Tool<Program>,
    part: Part<'a>,
    pub command: Command,
    pub stdin: &'a [u8],
    /// What stands for each placeholder that it is given.
    paths: BTreeMap<&'static str, PathBuf>,
}

#[derive(Clone, Copy)]
enum Part<'a> {
    /// Of this output.
    Checker(&'a [u8]),
    Interactor,
    /// It starts the solution by this path.
    Host(&'a Path),
}

/// A program's ruling with its explanation.
pub struct Response {
    pub ruling: Ruling,
    role: Role,
    message: String,
    feedback: String,
    remarks: Vec<u8>,
    /// The message, should the rejection prove to be an accident.
    as_accident: Option<String>,
    claim: Result<Option<Claim>, String>,
    next_input: Option<Vec<u8>>,
    /// It accepts, and yet has printed what reads as a rejection.
    is_contradictory: bool,
    /// The program, to begin a sentence.
    subject: String,
}

impl<'a> Call<'a> {
    pub fn to_checker(
        problem: &'a Problem,
        bench: &mut Bench,
        tool: &'a Tool<Program>,
        case: &'a Case,
        output: &'a [u8],
    ) -> Result<Self> {
        Self::new(problem, bench, tool, case, Part::Checker(output))
    }

    pub fn to_interactor(
        problem: &'a Problem,
        bench: &mut Bench,
        tool: &'a Tool<Program>,
        case: &'a Case,
    ) -> Result<Self> {
        Self::new(problem, bench, tool, case, Part::Interactor)
    }

    pub fn to_host(
        problem: &'a Problem,
        bench: &mut Bench,
        tool: &'a Tool<Program>,
        case: &'a Case,
        proxy: &'a Path,
    ) -> Result<Self> {
        Self::new(problem, bench, tool, case, Part::Host(proxy))
    }

    fn new(
        problem: &'a Problem,
        bench: &mut Bench,
        tool: &'a Tool<Program>,
        case: &'a Case,
        part: Part<'a>,
    ) -> Result<Self> {
        let (convention, program) = (of(tool), &tool.program);
        let named: Vec<_> = PLACEHOLDERS.into_iter().filter(|name| program.names(name)).collect();
        let has_answer = matches!(part, Part::Checker(_)) || case.answer.is_some();
        let added = if named.is_empty() { convention.arguments(has_answer) } else { &[] };
        let mut paths = BTreeMap::new();
        for &name in named.iter().chain(added) {
            let path = match (name, part) {
                ("input", _) => bench.file(name, &case.input.text)?,
                ("answer", _) => bench.file(name, case.answer())?,
                ("output", Part::Checker(output)) => bench.file(name, output)?,
                ("output", _) => bench.vacant_path(name)?,
                ("feedback", _) if case.is_later_pass => bench.scratch_path(name)?.join(""),
                ("feedback", _) => bench.folder(name, &[])?.join(""),
                ("solution", Part::Host(proxy)) => proxy.into(),
                _ => case.die_seed().to_string().into(),
            };
            paths.insert(name, path);
        }
        let mut command =
            program.filled(&paths.iter().map(|(name, path)| (*name, vec![path.into()])).collect());
        command.args.extend(added.iter().map(|name| paths[name].clone().into()));
        command.args.extend(
            case.extras
                .checker_args
                .iter()
                .filter(|_| convention.takes_extras() && named.is_empty())
                .map(Into::into),
        );
        if let Some(shipped) = &program.shipped {
            command.folder = Some(bench.folder("shipped", &[shipped])?.into());
        }
        let stdin = match part {
            Part::Checker(output) if convention.pipes_output() => output,
            Part::Host(_) => &case.input.text,
            _ => &[],
        };
        Ok(Self { problem, tool, part, command, stdin, paths })
    }

    /// What an interactor left in the file that it was given.
    pub fn written(&self) -> Result<Vec<u8>> {
        let file = self.paths.get("output").filter(|file| file.exists());
        file.map_or(Ok(Vec::new()), |file| files::read(file, files::DATA_LIMIT))
    }

    fn said<'s>(&'s self, finished: &'s Finished) -> Said<'s> {
        let printed = if matches!(self.part, Part::Interactor) { &[][..] } else { &finished.output };
        Said {
            problem: self.problem,
            finished,
            printed,
            feedback_folder: self.paths.get("feedback").map(PathBuf::as_path),
        }
    }

    pub fn takes_answer(&self) -> bool {
        self.paths.contains_key("answer")
    }

    pub fn accepts(&self, finished: &Finished) -> bool {
        of(self.tool).ruling(&self.said(finished)) == Ruling::Accepts
    }

    pub fn response(&self, finished: Finished) -> Result<Response> {
        let role = if matches!(self.part, Part::Checker(_)) { Role::Checker } else { Role::Interactor };
        let (convention, said) = (of(self.tool), self.said(&finished));
        let printed = said.printed;
        let (mut ruling, feedback, words) =
            (convention.ruling(&said), convention.feedback(&said), convention.words(&said));
        let subject = format!("the {role} {}", self.tool.program.label);
        let death = |words: Option<String>| {
            let words = words.map(|words| format!(": {words}")).unwrap_or_default();
            format!("{subject} {}{}{words}", finished.fate(), convention.note(&finished))
        };
        let as_accident = (ruling == Ruling::Rejects && convention.may_be_accident(&finished))
            .then(|| death(words.clone().or_else(|| last_words(&finished.output))));
        let mut message = match (ruling, words) {
            (Ruling::Rejects, Some(words)) => format!("the {role} says: {words}"),
            (Ruling::Rejects, None) if let Some(words) = last_words(printed) => {
                format!("the {role} says: {words}")
            }
            (Ruling::Rejects, None) => format!("the {role} rejects it, and does not say why"),
            (_, words) => death(words),
        };
        let (own_claim, next_pass) = (convention.claim(&said), convention.next_pass(&said));
        let misdeed = next_pass
            .as_ref()
            .map(|_| "asked for another pass")
            .or((own_claim != Ok(None)).then_some("gave a score"));
        if let (Ruling::Rejects, Some(misdeed)) = (ruling, misdeed) {
            (ruling, message) =
                (Ruling::GivesUp, format!("{subject} rejected the output, and yet {misdeed}"));
        }
        let next_input = next_pass.as_deref().map(|file| files::read(file, files::DATA_LIMIT)).transpose()?;
        next_pass.into_iter().for_each(|file| drop(std::fs::remove_file(file)));
        let claim = match &self.problem.scoring.pattern {
            Some(pattern) => find_score(pattern, &[printed, feedback.as_bytes(), &finished.errors]),
            None => own_claim,
        };
        let is_contradictory = ruling == Ruling::Accepts
            && self.problem.reject.is_none()
            && reads_as_rejection(printed, &finished.errors);
        let remarks = [printed, feedback.as_bytes(), &finished.errors].concat();
        Ok(Response {
            ruling,
            role,
            message,
            feedback,
            remarks,
            as_accident,
            claim,
            next_input,
            is_contradictory,
            subject,
        })
    }
}

fn reads_as_rejection(printed: &[u8], errors: &[u8]) -> bool {
    let begins = |line: &[u8], words: &[&str]| {
        let first = line.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(first))
    };
    let mut lines = [printed, errors].into_iter().flat_map(|text| text.split(|&byte| byte == b'\n'));
    begins(printed, &["wa", "no"])
        || lines.any(|line| line.starts_with(b"Error:") || begins(line, &["wrong", "incorrect"]))
}

/// The first group of the last match. An error is the rest of a sentence about who printed the texts.
pub fn find_score(pattern: &Pattern, texts: &[&[u8]]) -> Result<Option<Claim>, String> {
    const SEARCHED: usize = 256 << 10;
    for text in texts.iter().rev() {
        let text = String::from_utf8_lossy(&text[text.len().saturating_sub(SEARCHED)..]);
        if let Some(found) = pattern.0.captures_iter(&text).last() {
            let (number, rest) =
                found.get(1).map_or(("", ""), |number| (number.as_str(), &text[number.end()..]));
            if let [b'.' | b',' | b'e' | b'E', b'0'..=b'9', ..] | [b'0'..=b'9', ..] = rest.as_bytes() {
                let whole = format!("{number}{}", rest.split_whitespace().next().unwrap_or_default());
                return Err(format!(
                    "gave the score \"{}\", of which '{}' takes only {number}",
                    text::clip(whole.as_bytes(), 60),
                    pattern.0
                ));
            }
            return parse_score(number.as_bytes()).map(|points| Some(Claim::Points(points)));
        }
    }
    let last = texts.iter().rev().find_map(|text| last_words(text));
    let instead = last.map_or("it printed nothing".into(), |line| format!("its last line is \"{line}\""));
    Err(format!("gave no score: nothing matches '{}', and {instead}", pattern.0))
}

impl Response {
    /// An interactor that has not listened has had nothing to reject.
    pub fn before_any_dialogue(mut self, protocol: Protocol) -> Self {
        if protocol == Protocol::Plain && self.ruling == Ruling::Accepts {
            let advice = "if it starts the solution itself, write {solution} where it takes that command";
            (self.ruling, self.message) = (
                Ruling::Crashes,
                format!("{} accepted without reading anything from the solution; {advice}", self.subject),
            );
        }
        if let Some(message) = self.as_accident.take() {
            (self.ruling, self.message) = (Ruling::Crashes, format!("before it read anything, {message}"));
        }
        self
    }

    pub fn without_a_start(mut self, finished: &Finished) -> Self {
        let words = last_words(&self.remarks).map(|words| format!(": {words}")).unwrap_or_default();
        self.message = format!("{} {}, and never started the solution{words}", self.subject, finished.fate());
        Self { ruling: Ruling::Crashes, ..self }
    }

    /// Files the response as evidence, and gives its words as a fault.
    pub(in crate::judging) fn record(self, attempt: &mut Attempt, reason: Reason) -> Option<Fault> {
        attempt.outcome.warning =
            self.is_contradictory.then_some(PRINTED_RULING_WARNING).or(attempt.outcome.warning);
        let evidence = &mut attempt.outcome.evidence;
        evidence.feedback += &self.feedback;
        (evidence.remarks, evidence.remarks_by) = (self.remarks, Some(self.role));
        // Of an interactor and a checker, the one that gives a score counts.
        if self.claim.as_ref().is_ok_and(Option::is_some) || !attempt.appraisal.has_claim() {
            attempt.appraisal = crate::judging::passes::Appraisal {
                claim: self.claim,
                by: Some((self.role, self.subject)),
                next_input: self.next_input,
            };
        }
        Some(Fault::new(reason, self.message))
    }
}
