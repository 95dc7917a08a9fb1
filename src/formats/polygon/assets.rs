//! A package's programs: the checker, interactor and validators with their own tests, and the solutions.

use super::xml::Element;
use crate::error::Result;
use crate::problem::Grade::{self, Ac, Rte, Tle, Wa};
use crate::problem::{
    Bound, Draft, Due, Expectation, Extras, Listed, Overrides, Probe, Promise, Promised, Protocol,
    Requirement, Skip, Source, Subject, Tool,
};
use crate::toolchain::ProgramSpec;
use crate::verdict::Verdict;
use crate::{files, text};

const TAGS: [&str; 11] = [
    "main",
    "accepted",
    "rejected",
    "failed",
    "wrong-answer",
    "presentation-error",
    "time-limit-exceeded",
    "time-limit-exceeded-or-accepted",
    "time-limit-exceeded-or-memory-limit-exceeded",
    "memory-limit-exceeded",
    "do-not-run",
];

/// Of an element with a `<source>`.
pub fn program(holder: Element<'_>) -> Result<ProgramSpec> {
    let source = holder.one("source")?;
    let (label, kind) =
        (source.attribute("path").unwrap_or_default(), source.attribute("type").unwrap_or_default());
    let path = Some(source.file(label)?).filter(|path| path.is_file());
    let language = match kind.strip_prefix("python.") {
        Some(version) if version.starts_with('2') || version.starts_with("pypy2") => Some("python2"),
        Some(version) if version.starts_with("pypy") => Some("python3"),
        Some(_) => Some("python"),
        None => None,
    };
    let path = path.ok_or_else(|| source.error(format!("the source `{label}` is not in the package")))?;
    Ok(ProgramSpec { label: label.into(), language: language.map(Into::into), ..ProgramSpec::of_path(&path) })
}

/// The arguments that Polygon gives each validator.
pub fn validator_extras(draft: &Draft, testset: Option<&str>, group: Option<&str>) -> Extras {
    let flags = [("--testset", testset), ("--group", group)]
        .into_iter()
        .filter_map(|(flag, value)| Some([flag, value?]));
    let arguments: Vec<String> = flags.flatten().map(Into::into).collect();
    let names = draft.validators.iter().map(|validator| files::name_of(validator.program.label.as_ref()));
    Extras { args_by_validator: names.map(|name| (name, arguments.clone())).collect(), ..Extras::default() }
}

pub fn load(root: Element<'_>, draft: &mut Draft) -> Result<()> {
    let tool = |holder| Ok(Tool { program: program(holder)?, protocol: Protocol::Testlib });
    let validators = [root.all("assets/validators/validator"), root.all("assets/validator")].concat();
    draft.validators = validators.iter().copied().map(tool).collect::<Result<_>>()?;
    draft.checkers = root.all("assets/checker").into_iter().map(tool).collect::<Result<_>>()?;
    draft.interactor = root.first("assets/interactor").map(tool).transpose()?;
    draft.extras = validator_extras(draft, Some("tests"), None);
    draft.examination.gaps.extend(validators.is_empty().then(|| "it has no validator".into()));
    draft
        .examination
        .gaps
        .extend(draft.checkers.is_empty().then(|| "it has no checker, so tokens are compared".into()));
    for testset in validators.iter().flat_map(|validator| validator.all("testset")) {
        for (number, test) in (1..).zip(testset.all("tests/test")) {
            draft.examination.probes.push(Probe {
                input: testset.numbered("input-path-pattern", number)?,
                subject: Subject::Input,
                due: if test.attribute("verdict") == Some("valid") { Due::Acceptance } else { Due::Refusal },
                is_binding: true,
                extras: validator_extras(draft, test.attribute("testset"), test.attribute("group")),
            });
        }
    }
    for testset in root.all("assets/checker/testset") {
        for (number, test) in (1..).zip(testset.all("tests/test")) {
            let file = |kind: &str| testset.numbered(&format!("{kind}-path-pattern"), number);
            let (input, subject) =
                (file("input")?, Subject::Output { answer: file("answer")?, output: file("output")? });
            let expected = match test.attribute("verdict") {
                Some("ok") => Due::Acceptance,
                Some("crashed" | "failed" | "fail") => Due::Failure,
                _ => Due::Refusal,
            };
            draft.examination.probes.push(Probe {
                input,
                subject,
                due: expected,
                is_binding: true,
                extras: Extras::default(),
            });
        }
    }
    Ok(())
}

