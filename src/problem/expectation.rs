//! The solutions that come with a problem, and what each must get.

use std::fmt;

use super::kattis::Requirement;
use crate::toolchain::ProgramSpec;
use crate::verdict::{Reason, Verdict};

#[derive(Clone)]
pub struct Listed {
    pub program: ProgramSpec,
    pub expectation: Expectation,
}

#[derive(Clone)]
pub enum Expectation {
    /// The verdict of the first case that it fails, or AC on them all.
    Declared { verdict: Verdict, reason: Option<Reason> },
    /// A package's requirements on the verdicts of all cases.
    Package { name: String, requirements: Vec<Requirement> },
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared { verdict, .. } => verdict.fmt(f),
            Self::Package { name, .. } => name.fmt(f),
        }
    }
}
