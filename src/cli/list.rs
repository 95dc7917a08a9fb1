use serde_json::json;

use super::runner::Shell;
use crate::error::{Result, exit};
use crate::report::style::FAINT;
use crate::text::escape;
use crate::units::{millis, show_duration};

pub fn run(shell: &Shell) -> Result<u8> {
    let config = shell.config()?;
    let problems =
        config.names().into_iter().map(|name| config.problem(Some(name))).collect::<Result<Vec<_>>>()?;
    let width = problems
        .iter()
        .map(|problem| escape(&problem.name).chars().count())
        .fold("problem".len(), usize::max);
    if !shell.global.json {
        shell.console.print(&format!(
            "{FAINT}{:width$}  {:11}  {:>7}  {:>8}  tests{FAINT:#}\n",
            "problem", "kind", "time", "memory"
        ));
    }
    for problem in problems {
        let (rules, kind, tests) = (&problem.rules, problem.kind(), problem.tests.len());
        let time = problem.timing.is_none_or(|timing| timing.is_stated).then_some(rules.time);
        let fields = json!({
            "name": problem.name,
            "kind": kind,
            "time_limit_ms": time.map(millis),
            "memory_limit_kib": rules.memory.in_kib(),
            "tests": tests,
        });
        let time = time.map_or("derived".into(), show_duration);
        shell.tell(
            "problem",
            fields,
            &format!(
                "{:width$}  {kind:11}  {time:>7}  {:>8}  {tests:>5}\n",
                escape(&problem.name),
                rules.memory
            ),
        );
    }
    Ok(exit::OK)
}
