//! A run that compares nothing with nothing is never a silent pass.

use super::trial::Trial;
use super::{Journal, Tests};
use crate::error::{Result, refuse};
use crate::judging::{Bench, Strictness};

/// Call this if every case passed with an empty output and an empty answer.
pub fn examine(trial: &Trial<'_>, journal: &mut Journal<'_>, tests: &Tests) -> Result<()> {
    let (jury, mut bench) = (trial.jury, Bench::new(&trial.pool.cancel));
    let Ok(case) = jury.loader().load(&mut bench, &tests.get(&jury.problem, 0), Strictness::Lenient)? else {
        return Ok(());
    };
    if let Some(advice) = jury.files_of_reference(&mut bench, &case)? {
        refuse!("nothing was compared: {advice}");
    }
    let advice = jury.files_of_solution(&mut bench, trial.solution, &case)?;
    journal.warn(format!(
        "{} printed nothing, and every answer is empty too{}",
        trial.solution.label,
        advice.map(|advice| format!("; {advice}")).unwrap_or_default()
    ));
    Ok(())
}
