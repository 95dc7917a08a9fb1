//! Dice: play each game turn by turn.

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mut tokens = text.split_ascii_whitespace();
    let mut next = || tokens.next().and_then(|token| token.parse::<usize>().ok()).expect("a number");
    let mut out = BufWriter::new(io::stdout().lock());
    while let (players @ 1.., squares) = (next(), next()) {
        let traps = [next(), next(), next()];
        let (mut position, mut trapped) = (vec![0; players], vec![false; players]);
        let mut player = 0;
        for _ in 0..next() {
            while std::mem::take(&mut trapped[player]) {
                player = (player + 1) % players;
            }
            position[player] += next() + next();
            trapped[player] = traps.contains(&position[player]);
            if position[player] > squares {
                writeln!(out, "{}", player + 1)?;
            }
            player = (player + 1) % players;
        }
    }
    out.flush()
}
