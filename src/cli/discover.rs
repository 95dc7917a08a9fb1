//! The files that a contestant keeps beside a solution: input.spec, gen.* and brute.*.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::options::ProgramFlags;
use crate::config::Config;
use crate::error::{Result, refuse};
use crate::files;
use crate::problem::{Origin, Role};

const SPEC: &str = "input.spec";

impl ProgramFlags {
    /// Takes from the problem's folder, as if flags had named them, a spec and the programs for these
    /// roles that the problem lacks. Gives their names.
    pub fn discover(
        &mut self,
        config: &Config,
        argument: Option<&OsStr>,
        roles: &[Role],
        solution: Option<&OsStr>,
    ) -> Result<Vec<String>> {
        let (folder, draft) = (Path::new(argument.unwrap_or_default()), config.draft(argument)?);
        let is_named = argument.is_some_and(|name| config.names().iter().any(|known| name == *known));
        if is_named || draft.origin != Origin::Folder || !files::or_current(folder).is_dir() {
            return Ok(Vec::new());
        }
        let stated = [&draft.layers[..], &[self.overrides()]].concat();
        let has_spec = stated.iter().any(|layer| layer.spec.is_some());
        let has_generator = stated.iter().any(|layer| layer.generator.is_some());
        let can_grade = stated.iter().any(|layer| layer.reference.is_some() || layer.checker.is_some())
            || !draft.checkers.is_empty();
        let own = solution.and_then(|solution| Path::new(solution).canonicalize().ok());
        let program = |stem: &str, flag: &str| -> Result<Option<PathBuf>> {
            let mut paths = files::entries(files::or_current(folder))?;
            paths.retain(|path| {
                path.file_stem() == Some(stem.as_ref())
                    && config.languages.of_file(path).is_some()
                    && path.canonicalize().ok() != own
            });
            if let [first, second, ..] = &paths[..] {
                refuse!(
                    "there are both {} and {}; choose one with {flag}",
                    files::name_of(first),
                    files::name_of(second)
                );
            }
            Ok(paths.first().map(|path| folder.join(files::name_of(path))))
        };
        let wants = |role, is_there: bool| roles.contains(&role) && !is_there;
        let found = [
            (&mut self.spec, Some(folder.join(SPEC)).filter(|path| !has_spec && path.is_file())),
            (
                &mut self.generator,
                if wants(Role::Generator, has_spec || has_generator) {
                    program("gen", "--generator")?
                } else {
                    None
                },
            ),
            (
                &mut self.reference,
                if wants(
                    Role::Reference,
                    can_grade
                        || draft.is_interactive()
                        || stated.iter().any(|layer| layer.interactor.is_some()),
                ) {
                    program("brute", "--reference")?
                } else {
                    None
                },
            ),
        ];
        let take = |(flag, path): (&mut Option<String>, Option<PathBuf>)| {
            Some(flag.insert(path?.to_str()?.into()).clone())
        };
        Ok(found.into_iter().filter_map(take).collect())
    }
}
