//! Where the search gets its candidates.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{draws, fingerprint};
use crate::error::Result;
use crate::judging::{Bench, Case, Draw, Loader};
use crate::problem::{Format, LAST_SEED, text_edits};

const FRESH_SEEDS: u64 = 4000;
const FURTHER_SEEDS: u64 = 300;

/// Makes an input, which may be illegal or no simpler.
pub type Candidate<'a> = Box<dyn Fn(&mut Bench) -> Result<Option<Vec<u8>>> + 'a>;

/// Changes to the text, which only a format or a validator can show to be legal.
pub fn edits(best: &Case) -> Vec<Candidate<'_>> {
    let edits = best
        .input
        .puzzle
        .as_ref()
        .map_or_else(|| text_edits::edits(&best.input.text), |puzzle| puzzle.edits());
    edits.into_iter().map(|edit| -> Candidate<'_> { Box::new(move |_| Ok(Some(edit()))) }).collect()
}

/// Edits can get stuck where a small input made afresh does not.
pub fn fresh_inputs(format: &Format) -> Vec<Candidate<'_>> {
    let small = format.families().into_iter().filter(|family| family.small).cycle();
    (0..FRESH_SEEDS)
        .zip(small)
        .map(|(seed, family)| -> Candidate<'_> {
            Box::new(move |_| Ok(Some(format.generate(family, seed).text())))
        })
        .collect()
}

/// A seed, and the draws that were made with it.
type Origin = (u64, Rc<[Draw]>);

/// The problem's generator program. All that comes from it is something that it really prints.
pub struct Generator<'a> {
    loader: Loader<'a>,
    /// Of each input that it has printed.
    origins: RefCell<HashMap<u64, Origin>>,
    replayed: RefCell<HashSet<u64>>,
}

impl<'a> Generator<'a> {
    pub fn new(loader: Loader<'a>) -> Self {
        Self { loader, origins: RefCell::default(), replayed: RefCell::default() }
    }

    pub fn run(&self, bench: &mut Bench, seed: u64, replayed: &[Draw]) -> Result<Option<Vec<u8>>> {
        let Some(recorded) = self.loader.run_generator_drawing(bench, seed, replayed)? else {
            return Ok(None);
        };
        let as_loaded = self.loader.as_saved(recorded.input);
        self.origins.borrow_mut().entry(fingerprint(&as_loaded)).or_insert((seed, recorded.draws.into()));
        Ok(Some(as_loaded))
    }

    pub fn origin(&self, case: &Case) -> Option<Origin> {
        self.origins.borrow().get(&fingerprint(&case.input.text)).cloned()
    }

    pub fn redraws<'c>(&'c self, seed: u64, drawn: &'c [Draw]) -> Vec<Candidate<'c>> {
        draws::changes(drawn)
            .into_iter()
            .map(|change| -> Candidate<'c> {
                Box::new(move |bench| {
                    let changed = change();
                    let is_new = changed != drawn && self.replayed.borrow_mut().insert(fingerprint(&changed));
                    if is_new { self.run(bench, seed, &changed) } else { Ok(None) }
                })
            })
            .collect()
    }

    pub fn further_seeds(&self, first: u64) -> Vec<Candidate<'_>> {
        let seeds = first + 1..=(first + FURTHER_SEEDS).min(LAST_SEED);
        seeds.map(|seed| -> Candidate<'_> { Box::new(move |bench| self.run(bench, seed, &[])) }).collect()
    }
}
