//! The README says only what is so.

use crate::support::{Folder, ROOT, copy};

/// The fenced blocks of one language in a document.
pub fn blocks(document: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{ROOT}/{document}")).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(Into::into))
        .collect()
}

#[test]
#[ignore = "needs C++ and Python"]
fn the_session_in_the_readme_is_what_the_judge_prints() {
    let [session] = &blocks("README.md", "console")[..] else { panic!("expected one session") };
    let (command, shown) = session.strip_prefix("$ ").unwrap().split_once('\n').unwrap();
    let folder = Folder::empty();
    copy(format!("{ROOT}/solutions"), folder.path("solutions"));
    let printed = folder.shell(command).exits(1).stdout;
    // Times and sizes differ from run to run, and the hash in a saved name with each version.
    let steady = |text: &str| -> Vec<String> {
        let lines = text.lines().take_while(|line| !line.starts_with("FAILED"));
        let varies_at = |line: &str| if line.contains("shrunk") { " in " } else { "/failures/" };
        lines.map(|line| line.split(varies_at(line)).next().unwrap().into()).collect()
    };
    assert_eq!(steady(&printed), steady(shown));
}

#[test]
fn the_judge_commands_in_the_readme_run() {
    let folder = Folder::new();
    let blocks = blocks("README.md", "sh").concat();
    let commands: Vec<_> = blocks.lines().filter(|line| line.starts_with("judge ")).collect();
    assert!(commands.len() >= 3);
    for command in commands {
        folder.shell(command).exits(0);
    }
}

#[test]
fn ci_runs_the_cargo_commands_in_the_readme() {
    let script = std::fs::read_to_string(format!("{ROOT}/.ci/run")).unwrap();
    let blocks = blocks("README.md", "sh").concat();
    let commands: Vec<_> = blocks
        .lines()
        .filter(|line| line.starts_with("cargo "))
        .map(|line| line.split('#').next().unwrap().trim())
        .collect();
    assert_eq!(commands.len(), 3);
    for command in commands {
        assert!(script.lines().any(|line| line.contains(command)), "{command}");
    }
}

#[test]
fn the_example_in_the_manual_is_a_sound_judge_toml() {
    let folder = Folder::empty();
    folder.write("guess/tests/1.in", "").write("judge.toml", &blocks("docs/judge-toml.md", "toml")[0]);
    folder.judge("list").exits(0).says("guess interactive");
}

#[test]
#[ignore = "needs Python"]
fn the_example_programs_in_the_manual_work() {
    let folder = Folder::new();
    for program in blocks("docs/own-problems.md", "python") {
        folder.write(program.split([' ', ',', '\n']).nth(1).unwrap(), &program);
    }
    folder.script("bisect", "n=64; for step in 32 16 8 4 2 1 0; do echo $n; read r; case $r in =) exit;; '<') n=$((n - step));; *) n=$((n + step));; esac; done");
    for (solution, judge, code) in [
        ("cat", "checker check.py", 0),
        ("true", "checker check.py", 1),
        ("./bisect", "interactor int.py", 0),
        ("'yes 1'", "interactor int.py", 1),
    ] {
        folder
            .judge(&format!("stress {solution} --generator gen.py --validator val.py --{judge} --seeds 5"))
            .exits(code);
    }
}
