//! Where a spec is written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Spec;
use super::mistake::Text;
use crate::error::{Result, refuse};
use crate::problem::{Description, Format};
use crate::units::Size;
use crate::{files, text};

const LONGEST: Size = Size(64 << 10);

pub enum SpecSource {
    File(PathBuf),
    Inline(String),
}

impl SpecSource {
    /// A file in `folder`, or else the text itself. No spec is one word, so that is a missing file.
    pub fn of(written: &str, folder: &Path) -> Arc<dyn Description> {
        let path = files::shorten(&folder.join(written));
        let is_a_name = !written.is_empty()
            && !written.contains([' ', ';', '\n', '<', '['])
            && written.contains(['.', '/']);
        Arc::new(if path.is_file() || is_a_name { Self::File(path) } else { Self::Inline(written.into()) })
    }
}

impl Description for SpecSource {
    fn format(&self, narrowing: &[String]) -> Result<Format> {
        let (name, bytes) = match self {
            Self::File(path) => {
                (text::escape(path.as_os_str().as_encoded_bytes()), files::read(path, LONGEST)?)
            }
            Self::Inline(written) => ("spec".into(), written.clone().into_bytes()),
        };
        if bytes.len() as u64 > LONGEST.0 {
            refuse!("a spec is at most {LONGEST} long");
        }
        let mut text = Text::default();
        text.add(&name, &String::from_utf8_lossy(&text::normalize(bytes)));
        narrowing.iter().for_each(|constraint| text.add("--where", constraint));
        Ok(Arc::new(Spec::new(text, if let Self::File(path) = self { Some(path.clone()) } else { None })?))
    }
}
