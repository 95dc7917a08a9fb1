//! `judge test --watch`.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{sleep, timeout};

use super::runner::{Shell, blocking};
use super::test;
use crate::error::{Error, Result, exit};
use crate::events::Job;
use crate::problem::{Source, folder};
use crate::report::style::FAINT;
use crate::toolchain::Toolchain;
use crate::{config, files};

/// An editor's save is several events. They are over when this long has passed without one.
const SETTLING: Duration = Duration::from_millis(60);
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

pub fn run(args: test::Args, shell: &Shell) -> Result<u8> {
    shell.listening(async {
        let (sender, mut saves) = unbounded_channel();
        let mut watched = Watched::default();
        let mut last_failure = None;
        loop {
            watched.refresh(&args, shell)?;
            let _watcher = watched.watch(sender.clone())?;
            let round = Shell { cancel: shell.cancel.child(), ..shell.clone() };
            let (superseded, args, first) = (round.cancel.clone(), args.clone(), last_failure.clone());
            let mut running = std::pin::pin!(blocking(move || {
                round.report(Job::Test, &args.flags.reports, |journal| {
                    test::once(&args, &round, journal, Option::as_deref(&first))
                })
            }));
            let (ending, is_stale) = tokio::select! {
                ending = &mut running => (ending?, false),
                _ = saves.recv() => {
                    superseded.cancel();
                    (running.await?, true)
                }
            };
            last_failure = ending
                .summary
                .and_then(|summary| summary.failure)
                .map(|failure| failure.case)
                .filter(|case| case != "build")
                .or(last_failure);
            if !is_stale && !shell.cancel.is_cancelled() {
                shell.console.complain(&format!("\n{FAINT}watching for changes; Ctrl-C ends{FAINT:#}\n"));
                while !shell.cancel.is_cancelled() && timeout(SETTLING, saves.recv()).await.is_err() {}
            }
            if shell.cancel.is_cancelled() {
                return Ok(shell.cancel.signal().map_or(exit::JUDGE_ERROR, exit::by_signal));
            }
            sleep(SETTLING).await;
            while saves.try_recv().is_ok() {}
            if std::io::stdout().is_terminal() && !shell.global.json {
                shell.console.print_exactly(CLEAR_SCREEN);
            }
        }
    })
}

/// Real paths. They only grow, so that a file that is missing for a moment is not forgotten.
#[derive(Clone, Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    /// Any test that appears in these counts too.
    test_folders: BTreeSet<PathBuf>,
}

impl Watched {
    /// A broken judge.toml ends the first round, but later it is only something to mend and save.
    fn refresh(&mut self, args: &test::Args, shell: &Shell) -> Result<()> {
        let loaded = shell
            .config()
            .and_then(|config| Ok((args.operands.named(&config, &args.flags)?.problem, config)));
        let (problem, config) = match loaded {
            Ok(loaded) => loaded,
            Err(error) => return if self.files.is_empty() { Err(error) } else { Ok(()) },
        };
        let (solution, rules) = (args.operands.solution(), &problem.rules);
        let toolchain = Toolchain::new(config.languages.clone(), &shell.cancel);
        let own = [&problem.generator, &problem.reference, &rules.interactor]
            .into_iter()
            .flatten()
            .chain(&rules.checkers)
            .chain(&problem.validators);
        let programs = own.chain([&solution]).flat_map(|program| toolchain.files_of(program));
        let named = [Path::new(&solution.text), config.path().unwrap_or(Path::new(config::FILE_NAME))]
            .map(Path::to_owned);
        for file in programs
            .chain(named)
            .chain(args.input.iter().flat_map(|input| ["ans", "out"].map(|kind| input.with_extension(kind))))
            .chain(args.input.clone())
        {
            self.files.extend(
                files::folder_of(&file).canonicalize().ok().map(|folder| folder.join(files::name_of(&file))),
            );
            self.files.extend(file.canonicalize());
        }
        let of_tests = problem.tests.iter().filter_map(|test| match &test.source {
            Source::Files { input, .. } => Some(files::folder_of(input).to_owned()),
            _ => None,
        });
        let expected = problem
            .tests_folder
            .iter()
            .flat_map(|top| [""].into_iter().chain(folder::NESTED).map(|nested| top.join(nested)));
        self.test_folders.extend(
            of_tests.chain(expected).filter_map(|folder| files::or_current(&folder).canonicalize().ok()),
        );
        Ok(())
    }

    fn matters(&self, path: &Path) -> bool {
        let is_test = match files::extension_of(path) {
            "in" | "ans" => true,
            "out" => path.with_extension("in").exists(),
            _ => folder::is_named_for_tests(path),
        };
        self.files.contains(path) || (is_test && self.test_folders.contains(files::folder_of(path)))
    }

    /// Watches folders, not files: an editor that saves by renaming replaces the file.
    fn watch(&self, saves: UnboundedSender<()>) -> Result<RecommendedWatcher> {
        let watched = self.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_change =
                |kind| !matches!(kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)));
            if event.is_ok_and(|event| {
                is_change(event.kind) && event.paths.iter().any(|path| watched.matters(path))
            }) {
                let _ = saves.send(());
            }
        };
        let failed = |cause| Error::Judge(format!("cannot watch for changes: {cause}"));
        let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
        let folders: BTreeSet<&Path> = self
            .files
            .iter()
            .map(|file| files::folder_of(file))
            .chain(self.test_folders.iter().map(PathBuf::as_path))
            .collect();
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
        }
        Ok(watcher)
    }
}
