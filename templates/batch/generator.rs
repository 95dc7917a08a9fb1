//! Prints an input that depends on the seed alone.

fn main() {
    let mut state: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut below = |bound: i64| {
        state = (state ^ (state >> 29)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (state >> 33) as i64 % bound
    };
    let longest = [3, 10, 100][below(3) as usize];
    let numbers: Vec<String> = (0..=below(longest)).map(|_| (below(2001) - 1000).to_string()).collect();
    println!("{}\n{}", numbers.len(), numbers.join(" "));
}
