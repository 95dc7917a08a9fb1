//! Slow and plainly right: it answers the generated inputs.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().skip(1).map(|token| token.parse().unwrap()).collect();
    let stretches = (1..=numbers.len()).flat_map(|length| numbers.windows(length));
    println!("{}", stretches.map(|stretch| stretch.iter().sum::<i64>()).max().unwrap());
}
