//! How large an input a slow reference can answer, learnt as a run goes.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::problem::ProblemLimits;
use crate::process::Finished;
use crate::text;

/// What the reference gets for one input, until its slow runs have used up the credit.
const ALLOWANCE: Duration = Duration::from_secs(1);
const CREDIT: Duration = Duration::from_secs(8);
/// After that, it gets this much more than twice its fastest run.
const MARGIN: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Reach(Mutex<Learnt>);

#[derive(Default)]
struct Learnt {
    beyond: Vec<Bulk>,
    fastest: Option<Duration>,
    spent: Duration,
    skipped: u64,
}

/// The ways in which an input can be large: its tokens, its longest line and its greatest number.
#[derive(Clone, Copy)]
pub struct Bulk([u64; 3]);

impl Bulk {
    pub fn of(input: &[u8]) -> Self {
        let (mut tokens, mut greatest) = (0, 0);
        for (_, token) in text::tokens(input) {
            let digits = token.iter().take(19).filter(|byte| byte.is_ascii_digit());
            (tokens, greatest) = (
                tokens + 1,
                greatest.max(digits.fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))),
            );
        }
        Self([
            tokens,
            input.split(|&byte| byte == b'\n').map(<[u8]>::len).max().unwrap_or(0) as u64,
            greatest,
        ])
    }

    fn covers(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| *own >= other)
    }
}

impl Reach {
    fn learnt(&self) -> MutexGuard<'_, Learnt> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The time to give the reference, unless a smaller input was already too much for it.
    pub fn allowance(&self, bulk: Bulk, limits: &ProblemLimits) -> Option<Duration> {
        let mut learnt = self.learnt();
        let quick = learnt.fastest.map_or(ALLOWANCE, |fastest| 2 * fastest + MARGIN);
        if learnt.beyond.iter().any(|&smaller| bulk.covers(smaller)) {
            learnt.skipped += 1;
            // Now and then it gets another chance, for it may have stumbled on something other than size.
            return learnt.skipped.is_power_of_two().then_some(quick.min(limits.programs.time));
        }
        Some(match learnt.fastest {
            _ if limits.is_patient => limits.programs.time,
            None => limits.programs.time,
            Some(_) if learnt.spent < CREDIT => quick.max(ALLOWANCE),
            Some(_) => quick,
        })
    }

    /// Notes a run, and says whether the input was too much for the reference.
    pub fn was_exhausted(&self, bulk: Bulk, finished: &Finished) -> bool {
        let (mut learnt, cpu) = (self.learnt(), finished.usage.cpu);
        learnt.spent += if cpu > MARGIN { cpu } else { Duration::ZERO };
        if finished.exit_code() == Some(0) {
            let cpu = cpu + finished.start.saved();
            learnt.fastest = Some(learnt.fastest.map_or(cpu, |fastest| fastest.min(cpu)));
            learnt.beyond.retain(|&other| !bulk.covers(other));
            return false;
        }
        let said = |word: &&str| memchr::memmem::find(&finished.errors, word.as_bytes()).is_some();
        let lacked_room =
            ["RecursionError", "MemoryError", "bad_alloc", "StackOverflowError"].iter().any(said);
        let was_exhausted = finished.over_time() || finished.over_memory() || lacked_room;
        learnt.beyond.extend(was_exhausted.then_some(bulk));
        was_exhausted
    }
}
