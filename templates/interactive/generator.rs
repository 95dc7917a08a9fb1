//! Prints an input, the hidden number, that depends on the seed alone.

fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    println!("{}", seed % 1000 * 619 % 1000 + 1);
}
