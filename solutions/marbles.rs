//! Marbles: play the rolls until a bag is empty.

use std::io;

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let numbers: Vec<usize> =
        text.split_ascii_whitespace().map(|token| token.parse().expect("a number")).collect();
    let (players, rolls) = (numbers[0], &numbers[2..]);
    let (mut bags, mut filled) = (vec![10; players], [false; 7]);
    for (&face, player) in rolls.iter().zip((0..players).cycle()) {
        bags[player] += if filled[face] { 1 } else { -1 };
        filled[face] = face != 6 && !filled[face];
        if bags[player] == 0 {
            println!("{}", player + 1);
            break;
        }
    }
    Ok(())
}
