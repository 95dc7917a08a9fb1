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
        let folder = Path::new(argument.unwrap_or_default());
        let is_named = argument.is_some_and(|name| config.names().iter().any(|known| name == *known));
        if is_named || !files::or_current(folder).is_dir() {
            return Ok(Vec::new());
        }
        let mut draft = config.draft(argument)?;
        if draft.origin != Origin::Folder {
            return Ok(Vec::new());
        }
        draft.layers.push(self.overrides());
        let stated = &draft.layers;
        let has_spec = stated.iter().any(|layer| layer.spec.is_some());
        let has_generator = stated.iter().any(|layer| layer.generator.is_some());
        let can_grade = stated.iter().any(|layer| layer.reference.is_some() || layer.checker.is_some())
            || !draft.checkers.is_empty()
            || draft.is_interactive();
        let own = solution.and_then(|solution| Path::new(solution).canonicalize().ok());
        let program = |role: Role, stem: &str, is_there: bool| -> Result<Option<PathBuf>> {
            if is_there || !roles.contains(&role) {
                return Ok(None);
            }
            let mut paths = files::entries(files::or_current(folder))?;
            paths.retain(|path| {
                path.file_stem() == Some(stem.as_ref())
                    && config.languages.of_file(path).is_some()
                    && path.canonicalize().ok() != own
            });
            if let [first, second, ..] = &paths[..] {
                refuse!(
                    "there are both {} and {}; choose one with --{role}",
                    files::name_of(first),
                    files::name_of(second)
                );
            }
            Ok(paths.first().map(|path| folder.join(files::name_of(path))))
        };
        let found = [
            (&mut self.spec, Some(folder.join(SPEC)).filter(|path| !has_spec && path.is_file())),
            (&mut self.generator, program(Role::Generator, "gen", has_spec || has_generator)?),
            (&mut self.reference, program(Role::Reference, "brute", can_grade)?),
        ];
        let take = |(flag, path): (&mut Option<String>, Option<PathBuf>)| {
            Some(flag.insert(path?.to_str()?.into()).clone())
        };
        Ok(found.into_iter().filter_map(take).collect())
    }
}
