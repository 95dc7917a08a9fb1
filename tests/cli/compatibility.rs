//! What a release stored opens in every later one. Never edit tests/stored: add a folder to it.

use crate::support::{Folder, ROOT, copy};

fn stored(format: &str) -> Folder {
    let folder = Folder::new();
    copy(format!("{ROOT}/tests/stored/{format}/."), folder.path(""));
    folder
}

#[test]
fn failures_of_format_1_replay() {
    let folder = stored("1");
    assert_eq!(folder.json("replay refereed").verdict(), "WA off-board");
    assert_eq!(folder.json("replay checked").verdict(), "WA rejected");
    folder.judge("replay checked --solution './sum right'").exits(0);
}

#[test]
fn results_of_format_1_merge() {
    stored("1")
        .judge("merge shard-1.json shard-2.json --html page.html")
        .exits(1)
        .says("WA (roll-limit) on seed-4");
}

#[test]
fn a_failure_of_a_later_format_is_refused() {
    let folder = stored("1");
    folder
        .write("refereed/failure.json", r#"{"format": 2}"#)
        .judge("replay refereed")
        .exits(2)
        .says("upgrade");
}
