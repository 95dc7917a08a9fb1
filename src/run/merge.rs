//! Joining the JSON of shards into the run that one machine would have made.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::Journal;
use crate::error::{Error, Result, refuse};
use crate::events::{CaseReport, FORMAT, Job, RunInfo, Seeds, Shard, Stage, Stopped, Summary};
use crate::units::Size;
use crate::{files, text};

const LARGEST_FILE: Size = Size::mib(4096);

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line {
    Run(RunInfo),
    Case(CaseReport),
    Summary(Box<Summary>),
    Error {
        message: String,
    },
    #[serde(other)]
    Other,
}

struct Part<'a> {
    path: &'a Path,
    /// With its shard taken out, so that the parts of one run are equal in it.
    info: RunInfo,
    shard: Shard,
    cases: Vec<CaseReport>,
    summary: Summary,
}

pub fn merge(journal: &mut Journal<'_>, paths: &[PathBuf]) -> Result<Stopped> {
    let mut parts = paths.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.shard.index);
    check_together(&parts)?;

    // A build failure has no seed, and comes before every case that has.
    let stops = parts
        .iter()
        .filter(|part| part.summary.stopped == Stopped::Failure)
        .filter_map(|part| part.cases.last());
    let last_seed = stops.map(|case| case.seed).min();
    let is_reached = |seed: Option<u64>| last_seed.is_none_or(|last| seed <= last);
    let mut cases: Vec<_> =
        parts.iter().flat_map(|part| &part.cases).filter(|case| is_reached(case.seed)).collect();
    cases.sort_by_key(|case| case.seed);
    cases.dedup_by_key(|case| case.seed);
    let mut failures: Vec<_> = parts
        .iter()
        .flat_map(|part| &part.summary.failures)
        .filter(|report| is_reached(report.failure.seed))
        .collect();
    failures.sort_by_key(|report| (report.failure.reason, report.failure.seed));
    failures.dedup_by_key(|report| report.failure.reason);
    failures.sort_by_key(|report| report.failure.seed);

    journal.begin(&parts[0].info);
    cases.into_iter().for_each(|case| journal.case(case));
    failures.into_iter().for_each(|report| journal.failure(report.clone()));
    parts.iter().flat_map(|part| &part.summary.warnings).for_each(|warning| journal.warn(warning));
    let longest = parts.iter().map(|part| part.summary.elapsed_ms).fold(0.0, f64::max);
    journal.started = Duration::try_from_secs_f64(longest / 1000.0)
        .ok()
        .and_then(|span| Instant::now().checked_sub(span))
        .unwrap_or(journal.started);
    Ok(if last_seed.is_some() { Stopped::Failure } else { Stopped::Done })
}

fn read(path: &Path) -> Result<Part<'_>> {
    let (name, bytes) = (path.display(), text::normalize(files::read(path, LARGEST_FILE)?));
    let (mut info, mut cases, mut summary) = (None, Vec::new(), None);
    for (number, line) in
        (1..).zip(bytes.split(|&byte| byte == b'\n')).filter(|(_, line)| !line.trim_ascii().is_empty())
    {
        match (
            serde_json::from_slice(line).map_err(|cause| unreadable(path, number, line, &cause))?,
            &info,
            &summary,
        ) {
            (Line::Other, ..) => {}
            (Line::Error { message }, ..) => refuse!("{name} ended in an error: {message}"),
            (Line::Run(run), None, _) if run.format == FORMAT => info = Some(run),
            (Line::Run(run), None, _) => {
                refuse!("{name} has format {}, and this judge reads format {FORMAT}; upgrade it", run.format)
            }
            (Line::Case(case), Some(_), None) => cases.push(migrated(case)),
            (Line::Summary(end), Some(_), None) => summary = Some(*end),
            _ => refuse!(
                "{name}:{number}: this line is out of place; each file must hold the whole output of one shard"
            ),
        }
    }
    let (Some(mut info), Some(mut summary)) = (info, summary) else {
        refuse!("{name} is cut short: it has no summary line; run that shard again")
    };
    let shard = info.shard.take().unwrap_or(Shard::WHOLE);
    let (Job::Stress, Some(Seeds { first, count: Some(count) }), true) =
        (info.command, info.seeds, (1..=shard.of).contains(&shard.index))
    else {
        refuse!("{name} is not from `judge stress --shard K/N --json`");
    };
    let is_in_sequence = |(position, case): (u64, &CaseReport)| {
        case.seed.is_none_or(|seed| seed == shard.seed(first, position))
    };
    let is_whole = match summary.stopped {
        Stopped::Done => cases.len() as u64 == shard.share(count),
        Stopped::Failure => !summary.failures.is_empty(),
        Stopped::Time | Stopped::Signal => {
            refuse!("{name} is cut short: its run was interrupted; run that shard again")
        }
    };
    if !is_whole || summary.cases != cases.len() as u64 || !(0..).zip(&cases).all(is_in_sequence) {
        refuse!("{name} is cut short: some of its cases are missing; run that shard again");
    }
    // The journal works this warning out again, for the cases of all shards.
    if cases.iter().any(CaseReport::came_near_a_limit) {
        summary.warnings.pop();
    }
    Ok(Part { path, info, shard, cases, summary })
}

/// Version 0.1 wrote no `stage`. It gave a case that did not run no memory, and a build no seed.
fn migrated(case: CaseReport) -> CaseReport {
    match (case.stage, case.memory_kib, case.seed) {
        (Stage::Run, 0, None) => CaseReport { stage: Stage::Build, ..case },
        (Stage::Run, 0, Some(_)) => CaseReport { stage: Stage::Load, ..case },
        _ => case,
    }
}

fn unreadable(path: &Path, number: usize, line: &[u8], cause: &serde_json::Error) -> Error {
    let newer = serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|line| line["format"].as_u64() > Some(FORMAT.into()));
    let why = match cause.classify() {
        _ if newer => "this is from a later judge; upgrade this one".into(),
        serde_json::error::Category::Eof => "the file is cut short; run that shard again".into(),
        _ => format!("this is not a line of `judge stress --json` ({cause})"),
    };
    Error::Usage(format!("{}:{number}: {why}", path.display()))
}

fn check_together(parts: &[Part<'_>]) -> Result<()> {
    let first = &parts[0];
    for part in parts {
        let (a, b) = (&first.info, &part.info);
        let differences = [
            (a.version != b.version, "judge versions"),
            (a.problem != b.problem || a.problem_hash != b.problem_hash, "problems or programs"),
            (a.solution_hash != b.solution_hash, "solutions"),
            (a.limits != b.limits, "limits"),
            (a.seeds != b.seeds, "seeds"),
            (first.shard.of != part.shard.of, "numbers of shards"),
            ((a.keep_going, a.sandbox) != (b.keep_going, b.sandbox), "flags"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|(differ, _)| *differ) {
            refuse!(
                "{} and {} are from different runs: their {what} differ",
                first.path.display(),
                part.path.display()
            );
        }
    }
    let of = first.shard.of;
    if let Some([a, b]) = parts.array_windows().find(|[a, b]| a.shard == b.shard) {
        refuse!("shard {}/{of} is repeated: {} and {}", a.shard.index, a.path.display(), b.path.display());
    }
    match (1..=of).find(|&index| parts.iter().all(|part| part.shard.index != index)) {
        Some(index) => refuse!("shard {index}/{of} is missing"),
        None => Ok(()),
    }
}
