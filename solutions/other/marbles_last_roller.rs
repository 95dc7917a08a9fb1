//! Marbles: the rolls end with the win, so the winner is whoever rolled last.

fn main() {
    let mut numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<usize>().unwrap());
    let (players, rolls) = (numbers.next().unwrap(), numbers.next().unwrap());
    println!("{}", (rolls - 1) % players + 1);
}
