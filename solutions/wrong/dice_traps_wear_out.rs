//! Wrong: a trap catches only its first victim.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();
    while let (players @ 1.., squares) = (next(), next()) {
        let mut traps = vec![next(), next(), next()];
        let (mut at, mut trapped, mut turn, mut winner) = ([0; 10], [false; 10], 0, 0);
        for _ in 0..next() {
            while std::mem::take(&mut trapped[turn]) {
                turn = (turn + 1) % players;
            }
            at[turn] += next() + next();
            trapped[turn] = traps.contains(&at[turn]);
            traps.retain(|&trap| trap != at[turn]);
            if winner == 0 && at[turn] > squares {
                winner = turn + 1;
            }
            turn = (turn + 1) % players;
        }
        println!("{winner}");
    }
}
