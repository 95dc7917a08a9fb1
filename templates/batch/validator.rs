//! Exits with 0 only for a legal input. That lets `judge stress` shrink a failure.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
    let complaint = match numbers.as_deref() {
        Ok([count @ 1..=100, rest @ ..]) if rest.len() as i64 != *count => "there are not N numbers",
        Ok([1..=100, rest @ ..]) if rest.iter().all(|number| (-1000..=1000).contains(number)) => return,
        _ => "N must be from 1 to 100, and each number from -1000 to 1000",
    };
    eprintln!("{complaint}");
    std::process::exit(3);
}
