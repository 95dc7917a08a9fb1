use std::path::Path;
use std::time::Duration;

use serde_json::json;

use super::app::App;
use crate::error::{Error, OrMachine, Result, exit};
use crate::files::{self, DraftFolder};
use crate::problem::ProblemLimits;
use crate::process::{Activity, Clock, Command, Launcher, Sandbox, Wake};
use crate::report::style::{CAUTION, GOOD};
use crate::text::escape;
use crate::toolchain::{self, Language, Toolchain};

pub fn run(app: &App) -> Result<u8> {
    let config = app.config()?;
    let toolchain = Toolchain::new(config.languages.clone(), &app.cancel);
    let show = |name: &str, finding: Result<String>| {
        let (works, detail) =
            finding.map_or_else(|error| (false, error.to_string()), |detail| (true, detail));
        let (style, mark) = if works { (GOOD, "yes") } else { (CAUTION, "no") };
        let text = format!("{style}{mark:<3}{style:#}  {:<11} {}\n", escape(name), escape(&detail));
        app.tell("check", json!({ "name": name, "works": works, "detail": detail }), &text);
    };
    show("limits", limits(app));
    show("deadlock", deadlock(app));
    show("sandbox", sandbox(app));
    show("cache", cache());
    for (name, language) in toolchain.languages.iter() {
        show(name, installed(&toolchain, language));
    }
    Ok(exit::OK)
}

fn script(text: &str) -> Command {
    Command { program: "/bin/sh".into(), args: vec!["-c".into(), text.into()], ..Command::default() }
}

fn limits(app: &App) -> Result<String> {
    let limits =
        crate::process::Limits { time: Duration::from_millis(30), ..ProblemLimits::default().programs };
    let finished =
        Launcher::new(None, None, &app.cancel)?.run(&script("while :; do :; done"), limits, b"")?;
    match finished.over_time() && finished.usage.memory.0 > 0 {
        true => Ok("CPU time and memory are measured and enforced".into()),
        false => Err(Error::Judge(format!("a busy loop {}", finished.fate()))),
    }
}

fn deadlock(app: &App) -> Result<String> {
    let mut launcher = Launcher::new(None, None, &app.cancel)?;
    let mut child = launcher.start(&script("read line"), ProblemLimits::default().programs, b"")?;
    let mut clock = Clock::start();
    while !child.has_ended() {
        if let Wake::Quiet(span) = clock.wait(&mut [&mut child])? {
            match child.inspect()? {
                Activity::Stuck => return Ok("a missing flush is named at once".into()),
                Activity::Unseen => break,
                _ => child.charge_idle(span)?,
            }
        }
    }
    Err(Error::Judge(
        "this host hides /proc/PID/syscall, so a missing flush is ILE only at the wall limit".into(),
    ))
}

fn sandbox(app: &App) -> Result<String> {
    let mut launcher = Launcher::new(Some(&Sandbox::for_solution(Vec::new())), None, &app.cancel)?;
    let finished = launcher.run(
        &script("echo > inside && ! echo > /outside"),
        ProblemLimits::default().programs,
        b"",
    )?;
    match finished.exit_code() {
        Some(0) => Ok("namespaces and seccomp confine a solution under --sandbox".into()),
        _ => Err(Error::Judge(format!("a trial program {}", finished.fate()))),
    }
}

fn cache() -> Result<String> {
    let folder = files::cache_folder()?;
    DraftFolder::inside(&folder).or_machine(files::writing_cache(&folder))?;
    Ok(folder.to_string_lossy().into_owned())
}

fn installed(toolchain: &Toolchain, language: &Language) -> Result<String> {
    toolchain.check_installed(language).map_err(Error::Usage)?;
    let tool = language.tools().next().and_then(|tool| toolchain.find(tool, &language.folder));
    Ok(tool
        .as_deref()
        .map(|tool: &Path| toolchain::version(tool).unwrap_or_else(|| tool.to_string_lossy().into_owned()))
        .unwrap_or_default())
}
