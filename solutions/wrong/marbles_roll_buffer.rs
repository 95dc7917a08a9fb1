//! Wrong: keeps N, K and the rolls in one array of 10000.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = [0; 10_000];
    for (index, token) in text.split_whitespace().enumerate() {
        numbers[index] = token.parse().unwrap();
    }
    let (mut bags, mut filled) = ([10; 9], [false; 7]);
    for (&face, turn) in numbers[2..].iter().zip((0..numbers[0]).cycle()) {
        bags[turn] += if filled[face] { 1 } else { -1 };
        filled[face] = face != 6 && !filled[face];
        if bags[turn] == 0 {
            return println!("{}", turn + 1);
        }
    }
}
