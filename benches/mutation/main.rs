//! How many mechanical mutants of correct solutions each way of testing catches.
//!
//!     cargo bench --bench mutation               the held-out solutions
//!     cargo bench --bench mutation -- tuning     those that the generators may be tuned against

mod mutate;

use std::path::Path;
use std::process::{Command, Stdio};

/// Each method's name, command and flags. The last only tells wrong mutants from harmless ones.
const METHODS: [(&str, &str, &[&str]); 4] = [
    ("`judge test`", "test", &["--fail-fast"]),
    ("`judge stress`", "stress", &["--no-shrink"]),
    ("Uniform generator", "stress", &["--no-shrink", "--family", "uniform"]),
    ("long run", "stress", &["--no-shrink", "--first-seed", "1001", "--seeds", "4000"]),
];

fn main() {
    let folder = if std::env::args().any(|argument| argument == "tuning") {
        "solutions/other"
    } else {
        "benches/mutation/held_out"
    };
    let scratch = tempfile::tempdir().unwrap();
    let mut rows = Vec::new();
    for problem in ["dice", "marbles", "sugoroku"] {
        let source =
            std::fs::read_to_string(format!("{}/{folder}/{problem}.c", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(
            catches(scratch.path(), problem, &source),
            Some([false; 4]),
            "{problem}.c itself must pass"
        );
        let (mut built, mut wrong, mut caught) = (0, 0, [0; 3]);
        for mutant in mutate::mutants(&source) {
            let Some(results) = catches(scratch.path(), problem, &mutant.source) else { continue };
            built += 1;
            wrong += usize::from(results.contains(&true));
            caught.iter_mut().zip(results).for_each(|(count, was_caught)| *count += usize::from(was_caught));
            let escaped: Vec<_> = METHODS[..2]
                .iter()
                .zip(results)
                .filter(|(_, was_caught)| !was_caught)
                .map(|(method, _)| method.0)
                .collect();
            match (results.contains(&true), &escaped[..]) {
                (true, []) => {}
                (true, _) => {
                    eprintln!("wrong, escapes {}: {problem}.c:{}", escaped.join(" and "), mutant.description)
                }
                (false, _) => eprintln!("never fails: {problem}.c:{}", mutant.description),
            }
        }
        rows.push(format!(
            "| {problem} | {built} | {wrong} | {} |",
            caught.map(|count| count.to_string()).join(" | ")
        ));
    }
    println!("| Problem | Mutants | Shown wrong | {} | {} | {} |", METHODS[0].0, METHODS[1].0, METHODS[2].0);
    println!("|---|---|---|---|---|---|\n{}", rows.join("\n"));
}

/// Whether each method fails the source, or `None` if it does not compile.
fn catches(scratch: &Path, problem: &str, source: &str) -> Option<[bool; 4]> {
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(scratch).env_remove("LD_LIBRARY_PATH");
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().code()
    };
    std::fs::write(scratch.join("mutant.c"), source).unwrap();
    // Trapping on a bad index keeps the score from depending on what lies past an array.
    if run(
        "cc",
        &["-O1", "-w", "-fsanitize=bounds", "-fsanitize-undefined-trap-on-error", "mutant.c", "-o", "mutant"],
    ) != Some(0)
    {
        return None;
    }
    let mut results = [false; 4];
    for (index, (_, command, flags)) in METHODS.into_iter().enumerate() {
        if index < 3 || !results.contains(&true) {
            let code = run(
                env!("CARGO_BIN_EXE_judge"),
                &[&[command, problem, "./mutant", "--time-limit", "100ms"], flags].concat(),
            );
            assert!(matches!(code, Some(0 | 1)), "the judge exited with {code:?}");
            results[index] = code == Some(1);
        }
    }
    Some(results)
}
