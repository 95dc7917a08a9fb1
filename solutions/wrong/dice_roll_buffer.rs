//! Wrong: makes room for 50000 rolls, one fewer than the longest game has.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();
    while let (players @ 1.., squares) = (next(), next()) {
        let traps = [next(), next(), next()];
        let (mut at, mut trapped, mut turn, mut winner) = ([0; 10], [false; 10], 0, 0);
        let mut rolls = vec![0; 50_000];
        let count = next();
        rolls[..count].fill_with(|| next() + next());
        for roll in &rolls[..count] {
            while std::mem::take(&mut trapped[turn]) {
                turn = (turn + 1) % players;
            }
            at[turn] += roll;
            trapped[turn] = traps.contains(&at[turn]);
            if winner == 0 && at[turn] > squares {
                winner = turn + 1;
            }
            turn = (turn + 1) % players;
        }
        println!("{winner}");
    }
}
