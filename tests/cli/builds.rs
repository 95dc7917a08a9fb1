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
