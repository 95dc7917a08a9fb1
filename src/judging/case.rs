//! Turning a test into a case: reading or generating the input, checking it, finding the answer.

use std::path::Path;

use super::protocol::{self, is_legal_code};
use super::{Bench, Defect, Jury};
use crate::error::{Error, Result, refuse};
use crate::problem::games::{self, Family, Puzzle, Task};
use crate::problem::{DEFAULT_DIE_SEED, Extras, Source, Test};
use crate::verdict::{Fault, Reason};
use crate::{digest, files, text};

#[derive(Default)]
pub struct Case {
    pub name: String,
    /// The seed of its input or of its die.
    pub seed: Option<u64>,
    pub family: Option<&'static str>,
    pub die_seed: u64,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub puzzle: Option<Box<dyn Puzzle>>,
    pub extras: Extras,
    /// Set if the problem's own programs failed to make it.
    pub defect: Option<Defect>,
    pub warning: Option<String>,
}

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

impl Case {
    pub fn answer(&self) -> &[u8] {
        self.answer.as_deref().unwrap_or_default()
    }

    /// The size of the input, in the game's terms if there is a game.
    pub fn measure(&self) -> String {
        match &self.puzzle {
            Some(puzzle) => puzzle.measure(),
            None => text::count(text::tokens(&self.input).count(), "token"),
        }
    }
}

impl Jury {
    /// An illegal input file is an error. An illegal generated one is the case's defect.
    pub fn load(&self, bench: &mut Bench, test: &Test, strictness: Strictness) -> Result<Case> {
        let mut case = self.begin(test);
        let (origin, input, answer) = match &test.source {
            Source::Generated { seed, family, sha256 } => {
                return self.generate(bench, case, *seed, *family, sha256.as_deref());
            }
            Source::Embedded { path, input, answer } => {
                (Path::new("problems").join(path), input.to_vec(), answer.map(<[u8]>::to_vec))
            }
            Source::Given { path, input } => (path.clone(), input.to_vec(), None),
            Source::Files { input, answer } => {
                let answer =
                    answer.as_deref().map(|path| files::read(path, files::DATA_LIMIT)).transpose()?;
                (input.clone(), self.read_input(input)?, answer)
            }
        };
        if self.trusts_test_data && self.problem.game.is_none() {
            case.input = self.as_saved(input);
        } else if let Some(objection) = self.admit(bench, &mut case, input, strictness)? {
            refuse!("{}", objection.about(&origin.display()));
        }
        case.warning = case.warning.map(|warning| format!("{}: {warning}", origin.display()));
        match (answer.map(|answer| self.as_saved(answer)), self.problem.game) {
            (Some(answer), None) => case.answer = Some(answer),
            (stated, _) => {
                self.solve(bench, &mut case)?;
                let differs = |stated: &Vec<u8>| {
                    self.problem.rules.comparison.first_difference(case.answer(), stated).is_some()
                };
                if strictness == Strictness::Strict
                    && case.answer.is_some()
                    && stated.as_ref().is_some_and(differs)
                {
                    refuse!("{}: the answer file beside it is not what the rules give", origin.display());
                }
            }
        }
        Ok(case)
    }

    pub fn read_input(&self, path: &Path) -> Result<Vec<u8>> {
        files::read(path, if self.problem.game.is_some() { games::INPUT_LIMIT } else { files::DATA_LIMIT })
    }

    /// A case like another but for its input, if that input is legal and can be answered.
    pub fn variation(&self, bench: &mut Bench, like: &Case, input: Vec<u8>) -> Result<Option<Case>> {
        let mut case = Case {
            name: like.name.clone(),
            seed: like.seed,
            die_seed: like.die_seed,
            extras: like.extras.clone(),
            ..Case::default()
        };
        if self.admit(bench, &mut case, input, Strictness::Lenient)?.is_some() {
            return Ok(None);
        }
        self.solve(bench, &mut case)?;
        Ok(case.defect.is_none().then_some(case))
    }

    fn begin(&self, test: &Test) -> Case {
        let die_seed = test.die_seed.unwrap_or(DEFAULT_DIE_SEED);
        let seed = self.problem.has_referee().then_some(die_seed);
        Case { name: test.name.clone(), seed, die_seed, extras: test.extras.clone(), ..Case::default() }
    }

