//! The built-in problems, from a folder that holds nothing else.

use crate::support::{Folder, ONE_STEP, ROOT, utf16};

#[test]
fn the_reference_binaries_pass_their_problems() {
    let binaries = [
        env!("CARGO_BIN_EXE_judge-ref-dice"),
        env!("CARGO_BIN_EXE_judge-ref-marbles"),
        env!("CARGO_BIN_EXE_judge-ref-sugoroku"),
    ];
    for (problem, binary) in ["dice", "marbles", "sugoroku"].into_iter().zip(binaries) {
        let folder = Folder::empty();
        folder
            .judge(&format!("test {problem} '{binary}'"))
            .exits(0)
            .says("PASSED")
            .says("slowest")
            .says("memory");
        folder
            .judge(&format!("stress {problem} '{binary}' --seeds 300"))
            .exits(0)
            .says("300 AC")
            .says("families");
        assert_eq!(folder.list(""), [""; 0]);
    }
}

#[test]
fn the_sugoroku_reference_plays_as_well_as_can_be_and_a_plainer_one_does_not() {
    let folder = Folder::new();
    let interval = |solution| {
        let play = folder
            .json(&format!("stress sugoroku solutions/{solution}.rs --family uniform --seeds 1500"))
            .exits(0)
            .summary()["play"]
            .clone();
        [0, 1].map(|end| play["interval"][end].as_f64().unwrap())
    };
    let ([low, high], [plainer, _]) = (interval("sugoroku"), interval("other/sugoroku_nearer"));
    assert!(low < 1.0 && 1.0 < high && plainer > 1.0, "{low} {high} {plainer}");
}

#[test]
fn list_and_show_describe_the_problems() {
    let folder = Folder::empty();
    folder.judge("list").exits(0).says("dice batch 1 s 128 MiB").says("sugoroku interactive 2 s 128 MiB");
    folder.judge("show marbles").exits(0).says("(K - 1) % N + 1");
}

#[test]
fn an_input_is_sent_in_the_exact_layout_however_it_was_saved() {
    let clean = std::fs::read_to_string(format!("{ROOT}/problems/dice/tests/sample.in")).unwrap();
    let crlf = clean.replace('\n', "\r\n");
    let saved = [
        crlf.clone(),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        clean.replace('\n', " \n\n"),
        clean.replace('\n', " "),
        clean.trim().into(),
    ];
    let folder = Folder::new();
    for bytes in saved.map(String::into_bytes).into_iter().chain([utf16(&crlf)]) {
        folder.write("saved.txt", bytes);
        folder.judge("validate dice saved.txt").exits(0);
        folder.judge("validate dice saved.txt --strict").exits(1).says("exact layout");
        folder.judge("test dice 'sh -c \"cat > sent; echo 1 3\"' --input saved.txt").exits(0);
        assert_eq!(folder.read("sent"), clean);
    }
}

#[test]
fn an_input_beyond_the_statements_promise_is_judged_with_a_warning() {
    let folder = Folder::new();
    folder.write("big", "1 3\n1 2 3\n1\n2 2\n".repeat(1001) + "0 0\n");
    folder.judge("test dice solutions/dice.rs --input big").exits(0).says("promises at most 1000 games");
    folder.judge("validate dice big --strict").exits(1);
}

#[test]
fn gen_writes_tests_that_a_correct_solution_passes_and_overwrites_nothing() {
    let folder = Folder::new();
    folder.judge("gen marbles --seed 50 --seeds 12 --out tests").exits(0);
    assert_eq!(folder.judge("gen marbles --seed 53").stdout, folder.read("tests/seed-53.in"));
    folder.judge("test solutions/marbles.rs").exits(0).says("12 AC");
    folder.write("tests/seed-50.in", "mine").judge("gen marbles --seed 50 --out tests").exits(2);
    assert_eq!(folder.read("tests/seed-50.in"), "mine");
}

#[test]
fn the_solution_is_sent_the_faces_of_the_seed() {
    let folder = Folder::new();
    folder.write("board", ONE_STEP);
    let run = folder.json("test sugoroku './actor lines:4 stay:11' --input board --seed 42");
    assert_eq!(
        folder.read(&run.failure("stdin")),
        ONE_STEP.to_owned() + &"4 4 3 2 2 5 6 4 1 3 1 2 ".replace(' ', "\n")
    );
}

#[test]
fn a_person_can_play_and_a_typo_costs_nothing() {
    let folder = Folder::new();
    folder.write("board", ONE_STEP);
    folder
        .shell("printf '0\\nx\\n1\\n' | judge play sugoroku --input board")
        .exits(0)
        .says("is not a move")
        .says("You won in 2 rolls");
    folder.shell("echo -1 | judge play sugoroku --input board").exits(1).says("off the board");
    folder.judge("play sugoroku --seed 3").exits(1).says("You gave up");
    folder.judge("play dice").exits(2);
}

#[test]
fn doctor_and_completions_describe_this_judge() {
    let folder = Folder::empty();
    let checks = folder.json("doctor").exits(0).lines("check");
    assert!(
        ["limits", "rust"]
            .iter()
            .all(|name| checks.iter().any(|check| check["name"] == *name && check["works"] == true))
    );
    folder.judge("completions bash").exits(0).says("--first-seed");
}
