//! Source files as programs, and the build cache.

use crate::support::{Folder, Run};

/// A language whose compiler logs each build, in a cache of the test's own.
fn with_toy_language() -> Folder {
    let folder = Folder::new();
    folder
        .script("toyc", "[ $1 = --version ] && exec cat version; echo >> builds; cp \"$1\" \"$2\"")
        .write("version", "1");
    folder.write("judge.toml", "[languages.toy]\nextensions = [\"toy\"]\nbuild = \"./toyc {source} {binary}\"\nrun = \"cat {binary}\"");
    folder
        .write("1.in", "")
        .write("1.ans", "#include \"part.h\"")
        .write("a.toy", "#include \"part.h\"")
        .write("part.h", "");
    let cache = folder.absolute("cache");
    folder.with_env("XDG_CACHE_HOME", &cache)
}

#[test]
fn a_build_is_reused_until_its_content_headers_flags_or_compiler_change() {
    let folder = with_toy_language();
    let builds = || {
        folder.judge("test a.toy").exits(0);
        folder.read("builds").len()
    };
    assert_eq!([builds(), builds()], [1, 1]);
    let flags = folder.read("judge.toml").replace("{source} {binary}", "{source} {binary} -O2");
    for (count, (file, content)) in (2..).zip([
        ("a.toy", "#include \"part.h\"\n"),
        ("part.h", "new"),
        ("judge.toml", &flags),
        ("version", "2"),
    ]) {
        folder.write(file, content);
        assert_eq!([builds(), builds()], [count, count], "{file}");
    }
}

#[test]
fn judges_that_build_the_same_source_at_once_all_succeed() {
    let folder = with_toy_language();
    for judge in [(); 8].map(|()| folder.command("test a.toy").spawn().unwrap()) {
        Run::from(judge.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(folder.list("cache/judge/builds").len(), 1);
}

#[test]
fn a_rust_module_is_part_of_the_source() {
    let folder = Folder::new();
    folder
        .write("1.in", "")
        .write("1.ans", "1")
        .write("-my sol'n.rs", "mod part; fn main() { print!(\"{}\", part::N) }");
    folder.write("part.rs", "pub const N: u8 = 1;").judge("test \"./-my sol'n.rs\"").exits(0);
    folder.write("part.rs", "pub const N: u8 = 2;").judge("test \"./-my sol'n.rs\"").exits(1);
}

#[test]
fn a_compile_error_is_one_case_with_the_compilers_words() {
    let folder = Folder::new();
    folder.write("bad.rs", "fn main() { absent() }");
    folder.judge("test dice bad.rs").exits(1).says("cannot find function `absent`").says("bad.rs:1");
    assert_eq!(folder.json("stress dice bad.rs").verdict(), "CE compile");
}

fn with_own_cache() -> Folder {
    let folder = Folder::new();
    folder.write("tests/1.in", "").write("tests/1.ans", "1");
    let cache = folder.absolute("cache");
    folder.with_env("XDG_CACHE_HOME", &cache)
}

#[test]
fn whatever_rustc_reads_is_part_of_the_source() {
    let folder = with_own_cache();
    folder.write("a.rs", "mod x; mod y; fn main() { print!(\"{}\", y::z::w::N) }").write("x.rs", "");
    folder.write("y.rs", "pub mod z { pub mod w; }");
    for (value, code) in [(1, 0), (2, 1), (1, 0)] {
        folder.write("y/z/w.rs", format!("pub const N: u8 = {value};")).judge("test a.rs").exits(code);
    }
}

#[test]
fn a_damaged_entry_is_built_again() {
    let folder = with_own_cache();
    folder.write("a.rs", "fn main() { print!(\"1\") }").judge("test a.rs").exits(0);
    for damage in
        ["truncate -s 9999 program", ": > program", "rm program", "chmod -x program", "echo > .manifest"]
    {
        folder.shell(&format!("(cd cache/judge/builds/*/* && {damage}) && judge test a.rs")).exits(0);
    }
}

#[test]
fn a_build_that_writes_a_file_that_it_names_is_still_reused() {
    let folder = with_toy_language();
    folder.script("toyc", "[ $1 = --version ] && exit; echo >> builds; cp $1 $2; echo $2 > $3");
    folder
        .write("judge.toml", folder.read("judge.toml").replace("{source} {binary}", "{source} {binary} log"));
    for source in ["#include \"part.h\"", "#include \"part.h\"\n"] {
        folder.write("a.toy", source).judge("test a.toy").exits(0);
        let builds = folder.read("builds").len();
        folder.judge("test a.toy").exits(0);
        assert!(builds <= 3 && folder.read("builds").len() == builds);
    }
}

#[test]
fn the_cache_keeps_to_its_size_by_dropping_what_was_used_longest_ago() {
    let folder = with_toy_language().with_env("JUDGE_CACHE_LIMIT", "1MiB");
    let builds = |version: usize| {
        folder.write("a.toy", "#include \"part.h\"".to_owned() + &" ".repeat((300 << 10) + version));
        folder.judge("test a.toy").exits(0);
        folder.read("builds").len()
    };
    assert_eq!([1, 2, 3, 1, 4, 1, 2].map(builds), [1, 2, 3, 3, 4, 4, 5]);
    assert_eq!(folder.list("cache/judge/builds").len(), 3);
}

#[test]
fn a_program_that_changes_during_a_run_stops_it() {
    let folder = Folder::new();
    folder.script("solution", "cat; echo 'exit 1' >> solution");
    folder
        .judge("stress ./solution --generator echo --reference cat -j1")
        .exits(2)
        .says("solution changed during the run");
}
