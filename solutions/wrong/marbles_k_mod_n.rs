//! Wrong: the last roller is K mod N, which is 0 for player N.

fn main() {
    let mut numbers = std::io::stdin().lines().map(|line| line.unwrap().parse::<usize>().unwrap());
    let (players, rolls) = (numbers.next().unwrap(), numbers.next().unwrap());
    println!("{}", rolls % players);
}
