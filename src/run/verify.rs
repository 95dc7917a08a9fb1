//! The CI gate: the test data is legal, and every listed solution gets what is expected of it.

use super::audit::{self, Audit};
use super::dossier::{Dossier, source_file};
use super::preflight::{check_answers, no_tests};
use super::trial::{self, Exhibit, Judged, Trial};
use super::{Journal, Named, Setting, timing};
use crate::error::{Result, refuse};
use crate::events::{Job, RunInfo, SolutionReport, Stopped};
use crate::judging::{Defect, Jury, Needs, Outcome, Strictness, Unfit};
use crate::problem::{Expectation, Listed, Problem};
use crate::toolchain::{Program, ProgramSpec};
use crate::verdict::Verdict;

pub struct VerifyOptions {
    /// How many generated cases follow the tests.
    pub seeds: u64,
    /// A missing language is an error.
    pub no_skip: bool,
}

struct Verifier<'a, 'j> {
    setting: &'a Setting,
    journal: &'a mut Journal<'j>,
    options: &'a VerifyOptions,
    /// Whether anything was run that could have failed.
    has_judged: bool,
}

pub fn verify(
    setting: &Setting,
    journal: &mut Journal<'_>,
    problems: Vec<Named>,
    options: &VerifyOptions,
) -> Result<Stopped> {
    journal.begin(&RunInfo {
        sandbox: setting.sandbox.is_some(),
        keep_going: true,
        ..RunInfo::new(Job::Verify)
    });
    let mut verifier = Verifier { setting, journal, options, has_judged: false };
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
        self.journal.stage(&format!("{}: building its programs", problem.name), None);
        let mut jury = match Jury::assemble(problem.clone(), &self.setting.toolchain, Needs::ALL)? {
            Ok(jury) => jury,
            Err(Unfit::NotInstalled(why)) => {
                return problem
                    .solutions
                    .iter()
                    .try_for_each(|listed| self.skip_solution(problem, listed, &why));
            }
            Err(Unfit::Broken(defect)) => {
                self.blame_problem(named, Exhibit::of_build(defect));
                return Ok(());
            }
        };
        for (index, skipped) in jury.problem.skipped.iter().enumerate() {
            // Those that the problem came with are parts that no toolchain would help.
            self.skip(format!("{}: {skipped}", problem.name), index >= problem.skipped.len())?;
        }
        if let Some(exhibit) = self.check_data(&jury)? {
            self.blame_problem(named, exhibit);
            return Ok(());
        }
        jury.trust_test_data();

        self.journal.stage(
            &format!("{}: building the solutions", problem.name),
            Some(problem.solutions.len() as u64),
        );
        let build = |_: &mut _, listed: &Listed| self.setting.build_solution(problem, &listed.program);
        let programs = self.setting.pool.map(&problem.solutions, build, || self.journal.step())?;
        timing::settle(self.setting, self.journal, &mut jury)?;
        if problem.solutions.is_empty() {
            self.journal.warn(format!("{} lists no solution, so only its data was checked", problem.name));
        }
        for (listed, program) in problem.solutions.iter().zip(programs) {
            match program {
                Ok(program) => self.solution(named, &jury, listed, Ok(program))?,
                Err(Unfit::Broken(defect)) => self.solution(named, &jury, listed, Err(defect))?,
                Err(Unfit::NotInstalled(why)) => self.skip_solution(problem, listed, &why)?,
            }
        }
        Ok(())
    }

    /// Illegal data is an error. Gives the first test on which one of the problem's programs failed.
    fn check_data(&mut self, jury: &Jury) -> Result<Option<Exhibit>> {
        let problem = &jury.problem;
        self.journal
            .stage(&format!("{}: checking the test data", problem.name), Some(problem.tests.len() as u64));
        let load = |bench: &mut _, test: &_| {
            let case = jury.load(bench, test, Strictness::Strict)?;
            Ok(case.defect.clone().map(|defect| Exhibit { case, outcome: Outcome::of_defect(defect) }))
        };
        Ok(self.setting.pool.map(&problem.tests, load, || self.journal.step())?.into_iter().flatten().next())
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
        self.journal.stage(&format!("{}: {label}", problem.name), None);
        let audit = match (program, &listed.expectation) {
            (Ok(program), Expectation::Declared { verdict, reason }) => audit::declared(
                &Trial::new(jury, &program, &self.setting.pool),
                self.journal,
                self.options.seeds,
                *verdict,
                *reason,
            )?,
            (Ok(program), Expectation::Package { requirements, .. }) => audit::of_package(
                &Trial::new(jury, &program, &self.setting.pool),
                self.journal,
                requirements,
            )?,
            (Err(defect), expectation) => {
                let exhibit = Exhibit::of_build(defect);
                let report = trial::report(problem, label, &exhibit.case, &exhibit.outcome);
                let mut audit = Audit::default();
                audit.note(self.journal, &report);
                let judged = Judged {
                    report,
                    warnings: Vec::new(),
                    feedback: String::new(),
                    exhibit: Some(Box::new(exhibit)),
                };
                match expectation {
                    Expectation::Declared { verdict, reason } => {
                        audit.weigh_failure(judged, *verdict, *reason)
                    }
                    Expectation::Package { name, .. } => audit.blame(judged, name),
                }
                audit
            }
        };
        let reason = audit.decisive.as_ref().and_then(|case| case.reason);
        self.journal.solution(&SolutionReport {
            verdict: Some(Verdict::of(reason)),
            reason,
            met: Some(audit.complaint.is_none()),
            case: audit.decisive.map(|case| case.case),
            cases: audit.cases,
            slowest_cpu_ms: audit.slowest_cpu_ms,
            ..unjudged(problem, listed, audit.complaint.unwrap_or_default())
        });
        if let Some(exhibit) = audit.exhibit {
            let dossier = Dossier {
                setting: self.setting,
                problem,
                argument: named.argument.as_deref(),
                solution: &listed.program,
                replayed: None,
            };
            dossier.file(self.journal, Some(jury), (*exhibit).into());
        }
        Ok(())
    }

    /// A judge error that no solution had a part in.
    fn blame_problem(&mut self, named: &Named, exhibit: Exhibit) {
        let problem = &named.problem;
        let solution =
            problem.solutions.first().map_or_else(ProgramSpec::default, |listed| listed.program.clone());
        self.has_judged = true;
        self.journal.case(&trial::report(problem, &solution.label, &exhibit.case, &exhibit.outcome));
        let dossier = Dossier {
            setting: self.setting,
            problem,
            argument: named.argument.as_deref(),
            solution: &solution,
            replayed: None,
        };
        dossier.file(self.journal, None, exhibit.into());
    }

    fn skip_solution(&mut self, problem: &Problem, listed: &Listed, why: &str) -> Result<()> {
        self.skip(format!("{}: {}: {why}", problem.name, listed.program.label), true)?;
        self.journal.solution(&unjudged(problem, listed, why.into()));
        Ok(())
    }

    fn skip(&mut self, what: String, lacks_toolchain: bool) -> Result<()> {
        if lacks_toolchain && self.options.no_skip {
            refuse!("{what}");
        }
        self.journal.skip(what);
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
            Expectation::Package { .. } => None,
        },
        verdict: None,
        reason: None,
        met: None,
        case: None,
        cases: 0,
        slowest_cpu_ms: 0.0,
        message,
    }
}
