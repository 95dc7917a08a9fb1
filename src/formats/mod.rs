//! The ways in which a problem is stored. Each reads files into a [`Draft`], and builds nothing.

pub mod built_in;
pub mod folder;
mod kattis;
pub mod saved;

use std::path::Path;

use crate::error::Result;
use crate::problem::{Draft, Overrides};

/// Whether a folder is a whole problem, with limits and solutions of its own.
pub fn is_package(folder: &Path) -> bool {
    kattis::is_package(folder)
}

/// The problem in a folder. `defaults` are for one that states no limits.
pub fn load(folder: &Path, defaults: Vec<Overrides>) -> Result<Draft> {
    if kattis::is_package(folder) {
        kattis::load(folder)
    } else {
        Ok(Draft { layers: defaults, ..folder::load(folder)? })
    }
}
