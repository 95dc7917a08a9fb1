//! Finding the smallest input that fails in the same way.

mod draws;
mod sources;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::time::{Duration, Instant};

use sources::{Candidate, Generator};

use super::{Journal, Plan, Pool};
use crate::error::{Error, Result};
use crate::events::{Event, Job};
use crate::judging::{Bench, Case, JudgedCase, Jury};
use crate::text;
use crate::toolchain::Program;
use crate::verdict::Reason;

/// Counts bound the search before time does, so that its result is the same on most machines.
const MOST_ATTEMPTS: u64 = 2500;
const FRESH_ATTEMPTS: u64 = 300;
/// Its edits seldom get stuck, and each attempt waits for a brute force.
const FRESH_ATTEMPTS_OF_SPEC: u64 = 30;
const FURTHER_SEEDS_TIME: Duration = Duration::from_secs(3);
const REPEATS: usize = 3;

/// A failure, with what was learnt by running it again.
pub struct Reduced {
    pub original: JudgedCase,
    pub smaller: Option<JudgedCase>,
    pub attempts: u64,
    pub flaky: bool,
    pub out_of_time: bool,
}

impl From<JudgedCase> for Reduced {
    fn from(original: JudgedCase) -> Self {
        Self { original, smaller: None, attempts: 0, flaky: false, out_of_time: false }
    }
}

impl Reduced {
    pub fn best(&self) -> &JudgedCase {
        self.smaller.as_ref().unwrap_or(&self.original)
    }
}

/// Whatever ends the search, Ctrl-C too, the best so far is kept.
pub fn reduce(
    jury: &Jury,
    solution: &Program,
    pool: &Pool,
    journal: &mut Journal<'_>,
    kept: JudgedCase,
    plan: &Plan,
) -> Reduced {
    let mut reduced = Reduced::from(kept);
    let is_the_solutions = |reason: &Reason| reason.verdict() != crate::verdict::Verdict::JudgeError;
    let Some(reason) = reduced.original.outcome.reason().filter(is_the_solutions) else { return reduced };
    // Each attempt that succeeds on a slow failure costs a whole time limit.
    let budget = plan.shrink_for.map(|budget| {
        if reason.is_slow() && plan.job == Job::Stress {
            budget.min(jury.problem.limits.time.in_force() * 2)
        } else {
            budget
        }
    });
    let deadline = Instant::now() + budget.unwrap_or_default();
    let mut search = Search {
        jury,
        solution,
        journal,
        bench: Bench::new(&pool.cancel),
        generator: &Generator::new(jury.loader()),
        starts_afresh: plan.job == Job::Stress,
        reason,
        deadline,
        tried: HashSet::new(),
        attempts: 0,
    };
    match search.run(&mut reduced, budget.is_some()) {
        Ok(()) | Err(Error::Cancelled) => {}
        Err(error) => search.journal.warn(format!("shrinking stopped early: {error}")),
    }
    if reduced.out_of_time && reduced.smaller.is_none() {
        search
            .journal
            .warn("time ran out before a smaller failing input was found; --shrink-for allows more");
    }
    Reduced { attempts: search.attempts, ..reduced }
}

struct Search<'a, 'j> {
    jury: &'a Jury,
    solution: &'a Program,
    journal: &'a mut Journal<'j>,
    bench: Bench,
    generator: &'a Generator<'a>,
    /// Whether an input that owes nothing to the first will do.
    starts_afresh: bool,
    reason: Reason,
    deadline: Instant,
    tried: HashSet<u64>,
    attempts: u64,
}

/// Fewer tokens are simpler; then shorter ones; then smaller numbers; and for a spec,
/// whose edits also sort and change letters, then an earlier text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Complexity<'a> {
    tokens: usize,
    length: usize,
    magnitude: u128,
    text: &'a [u8],
}

impl<'a> Complexity<'a> {
    fn of(text: &'a [u8], is_of_spec: bool) -> Self {
        let mut complexity =
            Self { tokens: 0, length: 0, magnitude: 0, text: if is_of_spec { text } else { &[] } };
        for (_, token) in text::tokens(text) {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse::<i64>().ok());
            complexity.tokens += 1;
            complexity.length += token.len();
            complexity.magnitude += u128::from(number.map_or(0, i64::unsigned_abs));
        }
        complexity
    }
}

fn fingerprint(input: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}

