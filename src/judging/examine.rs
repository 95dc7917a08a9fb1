//! Trying the problem's own programs: on what it says they must accept or refuse, and on junk.

use std::path::Path;
use std::time::Duration;

use super::jury::build;
use super::{Attempt, Bench, Case, Jury, NotBuilt, Strictness, Unloaded};
use crate::error::Result;
use crate::files;
use crate::problem::{Due, Grader, Mode, Probe, Protocol, Role, Skip, Source, Subject, Test, Tool};
use crate::process::Finished;
use crate::toolchain::{Options, Program, ProgramSpec, Toolchain};
use crate::verdict::{Fault, Verdict};

const JUNK: [(&str, &[u8]); 4] = [
    ("an empty output", b""),
    ("text", b"this is not an answer\n"),
    ("huge numbers", b"99999999999999999999999999999999 -99999999999999999999999999999999 1e999\n"),
    ("bad bytes", b"\xff\xfe\0\x80\x1b\n"),
];
/// One that loops at the end of its input should not cost the whole of its limit.
const PATIENCE_WITH_JUNK: Duration = Duration::from_secs(5);

pub struct Examiner<'a> {
    jury: &'a Jury,
    answer_validators: Vec<Tool<Program>>,
    /// Those whose languages are not installed.
    pub left_out: Vec<Skip>,
}

/// What a program made of a text: nothing against it, a refusal, or its own failure.
enum Response {
    Accepts,
    Refuses(String),
    Fails(String),
}

impl Response {
    fn of_validators(result: Result<(), Unloaded>) -> Result<Self> {
        match result {
            Ok(()) => Ok(Self::Accepts),
            Err(Unloaded::Illegal(objection)) => Ok(Self::Refuses(objection.cause)),
            // A failed assertion is how many of them refuse.
            Err(Unloaded::Defect(defect)) => Ok(Self::Refuses(defect.fault.message)),
            Err(Unloaded::Error(error)) => Err(error),
        }
    }

    fn of_fault(fault: Option<Fault>) -> Self {
        match fault {
            None => Self::Accepts,
            Some(fault) if fault.reason.verdict() == Verdict::JudgeError => Self::Fails(fault.message),
            Some(fault) => Self::Refuses(fault.message),
        }
    }
}

impl<'a> Examiner<'a> {
    pub fn new(jury: &'a Jury, toolchain: &Toolchain) -> Result<Self, NotBuilt> {
        let mut examiner = Self { jury, answer_validators: Vec::new(), left_out: Vec::new() };
        for Tool { program, protocol } in &jury.problem.examination.answer_validators {
            match build(&jury.problem, toolchain, Role::Validator, program) {
                Err(NotBuilt::NotInstalled(skip)) => examiner.left_out.push(skip),
                built => examiner.answer_validators.push(Tool { program: built?, protocol: *protocol }),
            }
        }
        Ok(examiner)
    }

    /// Why an answer validator refuses the case's answer, if one does.
    pub fn objection_to_answer(&self, bench: &mut Bench, case: &Case) -> Result<Option<String>> {
        for validator in &self.answer_validators {
            let input = bench.file("input", &case.input.text)?.to_string_lossy().into_owned();
            let arguments = [vec![input], case.extras.checker_args.clone()].concat();
            let arguments = if validator.protocol == Protocol::Plain { Vec::new() } else { arguments };
            let said = self.jury.loader().consult(bench, validator, case, arguments, case.answer());
            if let Response::Refuses(why) = Response::of_validators(said)? {
                return Ok(Some(why));
            }
        }
        Ok(None)
    }

    /// Whether all that a probe is about can be run here.
    pub fn can_try(&self, probe: &Probe, has_all_validators: bool) -> bool {
        match probe.subject {
            Subject::Input => probe.due == Due::Acceptance || has_all_validators,
            Subject::Answer(_) => self.left_out.is_empty(),
            Subject::Output { .. } => self.jury.mode.grader().is_some(),
        }
    }

    /// What is not as the probe says.
    pub fn surprise(&self, bench: &mut Bench, probe: &Probe) -> Result<Option<String>> {
        let loader = self.jury.loader();
        let read = |path: &Path| files::read(path, files::DATA_LIMIT).map(|text| loader.as_saved(text));
        let mut case = Case { extras: probe.extras.clone(), ..Case::default() };
        let of_input =
            Response::of_validators(loader.admit(bench, &mut case, read(&probe.input)?, Strictness::Strict))?;
        let (file, response) = match &probe.subject {
            Subject::Input => (&probe.input, of_input),
            Subject::Answer(answer) => {
                case.answer = Some(read(answer)?);
                match self.objection_to_answer(bench, &case)? {
                    Some(why) => (answer, Response::Refuses(why)),
                    None => (answer, self.grade(self.jury, bench, &case, case.answer())?),
                }
            }
            Subject::Output { answer, output } => {
                case.answer = Some(read(answer)?);
                (output, self.grade(self.jury, bench, &case, &read(output)?)?)
            }
        };
        let file = file.display();
        Ok(match (response, probe.due) {
            (Response::Fails(_), Due::Failure) => None,
            (_, Due::Failure) => Some(format!("{file} must make the checker fail, and it does not")),
            (Response::Accepts, Due::Refusal) => Some(format!("{file} must be refused, and it is accepted")),
            (Response::Refuses(why), Due::Acceptance) => Some(format!("{file} must be accepted, but {why}")),
            (Response::Fails(why), _) => Some(format!("on {file}, {why}")),
            _ => None,
        })
    }

