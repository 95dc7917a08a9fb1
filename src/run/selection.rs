//! Which tests a run takes: a list, or a range of seeds.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::pool::Extent;
use crate::events::{Seeds, Shard};
use crate::problem::games::Family;
use crate::problem::{LAST_SEED, Problem, Source, Test};

#[derive(Clone)]
pub enum Tests {
    Listed(Vec<Test>),
    Seeded(Seeded),
}

#[derive(Clone)]
pub struct Seeded {
    pub seeds: Seeds,
    pub shard: Option<Shard>,
    pub duration: Option<Duration>,
    pub family: Option<&'static Family>,
    /// One input for every seed, which then only rolls the die.
    pub input: Option<(PathBuf, Arc<[u8]>)>,
}

impl Seeded {
    pub fn first(count: u64) -> Self {
        Self {
            seeds: Seeds { first: 1, count: Some(count) },
            shard: None,
            duration: None,
            family: None,
            input: None,
        }
    }
}

impl Tests {
    /// `None` if only time bounds them.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Listed(tests) => Some(tests.len() as u64),
            Self::Seeded(seeded) => {
                seeded.seeds.count.map(|count| seeded.shard.unwrap_or(Shard::WHOLE).share(count))
            }
        }
    }

    pub(super) fn extent(&self) -> Extent {
        match self {
            Self::Listed(tests) => Extent::all(tests.len()),
            Self::Seeded(seeded) => Extent {
                count: self.count().unwrap_or(LAST_SEED - seeded.seeds.first + 1),
                deadline: seeded.duration.map(|duration| Instant::now() + duration),
            },
        }
    }

    pub(super) fn get(&self, problem: &Problem, position: u64) -> Cow<'_, Test> {
        match self {
            Self::Listed(tests) => Cow::Borrowed(&tests[position as usize]),
            Self::Seeded(seeded) => {
                let seed = seeded.shard.unwrap_or(Shard::WHOLE).seed(seeded.seeds.first, position);
                let test = problem.test_of_seed(seed, seeded.family);
                Cow::Owned(match seeded.input.clone() {
                    Some((path, input)) => {
                        Test { source: Source::Given { path, input }, die_seed: Some(seed), ..test }
                    }
                    None => test,
                })
            }
        }
    }
}
