//! The built-in problems. A new one is a module here, a line in [`GAMES`] and a folder in problems/.

mod dice;
mod draw;
mod marbles;
mod scanner;
mod sugoroku;
mod suite;

use std::time::Duration;

use draw::Draw;
pub use scanner::InputError;
use scanner::Scanner;

use super::edits::Edit;
use crate::events::Story;
use crate::units::Size;
use crate::verdict::Fault;

pub static GAMES: [&Game; 3] = [&dice::GAME, &marbles::GAME, &sugoroku::GAME];

/// Far above the largest input that any statement allows.
pub const INPUT_LIMIT: Size = Size::mib(64);

pub struct Game {
    pub name: &'static str,
    pub time_limit: Duration,
    pub memory_limit: Size,
    /// How to type a move, if the game is interactive.
    pub controls: Option<&'static str>,
    pub families: &'static [Family],
    read: fn(&mut Scanner<'_>) -> Result<Box<dyn Puzzle>, InputError>,
}

/// One way of making inputs, aimed at one kind of mistake.
pub struct Family {
    pub name: &'static str,
    /// Its inputs can be traced by hand.
    pub small: bool,
    make: fn(&mut Draw) -> Box<dyn Puzzle>,
}

/// One legal input of a game.
pub trait Puzzle: Send + Sync {
    /// The input in its exact layout.
    fn text(&self) -> Vec<u8>;
    fn task(&self, die_seed: u64) -> Task<'_>;
    /// A bound that the statement promises and this input exceeds. It is judged all the same.
    fn broken_promise(&self) -> Option<String> {
        None
    }
    /// What the token with this index in the answer is about.
    fn place_of(&self, token: usize) -> String {
        format!("answer {}", token + 1)
    }
    /// Its size in the game's terms.
    fn measure(&self) -> String;
    /// Changes that may make it simpler, boldest first.
    fn edits(&self) -> Vec<Edit<'_>>;
    /// What happened, turn by turn, in a run that printed `output`.
    fn story(&self, die_seed: u64, output: &[u8]) -> Story;
}

pub enum Task<'a> {
    /// Print this.
    Answer(Vec<u8>),
    /// Play against this.
    Play(Box<dyn Referee + 'a>),
}

/// The judge's side of an interactive game, as a function of the solution's bytes.
pub trait Referee {
    /// All that the solution is to have been sent so far.
    fn sent(&self) -> &[u8];
    /// Plays the new moves in `output`, which is all that the solution has printed.
    fn hear(&mut self, output: &[u8], tail: Tail) -> Result<(), Fault>;
    fn is_won(&self) -> bool;
    /// Where the game stands, to begin a message.
    fn situation(&self) -> String;
    /// The choices before a person who plays by hand.
    fn prompt(&self) -> String;
    fn rolls(&self) -> u64;
    fn best_expected_rolls(&self) -> f64;
    /// What each side said, in order.
    fn transcript(&self, output: &[u8]) -> super::Transcript;
}

/// What follows the last byte of a solution's output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    /// More may come.
    Open,
    /// The solution ended its output, which also ends a token.
    Ended,
    /// The judge stopped the solution, perhaps within a token.
    Cut,
}

pub fn find(name: &str) -> Option<&'static Game> {
    GAMES.into_iter().find(|game| game.name == name)
}

pub fn names() -> Vec<&'static str> {
    GAMES.iter().map(|game| game.name).collect()
}

impl Game {
    pub fn parse(&self, text: &[u8]) -> Result<Box<dyn Puzzle>, InputError> {
        (self.read)(&mut Scanner::new(text))
    }

    /// Every block of seeds opens with the small families, then rotates through them all.
    pub fn family_of(&self, seed: u64) -> &'static Family {
        const BLOCK: u64 = 250;
        const SMALL_OPENING: u64 = 48;
        let small_only = seed % BLOCK <= SMALL_OPENING;
        let choices: Vec<_> = self.families.iter().filter(|family| family.small || !small_only).collect();
        choices[(seed.saturating_sub(1) % choices.len() as u64) as usize]
    }

    pub fn family_named(&self, name: &str) -> Option<&'static Family> {
        self.families.iter().find(|family| family.name == name)
    }
}

impl Family {
    const fn small(name: &'static str, make: fn(&mut Draw) -> Box<dyn Puzzle>) -> Self {
        Self { name, small: true, make }
    }

    const fn large(name: &'static str, make: fn(&mut Draw) -> Box<dyn Puzzle>) -> Self {
        Self { name, small: false, make }
    }

    pub fn generate(&self, seed: u64) -> Box<dyn Puzzle> {
        (self.make)(&mut Draw::new(seed))
    }
}

/// Appends numbers as one line of an input.
fn push_line<N: itoa::Integer>(text: &mut Vec<u8>, numbers: impl IntoIterator<Item = N>) {
    for (index, number) in numbers.into_iter().enumerate() {
        if index > 0 {
            text.push(b' ');
        }
        text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    text.push(b'\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(puzzle: &dyn Puzzle) -> Option<Vec<u8>> {
        match puzzle.task(1) {
            Task::Answer(answer) => Some(answer),
            Task::Play(_) => None,
        }
    }

    #[test]
    fn every_generated_input_is_legal_and_survives_printing_and_parsing() {
        for game in GAMES {
            for seed in (0..1000).chain([(1 << 53) - 1]) {
                let made = game.family_of(seed).generate(seed);
                let parsed =
                    game.parse(&made.text()).unwrap_or_else(|error| panic!("{} {seed}: {error}", game.name));
                assert_eq!(parsed.text(), made.text(), "{} {seed}", game.name);
                assert_eq!(answer(&*parsed), answer(&*made), "{} {seed}", game.name);
                assert_eq!(parsed.broken_promise(), None, "{} {seed}", game.name);
            }
        }
    }

    #[test]
    fn every_family_runs_within_sixty_seeds_and_small_ones_come_first() {
        for game in GAMES {
            assert!((1..=40).all(|seed| game.family_of(seed).small));
            for family in game.families {
                assert!((1..=60).any(|seed| game.family_of(seed).name == family.name), "{}", family.name);
            }
        }
    }

    #[test]
    fn damaged_inputs_are_refused_or_judged_without_a_panic() {
        let mut draw = Draw::new(7);
        for game in GAMES {
            let mut refused = 0;
            for seed in 0..2000 {
                let mut text = game.family_of(seed % 40).generate(seed).text();
                let at = draw.between(0, text.len() as i32 - 1) as usize;
                match draw.between(0, 2) {
                    0 => text[at] = draw.pick(b"0123456789 -x\xff"),
                    1 => text.truncate(at),
                    _ => drop(text.splice(at..at, *b"99999999999")),
                }
                match game.parse(&text) {
                    Ok(puzzle) => assert!(!puzzle.story(1, b"1 0 -1").lines.is_empty()),
                    Err(_) => refused += 1,
                }
            }
            assert!(refused > 1000, "{}: {refused}", game.name);
        }
    }
}
