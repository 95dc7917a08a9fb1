//! testlib: `PROGRAM input output [answer]`, with the ruling in the exit status.

use std::path::Path;

use super::{Convention, Layout, Ruling};
use crate::error::Result;
use crate::judging::{Bench, Case};
use crate::process::Finished;

pub struct Testlib;

impl Convention for Testlib {
    fn accepting_status(&self) -> i32 {
        0
    }

    fn mix_up(&self, status: i32) -> &'static str {
        match status {
            7 => " (points; scoring is not supported)",
            42 | 43 => " (for a Kattis validator, add --protocol kattis)",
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
            Some(0) => Ruling::Accepts,
            Some(1 | 2) if is_uncaught_exception(&finished.errors) => Ruling::Crashes,
            Some(1 | 2 | 4 | 8) => Ruling::Rejects,
            Some(3 | 7 | 42 | 43) => Ruling::GivesUp,
            _ => Ruling::Crashes,
        }
    }

    fn feedback(&self, _: &Path) -> String {
        String::new()
    }
}

/// Python, Java, Node and Go die with the statuses that testlib uses for a wrong answer.
fn is_uncaught_exception(errors: &[u8]) -> bool {
    const MARKS: [&str; 4] =
        ["Traceback (most recent call last)", "Exception in thread ", "Node.js v", "goroutine "];
    errors.split(|&byte| byte == b'\n').any(|line| MARKS.iter().any(|mark| line.starts_with(mark.as_bytes())))
}
