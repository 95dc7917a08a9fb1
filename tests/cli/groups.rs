//! Groups of tests with scores, in packages and in judge.toml.

use serde_json::Value;

use crate::support::Folder;

const MODERN: &str = "problem_format_version: 2025-09\ntype: scoring";

/// A package in p/ whose answer is its input. `small` has 1 and 2, and `large` has 1, 3 and 4.
fn package(metadata: &str, settings: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", metadata).write("p/.timelimit", "2");
    for name in [
        "sample/0",
        "secret/a-small/1",
        "secret/a-small/2",
        "secret/large/1",
        "secret/large/3",
        "secret/large/4",
    ] {
        for extension in ["in", "ans"] {
            folder.write(&format!("p/data/{name}.{extension}"), &name[name.len() - 1..]);
        }
    }
    for (file, content) in settings {
        folder.write(&format!("p/data/{file}"), content);
    }
    folder.script("p/submissions/accepted/all.sh", "cat");
    folder
}

fn legacy(metadata: &str) -> Folder {
    let settings = [
        ("testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample"),
        ("sample/testdata.yaml", "accept_score: 0"),
        ("secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("secret/a-small/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
        ("secret/large/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
    ];
    package(&format!("type: scoring\n{metadata}"), &settings)
}

/// The total, and each group's verdict and score.
fn standing(line: &Value) -> String {
    let groups = line["groups"].as_array().unwrap().iter();
    let groups = groups.map(|group| format!(", {} {} {}", group["name"], group["verdict"], group["score"]));
    format!("{}{}", line["score"], groups.collect::<String>()).replace('"', "").replace(".0", "")
}

#[test]
fn a_legacy_group_stops_at_its_failure_and_a_shared_test_runs_once() {
    let folder = legacy("");
    folder.script("logs", &format!("read x; echo $x >> {}; echo $x | tr 3 x", folder.absolute("log")));
    let run = folder.json("test p ./logs -j1 --junit r.xml --html r.html").exits(1);
    assert_eq!(
        standing(&run.summary()),
        "30, sample AC 0, secret AC 30, secret/a-small AC 30, secret/large WA 0"
    );
    assert_eq!(run.column("group")[3..], ["secret/large", "secret/large"]);
    assert_eq!(folder.read("log"), "0\n1\n2\n3\n");
    assert!(["r.xml", "r.html"].iter().all(|report| folder.read(report).contains("0 of 100")));
    folder.judge("test p 'tr 3 x'").says("secret/large WA 0 of 100").says("score 30 of 100");
}

#[test]
fn the_default_graders_flags_combine_scores() {
    let folder = legacy("");
    for (flags, expected) in
        [("sum", "WA 20"), ("always_accept avg", "AC 6.6"), ("max", "WA 10"), ("min", "WA 0")]
    {
        folder.write("p/data/secret/large/testdata.yaml", format!("accept_score: 10\ngrader_flags: {flags}"));
        let got = standing(&folder.json("test p 'tr 3 x'").summary());
        assert!(got.contains(&format!("secret/large {expected}")), "{flags}: {got}");
    }
    folder.write("p/data/secret/large/testdata.yaml", "accept_score: 50\ngrader_flags: sum");
    folder.judge("test p cat").exits(3).says("the score 150 is outside the group's range, 0 to 100");
}

#[test]
fn verify_holds_a_submission_to_its_folder_and_its_expected_grades() {
    let folder = legacy("");
    let partial = |body: &str| folder.script("p/submissions/partially_accepted/a.sh", body).judge("verify p");
    partial("# @EXPECTED_GRADES@ AC WA\ntr 3 x").exits(0).says("score 30 of 100");
    partial("# @EXPECTED_GRADES@ WA AC\ntr 3 x").exits(1).says("expected WA in secret/a-small, got AC");
    partial("cat").exits(1).says("expected less than the best score");
    partial("true").exits(1).says("expected AC, got WA");
}

#[test]
fn a_custom_grader_gives_its_groups_result() {
    let folder = legacy("");
    folder.write("p/data/secret/large/testdata.yaml", "grading: custom\ngrader_flags: 7");
    folder.script("p/graders/g.sh", "echo AC $(($1 * $(grep -c AC)))");
    assert_eq!(folder.json("test p 'tr 3 x'").summary()["score"], 44.0);
    folder.script("p/graders/g.sh", "echo AC many").judge("test p cat").exits(3).says("printed \"AC many\"");
}

#[test]
fn a_validators_score_must_be_there_and_be_a_number() {
    let folder = legacy("validation: custom score");
    let with = |body: &str| folder.script("p/output_validators/v.sh", body).json("test p cat");
    assert_eq!(with("cat > \"$3score.txt\"; exit 42").exits(0).summary()["score"], 2.0);
    with("exit 42").exits(3).says("gave it no score");
    with("echo inf > \"$3score.txt\"; exit 42").exits(3).says("inf").says("not a finite number");
    with("echo 1 > \"$3score.txt\"; exit 43").exits(3).says("and yet gave a score");
}

#[test]
fn modern_groups_aggregate_and_depend_on_each_other() {
    let settings = [
        ("secret/a-small/test_group.yaml", "max_score: 40"),
        (
            "secret/large/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a-small",
        ),
    ];
    let folder = package(MODERN, &settings);
    let after = |solution: &str| standing(&folder.json(&format!("test p '{solution}'")).summary());
    assert!(after("tr 3 x").starts_with("80, "));
    assert!(after("tr 2 x").ends_with("secret/a-small WA 0, secret/large null 0"));
    folder.script("p/submissions/some/a.sh", "tr 3 x");
    let declared = |score| {
        folder.write("p/submissions/submissions.yaml", format!("some:\n  score: {score}")).judge("verify p")
    };
    declared("[70, 90]").exits(0);
    declared("100").exits(1).says("expected a score of 100, got 80");
    folder
        .script("p/output_validator/run", "[ $(cat) = 4 ] && echo 0.5 > \"$3score_multiplier.txt\"; exit 42");
    assert!(after("cat").starts_with("90, "));
}

#[test]
fn judge_toml_has_groups_and_declared_scores() {
    let folder = package("", &[]);
    let with = |second: &str, score: u32| {
        let groups =
            format!("[{{ name = 'small', tests = 'secret/a-*', points = 25 }}, {{ {second}, points = 75 }}]");
        let solutions = format!("[{{ program = 'tr 4 x', score = {score} }}]");
        let entry = format!("[problems.own]\ntests = 'p/data'\ngroups = {groups}\nsolutions = {solutions}");
        folder.write("judge.toml", entry).judge("verify")
    };
    with("name = 'secret/large', depends-on = ['small']", 25).exits(0);
    with("name = 'secret/large', scoring = 'sum'", 25).exits(1).says("expected a score of 25, got 75");
    with("name = 'secret/lrage'", 25).exits(2).says("matches no test");
    with("name = 'secret/large', depends-on = ['later']", 25).exits(2).says("not a group before it");
}
