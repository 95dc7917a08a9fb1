//! `gen` and `validate`: a problem's inputs, with no solution involved.

use std::path::PathBuf;

use super::Setting;
use crate::error::{Result, refuse};
use crate::judging::{Bench, Case, Needs, Strictness};
use crate::problem::Problem;
use crate::problem::games::Family;

/// Hands on the case of each seed, in order.
pub fn generate(
    setting: &Setting,
    problem: Problem,
    seeds: std::ops::Range<u64>,
    family: Option<&'static Family>,
    wants_answers: bool,
    mut on_case: impl FnMut(&Case) -> Result<()>,
) -> Result<()> {
    let jury =
        setting.whole_jury(problem, Needs { judges: false, reference: wants_answers, ..Needs::ALL })??;
    let mut bench = Bench::new(&setting.pool.cancel);
    for seed in seeds {
        let mut case =
            jury.load(&mut bench, &jury.problem.test_of_seed(seed, family), Strictness::Lenient)?;
        case.defect.take().map_or_else(|| on_case(&case), |defect| Err(defect.into()))?;
    }
    Ok(())
}

/// What was found of one file.
pub enum Legality {
    /// Perhaps with a warning.
    Legal(Option<String>),
    /// With the file, the line and the cause.
    Illegal(String),
}

pub fn validate(
    setting: &Setting,
    problem: Problem,
    paths: &[PathBuf],
    strictness: Strictness,
) -> Result<Vec<Legality>> {
    let jury = setting.whole_jury(
        problem,
        Needs { judges: false, generator: false, reference: false, validators: true },
    )??;
    if !jury.can_validate() {
        refuse!("{} has no validator that runs here; give one with --validator", jury.problem.name);
    }
    let check = |bench: &mut Bench, path: &PathBuf| {
        let mut case = Case { extras: jury.problem.extras.clone(), ..Case::default() };
        match (jury.admit(bench, &mut case, jury.read_input(path)?, strictness)?, case.defect) {
            (_, Some(defect)) => Err(defect.into()),
            (Some(objection), None) => Ok(Legality::Illegal(objection.about(&path.display()))),
            (None, None) => Ok(Legality::Legal(case.warning)),
        }
    };
    setting.pool.map(paths, check, || {})
}
