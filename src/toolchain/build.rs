//! Source files to a command that runs them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cache::{self, Workshop};
use super::language::{Language, Template};
use super::{Options, Toolchain, Unavailable, includes, java, tools};
use crate::digest::Digest;
use crate::error::{OrMachine, Result};
use crate::files;
use crate::process::Command;

/// What the JVM keeps resident besides its heap.
const RUNTIME_OVERHEAD_MIB: u64 = 64;

type Values = BTreeMap<&'static str, Vec<String>>;

pub struct Built {
    pub command: Command,
    /// What it must be able to read in order to run.
    pub needs: Vec<PathBuf>,
}

pub struct Build<'a> {
    pub toolchain: &'a Toolchain,
    pub language: &'a Language,
    pub root: PathBuf,
    pub sources: Vec<PathBuf>,
    pub entry: Option<&'a str>,
    pub options: &'a Options,
}

impl Build<'_> {
    pub fn run(&self) -> Result<Result<Built, Unavailable>> {
        if let Err(why) = self.toolchain.check_installed(self.language) {
            return Ok(Err(Unavailable::NotInstalled(why)));
        }
        let mut needs =
            self.sources.iter().map(|source| files::absolute(source)).collect::<Result<Vec<_>>>()?;
        let mut values = self.values(files::absolute)?;
        if let Some(template) = self.build_template() {
            let folder = match self.compile(&template)? {
                Ok(folder) => folder,
                Err(words) => return Ok(Err(Unavailable::DoesNotCompile(words))),
            };
            values.extend(output_values(&folder));
            needs.push(folder);
        }
        let template = self.language.run.clone().unwrap_or_default();
        if template.mentions("main") {
            let Some(class) = self.main_class()? else {
                return Ok(Err(Unavailable::DoesNotCompile(
                    b"no class has a method `public static void main(String[] args)`\n".into(),
                )));
            };
            values.insert("main", vec![class]);
        }
        let mut command = self.command(&template.fill(&values))?;
        needs.extend(tools::installation(&command.program));
        if self.is_sanitized() {
            // Leaks are no fault in a contest, and the default quarantine alone passes most limits.
            command.env = vec![
                ("ASAN_OPTIONS".into(), "detect_leaks=0:quarantine_size_mb=16".into()),
                ("UBSAN_OPTIONS".into(), "print_stacktrace=1".into()),
            ];
        }
        Ok(Ok(Built { command, needs }))
    }

    fn is_sanitized(&self) -> bool {
        self.options.sanitize && self.language.sanitize.is_some()
    }

    fn build_template(&self) -> Option<Template> {
        let mut template = self.language.build.clone()?;
        template.0.extend(
            self.language.sanitize.iter().filter(|_| self.is_sanitized()).flat_map(|flags| flags.0.clone()),
        );
        Some(template)
    }

    /// The folder of the finished build, or the compiler's words.
    fn compile(&self, template: &Template) -> Result<Result<PathBuf, Vec<u8>>> {
        let here = files::absolute(&self.language.folder)?;
        // Short paths keep the compiler's messages short, and let a copied project share builds.
        let mut values = self.values(|path| {
            files::absolute(path).map(|path| path.strip_prefix(&here).map_or(path.clone(), as_argument))
        })?;
        loop {
            let key = self.key(&template.fill(&values))?;
            let target = cache::build_folder(&key)?;
            if target.is_dir() {
                return Ok(Ok(target));
            }
            let unbuilt = values.clone();
            let mut workshop =
                Workshop::open(&target, self.readable_while_compiling(template)?, &self.toolchain.cancel)?;
            let renamed = self.copy_under_class_name(&workshop.folder, &mut values)?;
            values.extend(output_values(&workshop.folder));
            let mut command = self.command(&template.fill(&values))?;
            let is_visible =
                self.options.sandbox.is_none() || files::absolute(&self.root)?.starts_with(&here);
            command.folder = is_visible.then(|| here.clone());
            if let Some(words) = workshop.run(&command)? {
                return Ok(Err(match renamed {
                    Some(copy) => {
                        String::from_utf8_lossy(&words).replace(&copy, &unbuilt["source"][0]).into_bytes()
                    }
                    None => words,
                }));
            }
            values = unbuilt;
            // A file saved during the build must not leave its binary under the old content's name.
            if self.key(&template.fill(&values))? == key {
                return workshop.publish(&target).map(|()| Ok(target));
            }
        }
    }

    fn key(&self, words: &[String]) -> Result<String> {
        let mut digest = Digest::default();
        digest
            .add([u8::from(self.options.sandbox.is_some())])
            .add(self.toolchain.identity(&words[0], &self.language.folder));
        for word in words {
            digest.add(word);
        }
        let named =
            words[1..].iter().map(|word| self.language.folder.join(word)).filter(|path| path.is_file());
        let inputs: Vec<PathBuf> = self.sources.iter().cloned().chain(named).collect();
        for (_, content) in includes::closure(&inputs, &includes::search_path(words, &self.language.folder))?
        {
            digest.add(content);
        }
        Ok(digest.name())
    }

    /// The sources, and the headers beside them that they include. Nothing else, for an
    /// `#include` can read any file that the compiler can.
    fn readable_while_compiling(&self, template: &Template) -> Result<Option<Vec<PathBuf>>> {
        let Some(allowed) = &self.options.sandbox else { return Ok(None) };
        let root = self.root.canonicalize().or_machine("find the solution's folder")?;
        let is_header = |path: &PathBuf| {
            path.canonicalize().is_ok_and(|real| {
                real.starts_with(&root) && matches!(files::extension_of(&real), "h" | "hh" | "hpp")
            })
        };
        let headers =
            includes::closure(&self.sources, &[])?.into_iter().map(|(path, _)| path).filter(is_header);
        let mut readable = headers
            .chain(self.sources.clone())
            .map(|path| files::absolute(&path))
            .collect::<Result<Vec<_>>>()?;
        readable.extend(
            self.toolchain
                .find(&template.0[0], &self.language.folder)
                .iter()
                .flat_map(|tool| tools::installation(tool)),
        );
        Ok(Some([readable, allowed.clone()].concat()))
    }

    /// javac insists that a public class be in a file of its name. Gives the path of the copy.
    fn copy_under_class_name(&self, folder: &Path, values: &mut Values) -> Result<Option<String>> {
        let [source] = &self.sources[..] else { return Ok(None) };
        if files::extension_of(source) != "java" {
            return Ok(None);
        }
        let content = crate::text::normalize(files::read(source, files::DATA_LIMIT)?);
        let class = java::outline(&String::from_utf8_lossy(&content)).public_class.unwrap_or("Main".into());
        let copy = folder.join(class + ".java");
        std::fs::write(&copy, content).or_machine(files::writing_cache(folder))?;
        values.extend(["source", "sources"].map(|name| (name, vec![text_of(&copy)])));
        Ok(Some(text_of(&copy)))
    }

    fn main_class(&self) -> Result<Option<String>> {
        let mut classes = Vec::new();
        for source in &self.sources {
            let content = crate::text::normalize(files::read(source, files::DATA_LIMIT)?);
            classes.extend(java::outline(&String::from_utf8_lossy(&content)).main_class);
        }
        Ok(self
            .entry
            .map(str::to_owned)
            .or_else(|| classes.into_iter().min_by_key(|class| !class.ends_with("Main"))))
    }

    fn values(&self, spell: impl Fn(&Path) -> Result<PathBuf>) -> Result<Values> {
        let is_main = |source: &&PathBuf| match self.entry {
            Some(entry) => source.ends_with(entry),
            None => {
                source.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
            }
        };
        let main = self.sources.iter().find(is_main).unwrap_or(&self.sources[0]);
        let spelled = |path: &PathBuf| spell(path).map(|path| text_of(&path));
        let memory = self.options.memory.in_mib().max(32);
        let number = |value: u64| vec![value.to_string()];
        Ok(Values::from([
            ("source", vec![spelled(main)?]),
            ("sources", self.sources.iter().map(spelled).collect::<Result<_>>()?),
            ("source_folder", vec![spelled(&self.root)?]),
            ("memory_mib", number(memory)),
            ("heap_mib", number(memory.saturating_sub(RUNTIME_OVERHEAD_MIB).max(32))),
            ("reserve_mib", number(memory * 4)),
            // The JVM allows no more than 1 GiB.
            ("stack_kib", number(memory.min(1024) * 1024)),
        ]))
    }

    fn command(&self, words: &[String]) -> Result<Command> {
        let program = match self.toolchain.find(&words[0], &self.language.folder) {
            Some(tool) => tool,
            None => files::absolute(Path::new(&words[0]))?,
        };
        Ok(Command { program, args: words[1..].iter().map(Into::into).collect(), ..Command::default() })
    }
}