    fn grade(&self, jury: &Jury, bench: &mut Bench, case: &Case, output: &[u8]) -> Result<Response> {
        let Some(grader) = jury.mode.grader() else { return Ok(Response::Accepts) };
        let mut attempt = Attempt::of(Finished::unstarted(jury.problem.limits.without_answer()));
        jury.grade(bench, grader, case, output, &mut attempt)?;
        Ok(Response::of_fault(attempt.findings.judge_error.or(attempt.findings.wrong_answer)))
    }

    /// What the checker has against a case's answer, taken as an output. `None` where nothing is asked.
    pub fn try_answer(&self, bench: &mut Bench, case: &Case) -> Result<Option<Result<(), String>>> {
        let is_checked = matches!(self.jury.mode, Mode::Batch { grader: Grader::Checkers(_), .. });
        if !is_checked || self.jury.problem.passes > 1 || case.answer().is_empty() {
            return Ok(None);
        }
        Ok(Some(match self.grade(self.jury, bench, case, case.answer())? {
            Response::Accepts => Ok(()),
            Response::Refuses(why) | Response::Fails(why) => Err(why),
        }))
    }

    /// A warning, if no validator has anything against any junk in place of this case's input.
    pub fn try_junk_inputs(&self, bench: &mut Bench, like: &Case) -> Result<Option<String>> {
        let loader = self.jury.loader();
        if loader.supply.validators.is_empty() {
            return Ok(None);
        }
        for (_, junk) in JUNK {
            let said = loader.admit(bench, &mut like.emptied(), junk.into(), Strictness::Strict);
            if !matches!(Response::of_validators(said)?, Response::Accepts) {
                return Ok(None);
            }
        }
        Ok(Some(
            "input validation accepts every junk input: an empty one, text, huge numbers and bad bytes"
                .into(),
        ))
    }

    /// A warning, if the command that makes a test does not make the same one twice.
    pub fn try_making_again(&self, bench: &mut Bench, test: &Test) -> Result<Option<String>> {
        let Source::Made { maker, arguments, file, .. } = &test.source else { return Ok(None) };
        let Some((first, _)) = self.jury.made.get(&test.name) else { return Ok(None) };
        let loader = self.jury.loader();
        let mut again = Case::empty(test);
        let is_same = match loader.make(bench, maker, arguments, file.as_deref()) {
            Ok(text) => {
                loader.parse(&mut again, text, Strictness::Lenient).is_ok() && again.input.text == first
            }
            Err(Unloaded::Error(error)) => return Err(error),
            Err(_) => false,
        };
        Ok((!is_same).then(|| {
            format!(
                "the generator {maker} does not repeat itself on test {}; seed it from its arguments alone",
                test.name
            )
        }))
    }

    /// A warning, if the checker or interactor fails on junk, or accepts all of it.
    pub fn try_junk(
        &self,
        bench: &mut Bench,
        toolchain: &Toolchain,
        cases: &[Case],
    ) -> Result<Option<String>> {
        let role = match &self.jury.mode {
            Mode::Batch { grader: Grader::Checkers(_), .. } => Role::Checker,
            Mode::Interactive { .. } | Mode::Hosted { .. } => Role::Interactor,
            Mode::Batch { .. } | Mode::Refereed { .. } => return Ok(None),
        };
        let (mut jury, mut accepts_all) = (self.jury.clone(), !cases.is_empty());
        jury.problem.limits.programs.time = jury.problem.limits.programs.time.min(PATIENCE_WITH_JUNK);
        for case in cases {
            let with_more = [case.answer(), b"\n12345 and more\n"].concat();
            for (name, junk) in JUNK.into_iter().chain([("the answer with more after it", &with_more[..])]) {
                let response = match role {
                    Role::Checker => self.grade(&jury, bench, case, junk)?,
                    _ => talk(&jury, bench, toolchain, case, junk)?,
                };
                if let Response::Fails(why) = response {
                    return Ok(Some(format!(
                        "given {name} on {}, {why}; a contestant would get JE",
                        case.name
                    )));
                }
                accepts_all &= matches!(response, Response::Accepts);
            }
        }
        Ok(accepts_all.then(|| {
            format!("the {role} accepts every junk output: an empty one, text, huge numbers and bad bytes")
        }))
    }
}

fn talk(jury: &Jury, bench: &mut Bench, toolchain: &Toolchain, case: &Case, junk: &[u8]) -> Result<Response> {
    let file = bench.file("junk", junk)?;
    let speaker = ProgramSpec::new(&shell_words::join(["cat", &file.to_string_lossy()]), Path::new(""));
    let Ok(speaker) = toolchain.prepare(&speaker, &Options::default())? else {
        return Ok(Response::Fails("`cat` is missing, which was to play it".into()));
    };
    let outcome = jury.judge(bench, &speaker, case)?;
    Ok(match Response::of_fault(outcome.fault) {
        Response::Refuses(why) if outcome.has_upset_interactor => Response::Fails(why),
        response => response,
    })
}
