//! Kattis: `PROGRAM input answer feedback/ < output`, where 42 accepts and 43 rejects.

use std::path::Path;

use super::{Convention, Layout, Ruling};
use crate::error::Result;
use crate::files;
use crate::judging::{Bench, Case};
use crate::process::Finished;
use crate::units::Size;

pub struct Kattis;

impl Convention for Kattis {
    fn accepting_status(&self) -> i32 {
        42
    }

    fn note(&self, finished: &Finished) -> &'static str {
        if finished.exit_code() == Some(0) { " (a Kattis validator exits with 42 or 43)" } else { "" }
    }

    fn takes_extras(&self) -> bool {
        true
    }

    fn lay_out(&self, bench: &mut Bench, case: &Case, _: Option<&[u8]>) -> Result<Layout> {
        let exchange = bench.folder("feedback", None)?.join("");
        let arguments = vec![
            bench.file("input", &case.input.text)?,
            bench.file("answer", case.answer())?,
            exchange.clone(),
        ];
        Ok(Layout { arguments, exchange, output_is_stdin: true })
    }

    fn ruling(&self, finished: &Finished) -> Ruling {
        match finished.exit_code() {
            Some(42) => Ruling::Accepts,
            Some(43) => Ruling::Rejects,
            Some(0) => Ruling::GivesUp,
            _ => Ruling::Crashes,
        }
    }

    fn may_be_accident(&self, _: &Finished) -> bool {
        false
    }

    fn feedback(&self, folder: &Path) -> String {
        let read = |name| files::read(&folder.join(name), Size::mib(8)).ok();
        let message = read("judgemessage.txt").or_else(|| read("teammessage.txt"));
        String::from_utf8_lossy(&message.unwrap_or_default()).into_owned()
    }
}
