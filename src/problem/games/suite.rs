//! A game's statement and fixed tests, from its embedded folder.

use serde::Deserialize;

use super::Game;
use crate::embedded;
use crate::error::{Error, Result};
use crate::problem::{Source, Test};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    /// Seeds of the die for the tests in files, by name.
    #[serde(default)]
    dice: std::collections::BTreeMap<String, u64>,
    generated: Vec<Pin>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pin {
    family: String,
    seed: u64,
    sha256: String,
}

impl Game {
    fn file(&self, name: &str) -> Option<&'static [u8]> {
        embedded::PROBLEMS.get_file(format!("{}/{name}", self.name)).map(|file| file.contents())
    }

    pub fn statement(&self) -> &'static [u8] {
        self.file("statement.md").unwrap_or_default()
    }

    /// The tests in files, samples first, then the generated ones.
    pub fn tests(&self) -> Result<Vec<Test>> {
        let broken = |cause: &dyn std::fmt::Display| {
            Error::Usage(format!("problems/{}/suite.toml: {cause}", self.name))
        };
        let suite: Suite =
            toml::from_slice(self.file("suite.toml").unwrap_or_default()).map_err(|cause| broken(&cause))?;
        let folder = embedded::PROBLEMS.get_dir(format!("{}/tests", self.name));
        let mut tests = Vec::new();
        for file in folder.into_iter().flat_map(|folder| folder.files()) {
            if let Some(name) = crate::files::name_of(file.path()).strip_suffix(".in") {
                let answer = self.file(&format!("tests/{name}.ans"));
                let source = Source::Embedded { path: file.path(), input: file.contents(), answer };
                tests.push(Test { die_seed: suite.dice.get(name).copied(), ..Test::new(name, source) });
            }
        }
        tests.sort_by_key(|test| (!test.name.starts_with("sample"), test.name.clone()));
        for Pin { family, seed, sha256 } in suite.generated {
            let name = format!("{family}-{seed}");
            let family = self
                .family_named(&family)
                .ok_or_else(|| broken(&format!("there is no family `{family}`")))?;
            tests.push(Test::new(
                name,
                Source::Generated { seed, family: Some(family), sha256: Some(sha256) },
            ));
        }
        Ok(tests)
    }
}
