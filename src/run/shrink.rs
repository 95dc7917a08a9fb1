//! Finding the smallest input that fails in the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use super::{Journal, Pool};
use crate::error::{Error, Result};
use crate::events::Event;
use crate::judging::{Bench, Case, JudgedCase, Jury};
use crate::problem::{Format, LAST_SEED, text_edits};
use crate::text;
use crate::toolchain::Program;
use crate::verdict::Reason;

/// Counts bound the search before time does, so that its result is the same on most machines.
const MOST_ATTEMPTS: u64 = 2500;
const FRESH_SEEDS: u64 = 4000;
const FRESH_ATTEMPTS: u64 = 300;
const FURTHER_SEEDS: u64 = 300;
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
    budget: Option<Duration>,
) -> Reduced {
    let mut reduced = Reduced::from(kept);
    let is_the_solutions = |reason: &Reason| reason.verdict() != crate::verdict::Verdict::JudgeError;
    let Some(reason) = reduced.original.outcome.reason().filter(is_the_solutions) else { return reduced };
    // Each attempt that succeeds on a slow failure costs a whole time limit.
    let budget = budget.map(|budget| {
        if reason.is_slow() { budget.min(jury.problem.limits.time.in_force() * 2) } else { budget }
    });
    let deadline = Instant::now() + budget.unwrap_or_default();
    let mut search = Search {
        jury,
        solution,
        journal,
        bench: Bench::new(&pool.cancel),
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
    reason: Reason,
    deadline: Instant,
    tried: HashSet<u64>,
    attempts: u64,
}

/// Fewer tokens are simpler; then smaller numbers and shorter words.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Complexity {
    tokens: usize,
    magnitude: u128,
}

impl Complexity {
    fn of(input: &[u8]) -> Self {
        let mut complexity = Self { tokens: 0, magnitude: 0 };
        for (_, token) in text::tokens(input) {
            let number = str::from_utf8(token).ok().and_then(|token| token.parse::<i64>().ok());
            complexity.tokens += 1;
            complexity.magnitude += u128::from(number.map_or(token.len() as u64, i64::unsigned_abs));
        }
        complexity
    }
}

impl Search<'_, '_> {
    fn run(&mut self, reduced: &mut Reduced, shrinks: bool) -> Result<()> {
        self.journal.phase("shrinking", None);
        reduced.flaky = !self.repeats(&reduced.original.case)?;
        if reduced.flaky || !shrinks {
            return Ok(());
        }
        if !self.jury.loader().supply.can_validate() {
            reduced.out_of_time = Instant::now() >= self.deadline && !self.reason.is_slow();
            self.try_further_seeds(reduced)?;
        } else {
            self.descend(reduced)?;
            reduced.out_of_time = Instant::now() >= self.deadline && !self.reason.is_slow();
            if let Some(format) = self.jury.problem.supply.inputs.format() {
                self.try_fresh_inputs(format, reduced)?;
            }
        }
        if let Some(smaller) = &reduced.smaller {
            reduced.flaky = !self.repeats(&smaller.case)?;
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

    /// Takes any edit that still fails, until none does.
    fn descend(&mut self, reduced: &mut Reduced) -> Result<()> {
        let mut cursor = 0;
        loop {
            let best = &reduced.best().case;
            let bound = Complexity::of(&best.input.text);
            let edits = best
                .input
                .puzzle
                .as_ref()
                .map_or_else(|| text_edits::edits(&best.input.text), |puzzle| puzzle.edits());
            let mut found = None;
            for index in (0..edits.len()).map(|step| (cursor + step) % edits.len()) {
                if found.is_some() || self.is_spent() {
                    break;
                }
                found = self.attempt(best, bound, edits[index]())?.map(|smaller| (index, smaller));
            }
            drop(edits);
            let Some((index, smaller)) = found else { return Ok(()) };
            // After a leap the bold edits are worth another try. After a step, its like are.
            cursor = if Complexity::of(&smaller.case.input.text).tokens * 4 <= bound.tokens * 3 {
                0
            } else {
                index
            };
            reduced.smaller = Some(smaller);
        }
    }

    /// Edits can get stuck where a small input made afresh does not.
    fn try_fresh_inputs(&mut self, format: &Format, reduced: &mut Reduced) -> Result<()> {
        let families: Vec<_> = format.families().into_iter().filter(|family| family.small).collect();
        let last_attempt = self.attempts + FRESH_ATTEMPTS;
        let mut bound = Complexity::of(&reduced.best().case.input.text);
        for (seed, family) in (0..FRESH_SEEDS).zip(families.iter().cycle()) {
            if self.is_spent() || self.attempts >= last_attempt {
                break;
            }
            if let Some(smaller) =
                self.attempt(&reduced.best().case, bound, format.generate(*family, seed).text())?
            {
                reduced.smaller = Some(smaller);
                self.descend(reduced)?;
                bound = Complexity::of(&reduced.best().case.input.text);
            }
        }
        Ok(())
    }

    /// With nothing to say what is legal, only the generator may make an input.
    fn try_further_seeds(&mut self, reduced: &mut Reduced) -> Result<()> {
        let Some(first) = reduced.original.case.seed else { return Ok(()) };
        self.deadline = self.deadline.min(Instant::now() + FURTHER_SEEDS_TIME);
        for seed in first + 1..=(first + FURTHER_SEEDS).min(LAST_SEED) {
            if self.is_spent() {
                break;
            }
            let best = &reduced.best().case;
            if let Ok(input) = self.jury.loader().run_generator(&mut self.bench, seed)?
                && let Some(smaller) = self.attempt(best, Complexity::of(&best.input.text), input)?
            {
                reduced.smaller = Some(smaller);
            }
        }
        Ok(())
    }

    /// The failure on `input`, if that is new, simpler than `bound`, legal, and fails as `best` does.
    fn attempt(&mut self, best: &Case, bound: Complexity, input: Vec<u8>) -> Result<Option<JudgedCase>> {
        if Complexity::of(&input) >= bound
            || !self.tried.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&input))
        {
            return Ok(None);
        }
        let Some(case) = self.jury.loader().variation(&mut self.bench, best, input)? else { return Ok(None) };
        self.attempts += 1;
        let outcome = self.jury.judge(&mut self.bench, self.solution, &case)?;
        let fails_alike = outcome.reason().is_some_and(|reason| reason.matches(self.reason));
        self.journal
            .emit(&Event::Step { note: &if fails_alike { case.input.measure() } else { String::new() } });
        Ok(fails_alike.then_some(JudgedCase { case, outcome }))
    }
}
