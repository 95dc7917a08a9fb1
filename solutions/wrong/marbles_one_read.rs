//! Wrong: takes one read of 4096 bytes for the whole input.

fn main() {
    let mut buffer = [0; 4096];
    let length = std::io::Read::read(&mut std::io::stdin(), &mut buffer).unwrap();
    let text = String::from_utf8_lossy(&buffer[..length]);
    let numbers: Vec<usize> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (mut bags, mut filled) = ([10; 9], [false; 7]);
    for (&face, turn) in numbers[2..].iter().zip((0..numbers[0]).cycle()) {
        bags[turn] += if filled[face] { 1 } else { -1 };
        filled[face] = face != 6 && !filled[face];
        if bags[turn] == 0 {
            return println!("{}", turn + 1);
        }
    }
}
