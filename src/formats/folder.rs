//! A plain folder of `.in` files with their answers.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files;
use crate::problem::{Draft, Source, Test, TestFolder};

/// Where a problem's folder may keep its tests, besides in itself.
const NESTED: [&str; 2] = ["test", "tests"];

pub const ANSWER_EXTENSIONS: [&str; 2] = ["ans", "out"];

pub fn may_be_test_data(path: &Path) -> bool {
    files::has_extension(path, &["in"]) || files::has_extension(path, &ANSWER_EXTENSIONS)
}

pub fn is_named_for_tests(folder: &Path) -> bool {
    NESTED.iter().any(|name| folder.ends_with(name))
}

/// The problem of a folder: its own tests, and those in its test/ and tests/.
pub fn load(folder: &Path) -> Result<Draft> {
    let mut inputs = files::entries(folder)?;
    inputs.extend(files::walk_all(
        NESTED.map(|name| folder.join(name)).into_iter().filter(|nested| nested.is_dir()),
    )?);
    let place =
        if folder.as_os_str().is_empty() { "the current folder".into() } else { folder.to_string_lossy() };
    let if_empty = format!(
        "no .in file is in {place}, or in a test/ or tests/ there; add some, or name a problem (see `judge list`)"
    );
    Ok(Draft {
        tests: tests_among(inputs),
        test_folder: Some(TestFolder { path: folder.to_owned(), trees: &NESTED, if_empty }),
        ..Draft::blank(files::real_name(folder))
    })
}

/// Gives a problem the tests at or below a folder, in place of its own.
pub fn replace_tests(draft: &mut Draft, folder: PathBuf) -> Result<()> {
    draft.tests = tests_among(files::walk(&folder)?);
    draft.scoring.groups = None;
    draft.tests.iter_mut().for_each(|test| test.extras = draft.extras.clone());
    let if_empty = format!("no .in file is in {}", folder.display());
    draft.test_folder = Some(TestFolder { path: folder, trees: &[""], if_empty });
    Ok(())
}

/// Names each test by its path from the folder that they all share, in natural order.
fn tests_among(mut inputs: Vec<PathBuf>) -> Vec<Test> {
    inputs.retain(|path| files::has_extension(path, &["in"]) && !path.is_dir() && !is_build_template(path));
    let is_shared = |folder: &&Path| inputs.iter().all(|input| input.starts_with(folder));
    let shared =
        inputs.first().and_then(|first| first.ancestors().skip(1).find(is_shared)).unwrap_or(Path::new(""));
    let named = |input: &PathBuf| {
        let name = input.strip_prefix(shared).unwrap_or(input).with_extension("");
        Test::new(name.to_string_lossy(), source_of(input))
    };
    let mut tests: Vec<Test> = inputs.iter().map(named).collect();
    tests.sort_by(|a, b| natord::compare(&a.name, &b.name));
    tests
}

fn is_build_template(path: &Path) -> bool {
    matches!(files::name_of(path).as_str(), "Makefile.in" | "MANIFEST.in" | "config.h.in")
}

/// Where an input's answer may be, however its extension is capitalised.
pub fn answer_candidates(input: &Path) -> impl Iterator<Item = PathBuf> {
    let spell = |extension: &str, capitals: u8| -> String {
        let letter = |(index, letter): (usize, char)| {
            if capitals >> index & 1 == 1 { letter.to_ascii_uppercase() } else { letter }
        };
        extension.char_indices().map(letter).collect()
    };
    (0..8).flat_map(move |capitals| {
        ANSWER_EXTENSIONS.map(|extension| input.with_extension(spell(extension, capitals)))
    })
}

/// An input file with the answer that lies beside it, if one does.
pub fn source_of(input: &Path) -> Source {
    // `a.out` beside `a.in` is as likely to be the compiler's output as an answer.
    let is_answer = |path: &PathBuf| path != input && path.is_file() && !crate::toolchain::is_binary(path);
    Source::Files { input: input.to_owned(), answer: answer_candidates(input).find(is_answer) }
}