/// What a tag permits of each test, and requires of some.
fn expectation(tag: &str) -> Option<Expectation> {
    let (permitted, required, bound): (&[Grade], &[Grade], _) = match tag {
        "main" | "accepted" => (&[Ac], &[Ac], Some(Bound::Lower)),
        "rejected" | "failed" => (&[Ac, Wa, Tle, Rte], &[Wa, Tle, Rte], None),
        "wrong-answer" | "presentation-error" => (&[Ac, Wa], &[Wa], None),
        "time-limit-exceeded" => (&[Ac, Tle], &[Tle], Some(Bound::Upper)),
        "time-limit-exceeded-or-accepted" => (&[Ac, Tle], &[Ac, Tle], None),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Ac, Tle, Rte], &[Tle, Rte], None),
        "runtime-error" => (&[Ac, Rte], &[Rte], None),
        "memory-limit-exceeded" => {
            return Some(Expectation::Declared { verdict: Verdict::MemoryLimit, reason: None });
        }
        _ => return None,
    };
    let requirement = Requirement {
        cases: None,
        permitted: permitted.into(),
        required: required.into(),
        message: None,
        bound,
        is_lazy: false,
    };
    Some(Expectation::Required { name: Grade::list(required), requirements: vec![requirement] })
}

/// The main one also gives the answers that the package does not ship.
pub fn add_solutions(root: Element<'_>, draft: &mut Draft) -> Result<()> {
    let best = draft.scoring.groups.as_ref().map(|root| root.range[1]);
    let solutions = root.items("assets/solutions", "solution")?;
    draft.examination.remarks.extend(unlisted_solution(root, &solutions));
    for solution in solutions {
        let (tag, program) = (solution.attribute("tag").unwrap_or_default(), program(solution)?);
        if tag == "main" {
            if !draft.layers.is_empty() {
                return Err(
                    solution.error("a second solution has the tag `main`; tag all but one `accepted`")
                );
            }
            draft.layers.push(Overrides { reference: Some(program.clone()), ..Overrides::default() });
        }
        let best = best.filter(|_| ["main", "accepted"].contains(&tag));
        let promises =
            Vec::from_iter(best.map(|best| Promise { group: String::new(), promised: Promised::Best(best) }));
        match expectation(tag) {
            Some(expectation) => draft.solutions.push(Listed { program, expectation, promises }),
            None if tag == "do-not-run" => {}
            None => {
                let why = format!("the tag `{tag}` is unknown; {}", text::suggest(tag, &TAGS));
                draft.skips.push(Skip { part: program.label, why });
            }
        }
    }
    if draft.layers.is_empty() {
        if draft.tests.iter().any(|test| {
            test.unanswered_input().is_some() || matches!(test.source, Source::Made { answer: None, .. })
        }) {
            return Err(
                root.error("some tests have no answer, and no solution has the tag `main` to give them")
            );
        }
        draft.examination.gaps.push("no solution has the tag `main`".into());
    }
    Ok(())
}

fn unlisted_solution(root: Element<'_>, solutions: &[Element<'_>]) -> Option<String> {
    let parts =
        solutions.iter().flat_map(|solution| [solution.all("source"), solution.all("binary")].concat());
    let listed: Vec<_> = parts.filter_map(|part| root.file(part.attribute("path")?).ok()).collect();
    let mut shipped = files::entries(&root.package.join("solutions")).ok()?.into_iter();
    let file = shipped
        .find(|file| !listed.contains(file) && !files::has_extension(file, &["desc", "exe", "jar"]))?;
    Some(format!("{} is ignored, for problem.xml does not list it", file.display()))
}
