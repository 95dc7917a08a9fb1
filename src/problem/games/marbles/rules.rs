//! The rules of marbles.

pub const FEWEST_PLAYERS: i32 = 2;
pub const MOST_PLAYERS: i32 = 9;
pub const STARTING_BAG: i32 = 10;
/// The face that loses a marble for good. The others are holes.
pub const LOSE: u8 = 6;

/// A game in progress. Players are counted from 0.
#[derive(Clone, Copy)]
pub struct Table {
    pub players: usize,
    pub player: usize,
    pub bags: [i32; MOST_PLAYERS as usize],
    /// Bit n is set while hole n holds a marble.
    filled: u8,
}

pub struct Move {
    pub player: usize,
    pub took: bool,
    /// What the player holds afterwards. An empty bag wins.
    pub bag: i32,
}

impl Table {
    pub fn new(players: usize) -> Self {
        Self { players, player: 0, bags: [STARTING_BAG; MOST_PLAYERS as usize], filled: 0 }
    }

    pub fn is_filled(&self, hole: u8) -> bool {
        self.filled & (1 << hole) != 0
    }

    pub fn play(&mut self, face: u8) -> Move {
        let (player, took) = (self.player, self.is_filled(face));
        if face != LOSE {
            self.filled ^= 1 << face;
        }
        self.bags[player] += if took { 1 } else { -1 };
        self.player = if player + 1 == self.players { 0 } else { player + 1 };
        Move { player, took, bag: self.bags[player] }
    }
}

/// One whole game: the last roll wins.
pub struct Replay {
    pub players: usize,
    pub rolls: Vec<u8>,
}

impl Replay {
    /// Plays faces from a source until one wins.
    pub fn play_out(players: usize, mut next_face: impl FnMut(&Table) -> u8) -> Self {
        let mut table = Table::new(players);
        let mut rolls = Vec::new();
        loop {
            let face = next_face(&table);
            rolls.push(face);
            if table.play(face).bag == 0 {
                return Self { players, rolls };
            }
        }
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        let mut table = Table::new(self.players);
        self.rolls.iter().map(move |&face| table.play(face))
    }
}
