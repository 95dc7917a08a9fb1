//! Wrong: a bag never holds more than ten.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (mut bags, mut filled) = ([10; 9], [false; 7]);
    for (&face, turn) in numbers[2..].iter().zip((0..numbers[0]).cycle()) {
        bags[turn] = 10.min(bags[turn] + if filled[face] { 1 } else { -1 });
        filled[face] = face != 6 && !filled[face];
        if bags[turn] == 0 {
            return println!("{}", turn + 1);
        }
    }
}
