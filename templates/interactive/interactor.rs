//! Talks with the solution. Its first argument is the input file; exit status 0 accepts, 1 rejects.

use std::cmp::Ordering;

fn reject(why: &str) -> ! {
    eprintln!("{why}");
    std::process::exit(1);
}

fn main() {
    let input = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let hidden: i64 = input.trim().parse().unwrap();
    for turn in 1..=10 {
        let line = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        let Ok(guess) = line.trim().parse() else {
            reject(&format!("guess {turn} is missing or not a number"))
        };
        match hidden.cmp(&guess) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => return println!("correct"),
        }
    }
    reject(&format!("10 guesses did not find {hidden}"));
}
