//! Any other layout, from a minijinja template that sees the notes JSON.

use anyhow::{Result, anyhow};
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value};

use crate::formats::json::Document;
use crate::model::Notes;

/// Instructions that a template may run, for each entry and decision and once more for itself.
const FUEL: u64 = 10_000;

pub fn render(notes: &Notes, file: &str, source: &str) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_fuel(Some(FUEL * (100 + notes.entries.len() + notes.decisions.len()) as u64));
    let is_html =
        [".html", ".htm", ".xml"].iter().any(|extension| file.to_lowercase().contains(extension));
    environment.set_auto_escape_callback(
        move |_| if is_html { AutoEscape::Html } else { AutoEscape::None },
    );
    let context = Value::from(minijinja::value::Serde(Document::new(notes)));
    let mut text = environment.render_named_str(file, source, context).map_err(|error| {
        let detail = error.detail().map_or(String::new(), |detail| format!(": {detail}"));
        let line = error.line().unwrap_or(1);
        anyhow!(
            "{file}:{line}: {}{detail}; a template sees what `--format json` prints",
            error.kind()
        )
    })?;
    if source.ends_with('\n') && !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}
