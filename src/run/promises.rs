//! Holding a solution to the verdicts and scores that are declared for its groups.

use super::Journal;
use super::groups::Whole;
use crate::problem::{Grade, Listed, Promise, Promised, is_within};
use crate::units::show_score;

/// Why the first promise that is broken is so.
pub fn first_broken(listed: &Listed, whole: &Whole, journal: &mut Journal<'_>) -> Option<String> {
    listed.promises.iter().find_map(|Promise { group, promised }| {
        let (verdict, score, place) = match whole.standing.groups.iter().find(|report| report.name == *group)
        {
            _ if group.is_empty() => (whole.verdict, whole.standing.score.unwrap_or(0.0), String::new()),
            Some(report) => (report.verdict, report.score, format!(" in {group}")),
            None => return Some(format!("it declares a result for {group}, and there is no such group")),
        };
        let (got, has) = (show_score(score), |wanted| is_within(score, [wanted, wanted]));
        match *promised {
            Promised::Verdict(grade) if verdict.and_then(Grade::of) != Some(grade) => {
                let got =
                    verdict.map_or("no verdict, for it was not run".into(), |verdict| verdict.to_string());
                Some(format!("expected {grade}{place}, got {got}"))
            }
            Promised::Score(range) if !is_within(score, range) => {
                Some(format!("expected a score of {}{place}, got {got}", Promised::show_range(range)))
            }
            Promised::Below(best) if has(best) => {
                Some(format!("expected less than the best score{place}, and it got {got}"))
            }
            Promised::Best(best) if !has(best) => {
                journal.warn(format!(
                    "{} is accepted, but scores {got} where the best is {}",
                    listed.program.label,
                    show_score(best)
                ));
                None
            }
            _ => None,
        }
    })
}