/// Builds a folder that has its own `build` or `run` script, in a copy.
pub fn by_scripts(
    toolchain: &Toolchain,
    root: &Path,
    options: &Options,
) -> Result<Result<Built, Unavailable>> {
    let members = files::walk(root)?;
    let mut digest = Digest::default();
    digest.add([u8::from(options.sandbox.is_some())]);
    for member in &members {
        digest
            .add(text_of(member.strip_prefix(root).unwrap_or(member)))
            .add(files::read(member, files::DATA_LIMIT)?);
    }
    let target = cache::build_folder(&digest.name())?;
    if !target.is_dir() {
        let mut workshop = Workshop::open(&target, options.sandbox.clone(), &toolchain.cancel)?;
        files::copy_folder(root, &workshop.folder).or_machine(files::writing_cache(&target))?;
        // Archives and staging lose the permission to execute.
        let script =
            "chmod +x build run 2>/dev/null; if [ -f build ]; then ./build || exit; fi; chmod +x run";
        let args = vec!["-c".into(), script.into()];
        let command = Command {
            program: "/bin/sh".into(),
            args,
            folder: Some(workshop.folder.clone()),
            ..Command::default()
        };
        if let Some(words) = workshop.run(&command)? {
            return Ok(Err(Unavailable::DoesNotCompile(words)));
        }
        workshop.publish(&target)?;
    }
    let command = Command { program: target.join("run"), folder: Some(target.clone()), ..Command::default() };
    Ok(Ok(Built { command, needs: vec![target] }))
}

fn output_values(folder: &Path) -> Values {
    [("folder", vec![text_of(folder)]), ("binary", vec![text_of(&folder.join("program"))])].into()
}

/// A relative path that no compiler takes for an option.
fn as_argument(path: &Path) -> PathBuf {
    if text_of(path).starts_with(['-', '@']) {
        Path::new(".").join(path)
    } else {
        files::or_current(path).to_owned()
    }
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
