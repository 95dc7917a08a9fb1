//! Polygon packages. Their programs are shell scripts, so that these tests need only Rust.

use crate::support::Folder;

const TESTS: &str = r#"<test method="manual"/><test method="generated" cmd="gen 2"/><test method="generated" cmd="many" from-file="3"/>"#;
const OWN_TESTS: &str = "<testset><input-path-pattern>own/%02d</input-path-pattern><output-path-pattern>own/%02d.o</output-path-pattern>\
    <answer-path-pattern>own/%02d.a</answer-path-pattern><tests>";

/// In p/. The answer is the input, and only the first input is shipped, with CRLF.
struct Package {
    folder: Folder,
    tests: String,
    groups: &'static str,
    solutions: Vec<(&'static str, String)>,
    verdicts: [&'static str; 2],
    more_assets: &'static str,
}

impl Package {
    fn new() -> Self {
        let folder = Folder::new();
        folder
            .write("p/tests/01", "1\r\n")
            .write("p/own/01", "x\n")
            .write("p/own/01.o", "1")
            .write("p/own/01.a", "2");
        folder.script("p/files/gen.sh", &format!("echo made >> {}; echo $1", folder.absolute("log")));
        folder.script("p/files/many.sh", "echo 3 > 3").script("p/files/check.sh", "cmp -s \"$2\" \"$3\"");
        folder.script(
            "p/files/val.sh",
            "grep -qx '[0-9]' && [ \"$1 $2\" = '--testset tests' ] && [ \"$4\" != closed ]",
        );
        let solutions = vec![("main", "cat".into())];
        Self {
            folder,
            tests: TESTS.into(),
            groups: "",
            solutions,
            verdicts: ["invalid", "wrong-answer"],
            more_assets: "",
        }
    }

    fn written(&self) -> &Folder {
        let Self { folder, tests, groups, verdicts: [of_validator, of_checker], more_assets, .. } = self;
        let listed = self.solutions.iter().enumerate().map(|(index, (tag, body))| {
            folder.script(&format!("p/solutions/{index}.sh"), body);
            format!(r#"<solution tag="{tag}"><source path="solutions/{index}.sh"/></solution>"#)
        });
        let solutions: String = listed.collect();
        let xml = format!(
            r#"<?xml version="1.0" encoding="utf-8"?><problem><judging input-file="" output-file=""><testset name="tests">
            <time-limit>500</time-limit><memory-limit>33554432</memory-limit><test-count>3</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
            <files><executables><executable><source path="files/gen.sh"/></executable>
            <executable><source path="files/many.sh"/><binary path="files/many.exe"/></executable></executables></files>
            <assets><checker><source path="files/check.sh"/>{OWN_TESTS}<test verdict="{of_checker}"/></tests></testset></checker>
            <validators><validator><source path="files/val.sh"/>{OWN_TESTS}<test verdict="{of_validator}"/></tests></testset></validator></validators>
            {more_assets}<solutions>{solutions}</solutions></assets></problem>"#
        );
        folder.write("p/problem.xml", xml)
    }
}

#[test]
fn tests_are_made_once_and_answered_by_the_main_solution_and_the_package_is_not_changed() {
    let mut package = Package::new();
    package.solutions.push(("accepted", "cat".into()));
    let listing = || package.folder.shell("find p -type f | sort | xargs cksum").stdout;
    let (folder, before) = (package.written(), listing());
    folder.judge("verify p --strict").exits(0).says("2 of 2").says("time limit 500 ms");
    // The second time is to see that the generator repeats itself.
    assert_eq!(folder.read("log"), "made\nmade\n");
    let run = folder.json("test p 'tr 3 4'").exits(1).says("the checker rejects it");
    assert_eq!(run.column("verdict"), ["AC", "AC", "WA"]);
    folder.shell(&run.failure("command")).exits(1);
    folder.judge("replay --solution cat").exits(0);
    assert_eq!(listing(), before);
}

#[test]
fn each_tag_is_met_by_its_own_kind_of_solution_and_by_no_other() {
    let mut package = Package::new();
    let act = |steps: &str| format!("exec {} {steps}", package.folder.absolute("actor"));
    for (tag, meets, breaks) in [
        ("accepted", "cat", "abort"),
        ("rejected", "abort", "cat"),
        ("failed", "abort", "cat"),
        ("wrong-answer", "say:0", "abort"),
        ("presentation-error", "say:x", "cat"),
        ("time-limit-exceeded", "spin", "say:0"),
        ("memory-limit-exceeded", "hog:64", "abort"),
        ("time-limit-exceeded-or-accepted", "cat", "say:0"),
        ("time-limit-exceeded-or-memory-limit-exceeded", "hog:64", "cat"),
    ] {
        package.solutions.extend([(tag, act(meets)), (tag, act(breaks))]);
    }
    package.solutions.push(("do-not-run", "false".into()));
    let met: Vec<_> =
        package.written().json("verify p").lines("solution").iter().map(|line| line["met"] == true).collect();
    assert_eq!(met[1..], [true, false].repeat(9));
}

#[test]
fn the_checker_and_the_validator_are_held_to_their_own_tests() {
    for (verdicts, words) in [
        (["valid", "wrong-answer"], "own/01 must be accepted"),
        (["invalid", "ok"], "own/01.o must be accepted"),
        (["invalid", "crashed"], "must make the checker fail"),
    ] {
        Package { verdicts, ..Package::new() }.written().judge("verify p").exits(1).says(words);
    }
}

#[test]
fn groups_have_points_policies_and_dependencies() {
    let in_groups = |last: &str| {
        let tests = TESTS.replace("manual\"", "manual\" group=\"a\" points=\"20\"");
        tests
            .replace("2\"", "2\" group=\"b\" points=\"30\"")
            .replace("3\"", &format!("3\" group=\"{last}\" points=\"50\""))
    };
    let groups = r#"<group name="a" points="20" points-policy="complete-group"/>
        <group name="b" points-policy="each-test"><dependencies><dependency group="a"/></dependencies></group>"#;
    let package = Package { tests: in_groups("b"), groups, ..Package::new() };
    let score =
        |solution: &str| package.written().json(&format!("test p '{solution}'")).summary()["score"].clone();
    assert_eq!([score("cat"), score("tr 2 x"), score("tr 1 x")], [100.0, 70.0, 0.0]);
    let refused = Package { tests: in_groups("closed"), ..Package::new() };
    refused.written().judge("verify p").exits(2).says("test 03 (many").says("files/val.sh refuses it");
}

#[test]
fn a_slip_in_the_groups_is_never_silent() {
    let tests = TESTS.replace("manual\"", "manual\" group=\"a\" points=\"20\"");
    let dependent = r#"<group name="a"><dependencies><dependency group="z"/></dependencies></group>"#;
    for (groups, code, words) in [
        (r#"<group name="b"/>"#, 1, "test 01 is in the group `a`, which <groups> does not list"),
        (r#"<group name="a"/><group name="b"/>"#, 1, "the group b has no test"),
        (r#"<group name="a" points="5"/>"#, 1, "is worth 5, and its tests add up to 20"),
        (r#"<group name="a" points-policy="complete_group"/>"#, 2, "did you mean `complete-group`?"),
        (dependent, 2, "depends on `z`, which has no test"),
    ] {
        let package = Package { tests: tests.clone(), groups, ..Package::new() };
        package.written().judge("verify p --no-skip").exits(code).says(words);
    }
}

#[test]
fn a_file_that_is_not_listed_and_a_generator_that_varies_are_warned_of() {
    for (file, body, words) in [
        ("tests/04", "", "tests/04 is ignored"),
        ("solutions/more.sh", "", "more.sh is ignored"),
        ("files/gen.sh", "echo >> \"$0.runs\"; wc -l < \"$0.runs\"", "gen does not repeat itself on test 02"),
    ] {
        let package = Package::new();
        let folder = package.written().script(&format!("p/{file}"), body);
        folder.judge("verify p").exits(0).says(words);
        folder.judge("verify p --strict").exits(1);
    }
}

#[test]
fn an_interactive_answer_is_what_the_interactor_writes_of_the_main_solution() {
    let mut package = Package {
        more_assets: r#"<interactor><source path="files/talk.sh"/></interactor>"#,
        ..Package::new()
    };
    package.folder.script("p/files/talk.sh", "cat \"$1\"; read reply; echo \"got $reply\" > \"$2\"");
    package.solutions = vec![("main", "head -1".into()), ("wrong-answer", "echo 2".into())];
    package.written().judge("verify p --strict").exits(0).says("2 of 2");
}

#[test]
fn a_package_that_cannot_be_judged_rightly_is_refused_with_the_cause() {
    for (from, to, words) in [
        ("<judging", "<judging run-count=\"2\"", "run-count"),
        ("gen 2", "gem 2", "problem.xml:4: no executable of the package is named `gem`"),
        ("tag=\"main\"", "tag=\"accepted\"", "no solution has the tag `main`"),
        ("files/check.sh", "../check.sh", "lies outside the package"),
        (">3<", ">4<", "counts 4 tests, and lists 3"),
        ("</problem>", "", "problem.xml"),
        ("</solutions>", "<soluton/></solutions>", "expected <solution>, found <soluton>"),
        (
            "</solutions>",
            r#"<solution tag="main"><source path="files/gen.sh"/></solution></solutions>"#,
            "a second solution",
        ),
    ] {
        let package = Package::new();
        let xml = package.written().read("p/problem.xml");
        package.folder.write("p/problem.xml", xml.replace(from, to)).judge("verify p").exits(2).says(words);
    }
}
