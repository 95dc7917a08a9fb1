//! `--watch`: doing a command again whenever one of its files is saved.

use std::io::IsTerminal;
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{sleep, timeout};

use super::app::{App, blocking};
use super::options::ReportFlags;
use crate::error::{Error, Result, exit};
use crate::events::{Job, Stage, Stopped};
use crate::report::style::FAINT;
use crate::run::{Journal, Watched};

/// An editor's save is several events. They are over when this long has passed without one.
const SETTLING: Duration = Duration::from_millis(60);
const CLEAR_SCREEN: &[u8] = b"\x1b[2J\x1b[H";

pub trait Watchable: Clone + Send + 'static {
    /// `first` names a case to run before the others.
    fn once(&self, app: &App, journal: &mut Journal<'_>, first: Option<&str>) -> Result<Stopped>;
    fn add_files(&self, app: &App, watched: &mut Watched) -> Result<()>;
}

pub fn run(args: impl Watchable, job: Job, reports: &ReportFlags, app: &App) -> Result<u8> {
    app.listening(async {
        let (sender, mut saves) = unbounded_channel();
        let mut watched = Watched::default();
        let mut last_failure = None;
        loop {
            // A broken judge.toml ends the first round, but later it is only something to mend and save.
            args.add_files(app, &mut watched)
                .or_else(|error| if watched.is_empty() { Err(error) } else { Ok(()) })?;
            let _watcher = watch(&watched, sender.clone())?;
            let round = App { cancel: app.cancel.child(), ..app.clone() };
            let (superseded, args, first) = (round.cancel.clone(), args.clone(), last_failure.clone());
            let reports = reports.clone();
            let mut running = std::pin::pin!(blocking(move || {
                round.report(job, &reports, |journal| args.once(&round, journal, Option::as_deref(&first)))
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
                .filter(|failure| failure.stage != Stage::Build)
                .map(|failure| failure.case)
                .or(last_failure);
            if !is_stale && !app.cancel.is_cancelled() {
                app.console.complain(&format!("\n{FAINT}watching for changes; Ctrl-C ends{FAINT:#}\n"));
                while !app.cancel.is_cancelled() && timeout(SETTLING, saves.recv()).await.is_err() {}
            }
            if app.cancel.is_cancelled() {
                return Ok(app.cancel.signal().map_or(exit::JUDGE_ERROR, exit::by_signal));
            }
            sleep(SETTLING).await;
            while saves.try_recv().is_ok() {}
            if std::io::stdout().is_terminal() && !app.global.json {
                app.console.print_exactly(CLEAR_SCREEN);
            }
        }
    })
}

fn watch(watched: &Watched, saves: UnboundedSender<()>) -> Result<RecommendedWatcher> {
    let known = watched.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_change =
            |kind| !matches!(kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_)));
        if event
            .is_ok_and(|event| is_change(event.kind) && event.paths.iter().any(|path| known.matters(path)))
        {
            let _ = saves.send(());
        }
    };
    let failed = |cause| Error::Judge(format!("cannot watch for changes: {cause}"));
    let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
    for folder in watched.folders() {
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
    }
    Ok(watcher)
}
