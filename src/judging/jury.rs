//! A problem with its own programs built.

use super::Bench;
use crate::error::{Result, refuse};
use crate::problem::{Extras, Problem};
use crate::process::{Command, Finished};
use crate::toolchain::{Options, Program, ProgramSpec, Toolchain, Unavailable};
use crate::verdict::{Fault, Reason};

#[derive(Clone)]
pub struct Jury {
    pub problem: Problem,
    pub(super) checkers: Vec<Program>,
    pub(super) interactor: Option<Program>,
    pub(super) generator: Option<Program>,
    pub(super) reference: Option<Program>,
    pub(super) validators: Vec<Program>,
    /// The problem's own tests have been validated, and need not be for each solution.
    pub(super) trusts_test_data: bool,
}

/// Which of a problem's programs a command will use. The others are not built.
#[derive(Clone, Copy)]
pub struct Needs {
    pub judges: bool,
    pub generator: bool,
    pub reference: bool,
    pub validators: bool,
}

impl Needs {
    pub const ALL: Self = Self { judges: true, generator: true, reference: true, validators: true };
}

/// A failure before the solution could run, with the words of the program that failed.
#[derive(Clone)]
pub struct Defect {
    pub fault: Fault,
    pub remarks: Vec<u8>,
}

pub enum Unfit {
    NotInstalled(String),
    Broken(Defect),
}

impl Defect {
    pub(super) fn of(role: Reason, program: &Program, deed: &str, finished: Finished) -> Self {
        Self {
            fault: Fault::new(role, format!("the {role} {} {deed}", program.label)),
            remarks: finished.errors,
        }
    }
}

impl Jury {
    /// A validator in a language that is not installed is left out, and added to `problem.skipped`.
    pub fn assemble(
        mut problem: Problem,
        toolchain: &Toolchain,
        needs: Needs,
    ) -> Result<Result<Self, Unfit>> {
        let options = Options {
            memory: problem.rules.program_limits.memory,
            sanitize: false,
            runs_elsewhere: false,
            sandbox: None,
        };
        let mut unfit = None;
        let mut build = |role: Reason, specs: &[ProgramSpec], is_needed: bool| -> Result<Vec<Program>> {
            let mut programs = Vec::new();
            for spec in specs.iter().filter(|_| is_needed) {
                match toolchain.prepare(spec, &options)? {
                    Ok(program) => programs.push(program),
                    Err(Unavailable::NotInstalled(why)) if role == Reason::Validator => {
                        problem.skipped.push(format!("{}: {why}", spec.label))
                    }
                    Err(Unavailable::NotInstalled(why)) => drop(
                        unfit.get_or_insert(Unfit::NotInstalled(format!("the {role} {}: {why}", spec.label))),
                    ),
                    Err(Unavailable::DoesNotCompile(remarks)) => {
                        let fault = Fault::new(role, format!("the {role} {} does not compile", spec.label));
                        unfit.get_or_insert(Unfit::Broken(Defect { fault, remarks }));
                    }
                }
            }
            Ok(programs)
        };
        let checkers = build(Reason::Checker, &problem.rules.checkers, needs.judges)?;
        let interactor = build(Reason::Interactor, problem.rules.interactor.as_slice(), needs.judges)?.pop();
        let generator = build(Reason::Generator, problem.generator.as_slice(), needs.generator)?.pop();
        let reference = build(
            Reason::Reference,
            problem.reference.as_slice(),
            needs.reference && problem.rules.interactor.is_none(),
        )?
        .pop();
        let validators = build(Reason::Validator, &problem.validators, needs.validators)?;
        Ok(unfit.map_or(
            Ok(Self {
                problem,
                checkers,
                interactor,
                generator,
                reference,
                validators,
                trusts_test_data: false,
            }),
            Err,
        ))
    }

    pub fn trust_test_data(&mut self) {
        self.trusts_test_data = true;
    }

    /// Whether an input that nobody wrote can be known to be legal.
    pub fn can_validate(&self) -> bool {
        self.problem.game.is_some() || !self.validators.is_empty()
    }

    pub(super) fn run_program(&self, bench: &mut Bench, command: &Command, input: &[u8]) -> Result<Finished> {
        bench.for_programs()?.run(command, self.problem.rules.program_limits, input)
    }

    /// A package's solution runs in a folder that holds the case's files and nothing else.
    pub(super) fn solution_command(
        &self,
        bench: &mut Bench,
        solution: &Program,
        extras: &Extras,
    ) -> Result<Command> {
        let mut command = solution.with_arguments(&extras.solution_args);
        if solution.sandbox.is_some() && extras.files.is_some() {
            refuse!("tests with a .files folder cannot be run with --sandbox");
        }
        if self.problem.rules.package.is_some() && solution.sandbox.is_none() {
            command.folder = Some(bench.folder("work", extras.files.as_deref())?);
        }
        Ok(command)
    }
}
