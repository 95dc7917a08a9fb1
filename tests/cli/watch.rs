//! `judge test --watch`.

use std::fs::{self, File};

use rustix::process::Signal;

use crate::support::{Folder, Run, eventually, signal};

struct Watching(std::process::Child);

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_save_by_renaming_cancels_the_run_and_starts_again_with_the_last_failure() {
    let folder = Folder::new();
    for name in ["1", "2", "3"] {
        folder.write(&format!("{name}.in"), name).write(&format!("{name}.ans"), name);
    }
    // `script` saves by renaming, as many editors do.
    folder.script("solution", "tr 2 x");
    let mut command = folder.command("test ./solution --watch --json --time-limit 60s -j1");
    let mut judge = Watching(command.stdout(File::create(folder.path("log")).unwrap()).spawn().unwrap());
    let log = || Run { code: 0, stdout: folder.read("log"), stderr: String::new() };
    let last_summary_has = |words: &str| {
        log().stdout.lines().last().is_some_and(|line| line.contains("\"summary\"") && line.contains(words))
    };
    eventually("the first run fails", || last_summary_has("\"WA\":1"));

    folder.script("solution", "touch started; sleep 30");
    eventually("the second run starts", || folder.path("started").exists());
    folder.script("solution", "cat");
    eventually("the third run passes", || last_summary_has("{\"AC\":3}"));
    assert!(log().column("case").ends_with(&["2", "1", "3"].map(String::from)));

    folder.write("4.ans", "4");
    fs::copy(folder.path("4.ans"), folder.path("4.in")).unwrap();
    eventually("a new test is run", || last_summary_has("{\"AC\":4}"));
    folder.write("tests/new/5.IN", "5").write("tests/new/5.OUT", "5");
    eventually("a test in a new folder is run", || last_summary_has("{\"AC\":5}"));
    folder.write("tests/new/5.OUT", "6");
    eventually("an edited answer is used", || last_summary_has("\"WA\":1"));
    signal(&judge.0, Signal::INT);
    assert_eq!(judge.0.wait().unwrap().code(), Some(130));
}
