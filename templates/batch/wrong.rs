//! Wrong: allows an empty stretch, so it fails when every number is negative.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = text.split_whitespace().skip(1).map(|token| token.parse().unwrap()).collect();
    let (mut ending_here, mut best) = (0, 0);
    for number in numbers {
        ending_here = number.max(ending_here + number);
        best = best.max(ending_here);
    }
    println!("{best}");
}
