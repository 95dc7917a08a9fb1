//! Dice: keep the players in order of their next turn. A trap puts that turn off by a round.

use std::collections::BTreeSet;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|token| token.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    while let (players @ 1.., _) = (next(), next()) {
        let traps = [next(), next(), next()];
        let mut waiting: BTreeSet<_> = (1..=players).map(|player| (0, player, 0)).collect();
        let mut last = 0;
        for _ in 0..next() {
            let (round, player, from) = waiting.pop_first().unwrap();
            let to = from + next() + next();
            waiting.insert((round + 1 + usize::from(traps.contains(&to)), player, to));
            last = player;
        }
        println!("{last}");
    }
}
