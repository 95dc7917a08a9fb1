//! The CI gate: the test data is legal, and every listed solution gets what is expected of it.

use super::audit::{self, Audit};
use super::failure::{FailureWriter, advise, source_file};
use super::preflight::{check_answers, no_tests};
use super::trial::{self, CaseResult, Kept, Trial};
use super::{Journal, Named, Repeat, Runner, TestChoice, promises, timing};
use crate::error::{Result, refuse};
use crate::events::{Job, RunInfo, SolutionReport, Stopped};
use crate::judging::{Defect, JudgedCase, Jury, NotBuilt, Strictness};
use crate::problem::{Expectation, Listed, Problem, Skip, SkipCause};
use crate::toolchain::Program;
use crate::verdict::Verdict;

pub struct VerifyOptions {
    /// How many generated cases follow the tests.
    pub seeds: u64,
    /// A missing language is an error.
    pub no_skip: bool,
}

struct Verifier<'a, 'j> {
    runner: &'a Runner,
    journal: &'a mut Journal<'j>,
    options: &'a VerifyOptions,
    /// Whether anything was run that could have failed.
    has_judged: bool,
}

pub fn verify(
    runner: &Runner,
    journal: &mut Journal<'_>,
    problems: Vec<Named>,
    options: &VerifyOptions,
) -> Result<Stopped> {
    journal.begin(&RunInfo {
        sandbox: runner.conditions.sandbox.is_some(),
        keep_going: true,
        ..RunInfo::new(Job::Verify)
    });
    let mut verifier = Verifier { runner, journal, options, has_judged: false };
    for named in &problems {
        verifier.problem(named)?;
    }
    if !verifier.has_judged {
        match problems.iter().any(|named| !named.problem.solutions.is_empty()) {
            true => refuse!(
                "nothing was verified: every solution needs a language that is not installed (see `judge doctor`)"
            ),
            false => refuse!(
                "nothing was verified: no solution is listed; add `solutions` to the problem in judge.toml"
            ),
        }
    }
    Ok(Stopped::Done)
}

