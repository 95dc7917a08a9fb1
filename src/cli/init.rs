use std::fs;
use std::path::{Component, Path, PathBuf};

use super::app::App;
use crate::config::{self, Config};
use crate::error::{Error, Result, exit, refuse};
use crate::formats::built_in;
use crate::{embedded, files, text};

/// The part of a template that goes into judge.toml.
const ENTRY: &str = "entry.toml";

/// Start a problem of your own, with small programs in Rust to replace
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge init sum\n  judge init guess --interactive")]
pub struct Args {
    /// The name of the problem, and of its new folder
    name: String,
    /// Give it an interactor
    #[arg(long)]
    interactive: bool,
}

pub fn run(Args { name, interactive }: &Args, app: &App) -> Result<u8> {
    let folder = Path::new(name);
    if name.contains('/')
        || name.starts_with(['.', '-'])
        || text::escape(name) != *name
        || !matches!(folder.components().next(), Some(Component::Normal(_)))
    {
        refuse!("`{name}` cannot name a folder here; choose a plain name, such as my-problem");
    }
    let config = app.config()?;
    let settings = config.path().unwrap_or(Path::new(config::FILE_NAME));
    if config.configured().contains(&name.as_str()) {
        refuse!("{} has a problem `{name}` already; choose another name", settings.display());
    }
    if built_in::names().contains(&name.as_str()) {
        refuse!("`{name}` is a built-in problem already; choose another name");
    }
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        refuse!("{name} exists already; choose another name");
    }

    let template = embedded::TEMPLATES.get_dir(if *interactive { "interactive" } else { "batch" });
    let mut contents = template.map(embedded::contents).unwrap_or_default();
    let entry = String::from_utf8_lossy(&contents.remove(Path::new(ENTRY)).unwrap_or_default()).into_owned();
    let before = if settings.exists() { files::read_settings(settings)? } else { "format = 1\n".into() };
    let after = format!(
        "{}\n\n[problems.{}]\n{}",
        before.trim_end(),
        as_key(name),
        entry.replace("FOLDER", &in_quotes(&seen_from(settings, folder)?))
    );
    Config::check(settings, &after)?;

    for (file, content) in &contents {
        let path = folder.join(file);
        fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| fs::write(&path, content))
            .map_err(|cause| Error::file("write", &path, &cause))?;
    }
    files::write_atomically(settings, after.as_bytes())
        .map_err(|cause| Error::file("write", settings, &cause))?;
    let listing: String = contents.keys().map(|file| format!("  {name}/{}\n", file.display())).collect();
    let settings = settings.to_string_lossy();
    let text = format!(
        "wrote\n{listing}and added it to {}; now run: judge verify {}\n",
        text::escape(settings.as_bytes()),
        text::quote(name)
    );
    app.tell("problem", serde_json::json!({ "name": name, "config": settings }), &text);
    Ok(exit::OK)
}

fn seen_from(settings: &Path, folder: &Path) -> Result<PathBuf> {
    let (base, folder) = (files::absolute(files::folder_of(settings))?, files::absolute(folder)?);
    Ok(folder.strip_prefix(base).map_or(folder.clone(), Path::to_owned))
}

fn as_key(name: &str) -> String {
    let is_bare = name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
    if is_bare { name.into() } else { format!("\"{}\"", in_quotes(Path::new(name))) }
}

/// A path as it is written between double quotes in TOML.
fn in_quotes(path: &Path) -> String {
    path.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"")
}
