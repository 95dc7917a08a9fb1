//! Wrong: never looks for the last line, and prints for ever at the end of the input.

use std::io::Write;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_whitespace();
    let mut next = || tokens.next().unwrap_or("0").parse::<usize>().unwrap();
    let mut out = std::io::BufWriter::new(std::io::stdout());
    loop {
        let (players, squares) = (next(), next());
        let traps = [next(), next(), next()];
        let (mut at, mut trapped, mut turn, mut winner) = ([0; 10], [false; 10], 0, 0);
        for _ in 0..next() {
            while std::mem::take(&mut trapped[turn]) {
                turn = (turn + 1) % players;
            }
            at[turn] += next() + next();
            trapped[turn] = traps.contains(&at[turn]);
            if winner == 0 && at[turn] > squares {
                winner = turn + 1;
            }
            turn = (turn + 1) % players;
        }
        writeln!(out, "{winner}").unwrap();
    }
}
