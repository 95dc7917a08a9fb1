//! testlib: `PROGRAM input output [answer]`, with the ruling in the exit status.

use std::path::Path;

use super::{Convention, Layout, Ruling};
use crate::error::Result;
use crate::judging::{Bench, Case};
use crate::process::Finished;
use crate::text;

pub struct Testlib;

impl Convention for Testlib {
    fn accepting_status(&self) -> i32 {
        0
    }

    fn note(&self, finished: &Finished) -> &'static str {
        match finished.exit_code() {
            status if status == Some(7) || is_partial(finished) => " (points; scoring is not supported)",
            Some(42 | 43) => " (for a Kattis validator, add --protocol kattis)",
            _ => "",
        }
    }

    /// It would take a fourth argument for a file to write.
    fn takes_extras(&self) -> bool {
        false
    }

    fn lay_out(&self, bench: &mut Bench, case: &Case, output: Option<&[u8]>) -> Result<Layout> {
        let exchange = match output {
            Some(output) => bench.file("output", output)?,
            None => bench.vacant_path("output")?,
        };
        let mut arguments = vec![bench.file("input", &case.input.text)?, exchange.clone()];
        if output.is_some() || case.answer.is_some() {
            arguments.push(bench.file("answer", case.answer())?);
        }
        Ok(Layout { arguments, exchange, output_is_stdin: false })
    }

    fn ruling(&self, finished: &Finished) -> Ruling {
        match finished.exit_code() {
            Some(_) if is_partial(finished) => Ruling::GivesUp,
            Some(0) => Ruling::Accepts,
            Some(1 | 2) if is_uncaught_exception(&finished.errors) => Ruling::Crashes,
            Some(1 | 2 | 4 | 8) => Ruling::Rejects,
            Some(3 | 7 | 42 | 43) => Ruling::GivesUp,
            _ => Ruling::Crashes,
        }
    }

    /// Scripts, argparse and shells die with 1 or 2 too, but they say why, and not in testlib's words.
    fn may_be_accident(&self, finished: &Finished) -> bool {
        let complains =
            !text::is_blank(&finished.errors) || finished.output.to_ascii_lowercase().starts_with(b"usage");
        matches!(finished.exit_code(), Some(1 | 2)) && complains && !finished.errors.starts_with(b"wrong ")
    }

    fn feedback(&self, _: &Path) -> String {
        String::new()
    }
}

/// `_pc(n)` exits with n, which may look like any other ruling. Only these words tell.
fn is_partial(finished: &Finished) -> bool {
    finished.errors.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"partially correct ("))
}

/// Python, Java, Node and Go die with the statuses that testlib uses for a wrong answer.
fn is_uncaught_exception(errors: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        ["Traceback (most recent call last)", "Exception in thread ", "Node.js v", "goroutine "];
    errors.split(|&byte| byte == b'\n').any(|line| MARKS.iter().any(|mark| line.starts_with(mark.as_bytes())))
}
