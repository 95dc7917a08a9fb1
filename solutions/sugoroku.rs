//! Sugoroku: play for the least expected number of rolls.
//!
//! Squares are settled cheapest first. If k faces lead from a square to settled ones, and the piece
//! stays on the others, its expectation is (6 + the sum of those k) / k.

use std::io::{self, BufRead};

struct Board {
    faces: Vec<i32>,
    instructions: Vec<i32>,
}

impl Board {
    /// Where a move ends, if it stays on the board. Squares are counted from 0.
    fn after(&self, square: usize, face: usize, direction: i32) -> Option<usize> {
        if direction == 0 {
            return Some(square);
        }
        let landed = square as i32 + direction * self.faces[face];
        self.instructions
            .get(usize::try_from(landed).ok()?)
            .map(|instruction| (landed + instruction) as usize)
    }

    fn expected_rolls(&self, goal: usize) -> Vec<f64> {
        let squares = self.instructions.len();
        let mut arrivals = vec![Vec::new(); squares];
        for (from, face) in (0..squares).flat_map(|from| (0..6).map(move |face| (from, face))) {
            for to in [-1, 1].into_iter().filter_map(|direction| self.after(from, face, direction)) {
                arrivals[to].push((from, face));
            }
        }
        let mut expected = vec![f64::INFINITY; squares];
        let mut useful = vec![[None; 6]; squares];
        let mut open: Vec<usize> = (0..squares).collect();
        expected[goal] = 0.0;
        while let Some(index) =
            (0..open.len()).min_by(|&a, &b| expected[open[a]].total_cmp(&expected[open[b]]))
        {
            let square = open.swap_remove(index);
            for &(from, face) in &arrivals[square] {
                if expected[from] > expected[square] && useful[from][face].is_none() {
                    useful[from][face] = Some(expected[square]);
                    let known = || useful[from].iter().flatten();
                    expected[from] = (6.0 + known().sum::<f64>()) / known().count() as f64;
                }
            }
        }
        expected
    }
}

fn main() {
    let mut lines = io::stdin().lock().lines();
    let mut next_line = || -> Vec<i32> {
        let line = lines.next().and_then(Result::ok).expect("a line");
        line.split_ascii_whitespace().map(|token| token.parse().expect("a number")).collect()
    };
    let (_, faces, ends, instructions) = (next_line(), next_line(), next_line(), next_line());
    let (mut square, goal) = (ends[0] as usize - 1, ends[1] as usize - 1);
    let board = Board { faces, instructions };
    let expected = board.expected_rolls(goal);
    while square != goal {
        let face = next_line()[0] as usize - 1;
        let choices = [0, -1, 1]
            .into_iter()
            .filter_map(|direction| Some((direction, board.after(square, face, direction)?)));
        let (direction, to) =
            choices.min_by(|a, b| expected[a.1].total_cmp(&expected[b.1])).expect("staying is legal");
        // Standard output is flushed at the end of each line.
        println!("{direction}");
        square = to;
    }
}