impl Verifier<'_, '_> {
    fn problem(&mut self, named: &Named) -> Result<()> {
        let problem = &named.problem;
        if problem.tests.is_empty() && !(problem.can_stress() && self.options.seeds > 0) {
            return Err(no_tests(problem));
        }
        check_answers(problem, &problem.tests)?;
        self.journal.phase(&format!("{}: building its programs", problem.name), None);
        let mut jury = match Jury::assemble(problem, &self.runner.toolchain, |_| true) {
            Ok(jury) => jury,
            Err(NotBuilt::NotInstalled(skip)) => return self.skip_problem(problem, &skip),
            Err(NotBuilt::Broken(defect)) => return self.blame_problem(named, JudgedCase::unbuilt(defect)),
            Err(NotBuilt::Error(error)) => return Err(error),
        };
        for skip in problem.skips.iter().chain(&jury.left_out) {
            self.permit(problem, skip)?;
            self.journal.skip(&problem.name, skip);
        }
        self.warn_of_setup(&jury);
        if let Some(failed) = self.check_data(&jury)? {
            return self.blame_problem(named, failed);
        }
        jury.problem.conventions.trusted_data = true;

        self.journal.phase(
            &format!("{}: building the solutions", problem.name),
            Some(problem.solutions.len() as u64),
        );
        let build = |_: &mut _, listed: &Listed| match self.runner.build_solution(problem, &listed.program) {
            Err(NotBuilt::Error(error)) => Err(error),
            built => Ok(built),
        };
        let programs = self.runner.pool.map(&problem.solutions, build, || self.journal.step())?;
        timing::settle(self.runner, self.journal, &mut jury)?;
        for (listed, program) in problem.solutions.iter().zip(programs) {
            match program {
                Ok(program) => self.solution(named, &jury, listed, Ok(program))?,
                Err(NotBuilt::Broken(defect)) => self.solution(named, &jury, listed, Err(defect))?,
                Err(NotBuilt::NotInstalled(skip)) => {
                    self.permit(problem, &skip)?;
                    self.journal.solution(&unjudged(problem, listed, skip.why));
                }
                Err(NotBuilt::Error(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn warn_of_setup(&mut self, Jury { problem, warnings, .. }: &Jury) {
        warnings.iter().for_each(|warning| self.journal.warn(warning));
        if problem.solutions.is_empty() {
            self.journal.warn(format!("{} lists no solution, so only its data was checked", problem.name));
        } else if self.options.seeds > 0 && problem.supply.inputs.can_generate() && !problem.can_stress() {
            self.journal.warn(format!(
                "{} has a generator, but no reference or checker for its inputs, so no seed was run",
                problem.name
            ));
        }
    }

    /// Illegal data is an error. Gives the first test on which one of the problem's programs failed.
    fn check_data(&mut self, jury: &Jury) -> Result<Option<JudgedCase>> {
        let problem = &jury.problem;
        self.journal
            .phase(&format!("{}: checking the test data", problem.name), Some(problem.tests.len() as u64));
        let load = |bench: &mut _, test: &_| {
            Ok(jury
                .loader()
                .load(bench, test, Strictness::Strict)?
                .err()
                .map(|failed| JudgedCase::unloaded(*failed)))
        };
        Ok(self.runner.pool.map(&problem.tests, load, || self.journal.step())?.into_iter().flatten().next())
    }

    fn solution(
        &mut self,
        named: &Named,
        jury: &Jury,
        listed: &Listed,
        program: Result<Program, Defect>,
    ) -> Result<()> {
        let (problem, label) = (&jury.problem, &listed.program.label);
        self.has_judged = true;
        self.journal.phase(&format!("{}: {label}", problem.name), None);
        let mut audit = match &program {
            Ok(program) => {
                program.warnings.iter().for_each(|warning| self.journal.warn(warning));
                let (trial, seeds) = (Trial::new(jury, program, &self.runner.pool), self.options.seeds);
                match &listed.expectation {
                    Expectation::Declared { verdict, reason } => audit::declared(
                        &trial,
                        self.journal,
                        seeds,
                        (*verdict, *reason),
                        !listed.promises.is_empty(),
                    )?,
                    Expectation::Required { requirements, .. } => {
                        audit::required(&trial, self.journal, seeds, requirements)?
                    }
                }
            }
            Err(defect) => self.audit_unbuilt(problem, listed, defect.clone()),
        };
        if let (Ok(program), Some(kept)) = (&program, &mut audit.kept) {
            advise(jury, program, &self.runner.pool, &mut kept.judged);
        }
        if program.is_ok() && audit.complaint.is_none() {
            audit.complaint = promises::first_broken(listed, &audit.whole, self.journal);
        }
        let reason = audit.decisive.as_ref().and_then(|case| case.reason);
        self.journal.solution(&SolutionReport {
            verdict: Some(Verdict::of(reason)),
            reason,
            met: Some(audit.complaint.is_none()),
            case: audit.decisive.map(|case| case.case),
            cases: audit.cases,
            standing: audit.whole.standing,
            slowest_cpu_ms: audit.slowest_cpu_ms,
            ..unjudged(problem, listed, audit.complaint.unwrap_or_default())
        });
        if let Some(Kept { judged, choice }) = audit.kept.map(|kept| *kept) {
            let repeat = Repeat::Test { argument: named.argument.as_deref(), solution: &listed.program };
            FailureWriter { runner: self.runner, problem, repeat }.write(
                self.journal,
                Some(jury),
                &judged.into(),
                &choice,
            );
        }
        Ok(())
    }

    fn audit_unbuilt(&mut self, problem: &Problem, listed: &Listed, defect: Defect) -> Audit {
        let judged = JudgedCase::unbuilt(defect);
        let report = trial::report(problem, &listed.program.label, &judged);
        let mut audit = Audit::default();
        audit.note(self.journal, &report);
        let choice = TestChoice { seed: problem.tests.is_empty().then_some(1), ..TestChoice::default() };
        let kept = Some(Box::new(Kept { judged, choice }));
        let result = CaseResult::of(report, kept);
        match &listed.expectation {
            Expectation::Declared { verdict, reason } => audit.weigh_failure(result, *verdict, *reason),
            Expectation::Required { name, .. } => audit.blame(result, name),
        }
        audit
    }

    /// A judge error that no solution had a part in.
    fn blame_problem(&mut self, Named { problem, argument }: &Named, failed: JudgedCase) -> Result<()> {
        self.has_judged = true;
        self.journal.case(&trial::report(problem, "", &failed));
        let writer = FailureWriter {
            runner: self.runner,
            problem,
            repeat: Repeat::Verify { argument: argument.as_deref() },
        };
        writer.write(self.journal, None, &failed.into(), &TestChoice::default());
        Ok(())
    }

    /// One of its programs cannot run, so nothing of it can be checked.
    fn skip_problem(&mut self, problem: &Problem, skip: &Skip) -> Result<()> {
        self.permit(problem, skip)?;
        if problem.solutions.is_empty() {
            self.journal.skip(&problem.name, skip);
        }
        for listed in &problem.solutions {
            self.journal.solution(&unjudged(problem, listed, skip.to_string()));
        }
        Ok(())
    }

    fn permit(&self, problem: &Problem, skip: &Skip) -> Result<()> {
        if skip.cause == SkipCause::NotInstalled && self.options.no_skip {
            refuse!("{}: {skip}", problem.name);
        }
        Ok(())
    }
}

fn unjudged(problem: &Problem, listed: &Listed, message: String) -> SolutionReport {
    SolutionReport {
        problem: problem.name.clone(),
        solution: listed.program.label.clone(),
        file: source_file(&listed.program),
        expected: listed.expectation.to_string(),
        expected_reason: match listed.expectation {
            Expectation::Declared { reason, .. } => reason,
            Expectation::Required { .. } => None,
        },
        verdict: None,
        reason: None,
        met: None,
        case: None,
        cases: 0,
        slowest_cpu_ms: 0.0,
        message,
        standing: Default::default(),
    }
}
