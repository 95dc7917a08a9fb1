//! A game of sugoroku in words, and as data to draw.

use super::analysis::Expectations;
use super::rules::{Board, Direction, Step};
use crate::events::{Story, Track, TrackStep};
use crate::problem::{Referee, Tail};

pub fn tell(board: &Board, die_seed: u64, output: &[u8]) -> Story {
    let mut game = board.start_match(die_seed);
    // A fault is the verdict's to report. The story is the moves up to it.
    let _ = game.hear(output, Tail::Ended);
    let expectations = Expectations::of(board);
    let stranding = stranding(&game.steps, &expectations);
    let losing = stranding.or_else(|| game.steps.iter().position(|step| step.to.is_none()));

    let faces = board.faces.map(|distance| distance.to_string()).join(" ");
    let mut lines = vec![format!(
        "{} squares, start on {}, goal on {}; the faces move {faces}",
        board.squares(),
        board.start,
        board.goal
    )];
    for (index, step) in game.steps.iter().enumerate() {
        let mark = if stranding == Some(index) { "  <- the goal is now out of reach" } else { "" };
        lines.push(line(board, index + 1, step) + mark);
    }
    let track = Track {
        start: board.start,
        goal: board.goal,
        faces: board.faces.to_vec(),
        jumps: board.instructions.clone(),
        dead_ends: (1..=board.squares()).filter(|&square| expectations.is_dead_end(square)).collect(),
        steps: game.steps.iter().map(|step| TrackStep(step.face, step.landed, step.to)).collect(),
        losing_roll: losing.map(|index| index + 1),
    };
    Story { lines, turning_point: losing.map(|index| index + 1), track: Some(track) }
}

/// The index of the move after which the goal could no longer be reached.
pub fn stranding(steps: &[Step], expectations: &Expectations) -> Option<usize> {
    steps.iter().position(|step| step.to.is_some_and(|to| expectations.is_dead_end(to)))
}

pub fn line(board: &Board, roll: usize, step: &Step) -> String {
    let Step { face, from, landed, .. } = *step;
    let side = match step.direction {
        Direction::Stay => return format!("roll {roll}: face {face}, stays on square {from}"),
        Direction::Left => "left",
        Direction::Right => "right",
    };
    let arrival = match step.to {
        None => ", off the board".into(),
        Some(to) if to == landed => format!(" to {to}"),
        Some(to) => format!(" to {landed}, which sends it to {to}"),
    };
    let goal = if step.to == Some(board.goal) { ", the goal" } else { "" };
    format!(
        "roll {roll}: face {face} moves {} {side} from square {from}{arrival}{goal}",
        board.distance(face)
    )
}
