//! Wrong: counts players from 1 in arrays of ten.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut tokens = text.split_whitespace();
    let mut next = || tokens.next().unwrap().parse::<usize>().unwrap();
    while let (players @ 1.., squares) = (next(), next()) {
        let traps = [next(), next(), next()];
        let (mut at, mut trapped, mut turn, mut winner) = ([0; 10], [false; 10], 1, 0);
        for _ in 0..next() {
            while std::mem::take(&mut trapped[turn]) {
                turn = turn % players + 1;
            }
            at[turn] += next() + next();
            trapped[turn] = traps.contains(&at[turn]);
            if winner == 0 && at[turn] > squares {
                winner = turn;
            }
            turn = turn % players + 1;
        }
        println!("{winner}");
    }
}
