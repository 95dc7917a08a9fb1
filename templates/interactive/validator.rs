//! Exits with 0 only for a legal input. That lets `judge stress` shrink a failure.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    if !matches!(text.trim().parse(), Ok(1..=1000)) {
        eprintln!("the input must be one number from 1 to 1000");
        std::process::exit(3);
    }
}