impl Search<'_, '_> {
    fn run(&mut self, reduced: &mut Reduced, shrinks: bool) -> Result<()> {
        self.journal.phase("shrinking", None);
        reduced.flaky = !self.repeats(&reduced.original.case)?;
        if reduced.flaky || !shrinks {
            return Ok(());
        }
        let (inputs, generator) = (&self.jury.problem.supply.inputs, self.generator);
        let seed = reduced.original.case.seed.filter(|_| inputs.generator().is_some() && self.starts_afresh);
        if let Some(seed) = seed {
            generator.run(&mut self.bench, seed, &[])?;
        }
        self.descend(reduced)?;
        reduced.out_of_time = Instant::now() >= self.deadline && !self.reason.is_slow();
        let afresh = match (inputs.format(), seed) {
            (Some(format), _) if self.starts_afresh => sources::fresh_inputs(format),
            (_, Some(seed)) => {
                self.deadline = self.deadline.min(Instant::now() + FURTHER_SEEDS_TIME);
                generator.further_seeds(seed)
            }
            _ => Vec::new(),
        };
        let is_of_spec = reduced.original.case.input.is_open();
        let last_attempt = self.attempts + if is_of_spec { FRESH_ATTEMPTS_OF_SPEC } else { FRESH_ATTEMPTS };
        for candidate in afresh.chunks(1) {
            if self.is_spent() || self.attempts >= last_attempt {
                break;
            }
            if let Some((_, smaller)) = self.first_failure(&reduced.best().case, candidate, 0)? {
                reduced.smaller = Some(smaller);
                self.descend(reduced)?;
            }
        }
        if let Some(JudgedCase { case, .. }) = &mut reduced.smaller {
            reduced.flaky = !self.repeats(case)?;
            // It may now be small enough for the reference.
            if std::mem::take(&mut case.extras.limits_only) {
                match self.jury.loader().variation(&mut self.bench, case, case.input.text.clone()) {
                    Ok(Some(answered)) => *case = answered,
                    _ => case.extras.limits_only = true,
                }
            }
        }
        Ok(())
    }

    /// A slow failure is taken on trust: where it was in doubt, it has been run again already.
    fn repeats(&mut self, case: &Case) -> Result<bool> {
        for _ in 0..if self.reason.is_slow() { 0 } else { REPEATS } {
            if !self
                .jury
                .judge(&mut self.bench, self.solution, case)?
                .reason()
                .is_some_and(|reason| reason.matches(self.reason))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_spent(&self) -> bool {
        self.attempts >= MOST_ATTEMPTS || Instant::now() >= self.deadline
    }

    /// Takes any change that still fails, until none does.
    fn descend(&mut self, reduced: &mut Reduced) -> Result<()> {
        let (mut cursor, generator) = (0, self.generator);
        while !self.is_spent() {
            let (best, origin) = (&reduced.best().case, generator.origin(&reduced.best().case));
            let mut candidates =
                origin.as_ref().map(|(seed, drawn)| generator.redraws(*seed, drawn)).unwrap_or_default();
            if self.jury.loader().supply.can_validate() {
                candidates.splice(..0, sources::edits(best));
            }
            let found = self.first_failure(best, &candidates, cursor)?;
            drop(candidates);
            let Some((index, smaller)) = found else { break };
            // After a leap the bold changes are worth another try. After a step, its like are.
            cursor = if smaller.case.input.text.len() * 4 <= best.input.text.len() * 3 { 0 } else { index };
            reduced.smaller = Some(smaller);
        }
        Ok(())
    }

    /// The first candidate from `cursor` round that is new, simpler than `best`, legal, and fails alike.
    fn first_failure(
        &mut self,
        best: &Case,
        candidates: &[Candidate<'_>],
        cursor: usize,
    ) -> Result<Option<(usize, JudgedCase)>> {
        let is_of_spec = best.input.is_open();
        let bound = Complexity::of(&best.input.text, is_of_spec);
        for index in (0..candidates.len()).map(|step| (cursor + step) % candidates.len()) {
            if self.is_spent() {
                break;
            }
            self.bench.check_cancelled()?;
            let Some(input) = candidates[index](&mut self.bench)? else { continue };
            if !self.tried.insert(fingerprint(&input)) || Complexity::of(&input, is_of_spec) >= bound {
                continue;
            }
            let Some(case) = self.jury.loader().variation(&mut self.bench, best, input)? else { continue };
            self.attempts += 1;
            let outcome = self.jury.judge(&mut self.bench, self.solution, &case)?;
            let fails_alike = outcome.reason().is_some_and(|reason| reason.matches(self.reason));
            self.journal
                .emit(&Event::Step { note: &if fails_alike { case.input.measure() } else { String::new() } });
            if fails_alike {
                return Ok(Some((index, JudgedCase { case, outcome })));
            }
        }
        Ok(None)
    }
}