    fn generate(
        &self,
        bench: &mut Bench,
        case: Case,
        seed: u64,
        family: Option<&'static Family>,
        pin: Option<&str>,
    ) -> Result<Case> {
        let mut case = Case { seed: Some(seed), die_seed: seed, ..case };
        if let Some(game) = self.problem.game.filter(|_| self.generator.is_none() || family.is_some()) {
            let family = family.unwrap_or_else(|| game.family_of(seed));
            let puzzle = family.generate(seed);
            (case.family, case.input, case.puzzle) = (Some(family.name), puzzle.text(), Some(puzzle));
        } else {
            match self.run_generator(bench, seed)? {
                Err(defect) => case.defect = Some(defect),
                Ok(input) => {
                    if let Some(objection) = self.admit(bench, &mut case, input, Strictness::Lenient)? {
                        let message = format!(
                            "for seed {seed} the generator printed an illegal {}",
                            objection.about(&"input")
                        );
                        case.defect = Some(Defect {
                            fault: Fault::new(Reason::Generator, message),
                            remarks: Vec::new(),
                        });
                    }
                }
            }
        }
        if let Some(pin) = pin.filter(|pin| *pin != digest::sha256(&case.input)) {
            let (problem, name, actual) = (&self.problem.name, &case.name, digest::sha256(&case.input));
            return Err(Error::Judge(format!(
                "{problem}: the test {name} is pinned to {pin}, but its generator now gives {actual}"
            )));
        }
        self.solve(bench, &mut case)?;
        Ok(case)
    }

    /// What the problem's generator program prints for a seed.
    pub fn run_generator(&self, bench: &mut Bench, seed: u64) -> Result<Result<Vec<u8>, Defect>> {
        let Some(generator) = &self.generator else {
            refuse!("{} has no generator; give one with --generator", self.problem.name)
        };
        let finished = self.run_program(bench, &generator.with_seed(seed), b"")?;
        Ok(match finished.exit_code() {
            Some(0) => Ok(finished.output),
            _ => Err(Defect::of(
                Reason::Generator,
                generator,
                &format!("{} on seed {seed}", finished.fate()),
                finished,
            )),
        })
    }

    /// A package's data is passed on byte for byte. Other files may come from any editor.
    fn as_saved(&self, bytes: Vec<u8>) -> Vec<u8> {
        if self.problem.rules.package.is_some() { bytes } else { text::normalize(bytes) }
    }

    /// Makes `raw` the case's input, unless the game or a validator objects to it.
    pub fn admit(
        &self,
        bench: &mut Bench,
        case: &mut Case,
        raw: Vec<u8>,
        strictness: Strictness,
    ) -> Result<Option<Objection>> {
        let exact = (strictness == Strictness::Strict && self.problem.game.is_some()).then(|| raw.clone());
        case.input = self.as_saved(raw);
        if let Some(game) = self.problem.game {
            let puzzle = match game.parse(&case.input) {
                Ok(puzzle) => puzzle,
                Err(error) => return Ok(Some(Objection { line: Some(error.line), cause: error.message })),
            };
            (case.input, case.warning, case.puzzle) = (puzzle.text(), puzzle.broken_promise(), Some(puzzle));
            if let Some(exact) = exact {
                let broken = case.warning.take().map(|cause| Objection { line: None, cause });
                if let Some(objection) = broken.or_else(|| layout_objection(&exact, &case.input)) {
                    return Ok(Some(objection));
                }
            }
        }
        self.consult_validators(bench, case)
    }

    fn consult_validators(&self, bench: &mut Bench, case: &mut Case) -> Result<Option<Objection>> {
        for validator in &self.validators {
            let path = Path::new(&validator.label);
            let names = [files::name_of(path), files::name_of(&path.with_extension("")), String::new()];
            let own = names.iter().find_map(|name| case.extras.validator_args.get(name));
            let mut command =
                validator.with_arguments(own.into_iter().flatten().chain(&case.extras.solution_args));
            if let Some(files) = &case.extras.files {
                command.folder = Some(bench.folder("work", Some(files))?);
            }
            let finished = self.run_program(bench, &command, &case.input)?;
            match finished.exit_code() {
                Some(code) if is_legal_code(self.problem.rules.protocol, code) => {}
                Some(code) => {
                    let said = protocol::last_words(&[&finished.output[..], &finished.errors].concat());
                    let hint = protocol::mix_up(self.problem.rules.protocol, code);
                    let said = said.unwrap_or(format!("exit status {code}"));
                    let cause = format!("the validator {} refuses it: {said}{hint}", validator.label);
                    return Ok(Some(Objection { line: None, cause }));
                }
                None => {
                    case.defect = Some(Defect::of(Reason::Validator, validator, &finished.fate(), finished));
                    break;
                }
            }
        }
        Ok(None)
    }

    fn solve(&self, bench: &mut Bench, case: &mut Case) -> Result<()> {
        if case.defect.is_some() || self.problem.has_referee() {
            return Ok(());
        }
        if let Some(reference) = &self.reference {
            let finished = self.run_program(bench, &reference.command, &case.input)?;
            match finished.exit_code() {
                Some(0) => case.answer = Some(finished.output),
                _ => case.defect = Some(Defect::of(Reason::Reference, reference, &finished.fate(), finished)),
            }
        } else if let Some(Task::Answer(answer)) =
            case.puzzle.as_ref().map(|puzzle| puzzle.task(case.die_seed))
        {
            case.answer = Some(answer);
        }
        Ok(())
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
