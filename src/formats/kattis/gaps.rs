//! What the format asks of a package that this one lacks, and what it asks that the judge does not check.

use std::path::Path;

use super::metadata::Metadata;
use super::programs::{Programs, is_ignored, language_code};
use super::read_as_written;
use crate::error::Result;
use crate::problem::{Draft, Expectation, Grade, Listed, Promised, Skip};
use crate::{files, text};

/// The end of a message about missing tests, if a tool has yet to make them.
pub fn ungenerated(package: &Path) -> &'static str {
    match package.join("generators/generators.yaml").is_file() {
        true => "; generators/generators.yaml has yet to make them, so run BAPCtools' `bt generate`",
        false => "",
    }
}

fn must_pass(listed: &Listed) -> bool {
    let Expectation::Required { requirements, .. } = &listed.expectation else { return false };
    requirements.iter().any(|requirement| requirement.cases.is_none() && requirement.permitted == [Grade::Ac])
        || listed.promises.iter().any(|promise| matches!(promise.promised, Promised::Best(_)))
}

pub fn find(programs: &Programs<'_>, metadata: &Metadata, draft: &mut Draft) -> Result<()> {
    let (package, gaps) = (programs.package, &mut draft.examination.gaps);
    if !draft.tests.iter().any(|test| test.name.starts_with("secret/")) {
        gaps.push(format!("it has no secret test{}", ungenerated(package)));
    }
    if !draft.solutions.iter().any(must_pass) {
        gaps.push("it has no accepted submission".into());
    }
    if draft.validators.is_empty() && !draft.skips.iter().any(|skip| skip.part.starts_with("input_")) {
        gaps.push("it has no input validator".into());
    }
    gaps.extend(metadata.gaps.clone());
    for listed in &draft.solutions {
        let (label, sources) = (&listed.program.label, listed.program.named_files());
        let size: u64 =
            sources.iter().filter_map(|source| source.metadata().ok()).map(|source| source.len()).sum();
        if let Some(limit) = metadata.code_limit.filter(|limit| size > limit.0) {
            gaps.push(format!("{label} is over the code limit of {limit}, so a contest would refuse it"));
        }
        let code = listed
            .program
            .language
            .as_deref()
            .or_else(|| sources.iter().find_map(|source| language_code(source)));
        if code.is_some_and(|code| {
            !metadata.languages.is_empty() && !metadata.languages.iter().any(|known| known == code)
        }) {
            gaps.push(format!(
                "{label} is in none of the `languages` of problem.yaml, so a contest would refuse it"
            ));
        }
    }
    let names: Vec<_> = programs
        .submissions()?
        .into_iter()
        .map(|(folder, path)| Path::new(&folder).join(files::name_of(&path)))
        .collect();
    for pattern in read_as_written(&package.join("submissions/submissions.yaml"), |text| text)?.keys() {
        let matches = |glob: globset::GlobMatcher| {
            names.iter().flat_map(|name| name.ancestors()).any(|name| glob.is_match(name))
        };
        gaps.extend(
            (!files::glob(pattern).is_ok_and(matches))
                .then(|| format!("`{pattern}` in submissions.yaml matches no submission")),
        );
    }
    draft.skips.extend(
        metadata
            .unchecked
            .iter()
            .map(|(key, why)| Skip { part: format!("`{key}` in problem.yaml"), why: (*why).into() }),
    );
    let places = ["data", "submissions", "input_validators"].map(|name| package.join(name));
    let is_meant =
        |file: &&std::path::PathBuf| files::has_extension(file, &["in"]) || language_code(file).is_some();
    let all = files::walk_all(places.into_iter().filter(|place| place.is_dir()))?;
    let is_left_out = |file: &&std::path::PathBuf| {
        file.strip_prefix(package).is_ok_and(|inside| inside.ancestors().any(is_ignored))
    };
    if let [first, others @ ..] = &all.iter().filter(is_meant).filter(is_left_out).collect::<Vec<_>>()[..] {
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", like {}", text::count(others.len(), "other file"))
        };
        draft
            .examination
            .remarks
            .push(format!("{} is ignored{others}, for the format does not allow its name", first.display()));
    }
    Ok(())
}
