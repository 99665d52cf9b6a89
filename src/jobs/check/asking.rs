//! How to ask a contributor for a note in the project's own form.

use crate::formats::description::{Form, TypeFrom};
use crate::text::lines;

/// A block with the given name.
pub fn fenced(name: &str, text: &str) -> String {
    let fence = lines::fence_around(text);
    format!("{fence}{name}\n{text}\n{fence}")
}

/// The block's name and the line's tag that give a note this type, or else the form's first.
pub fn typed(form: &Form, word: Option<&str>) -> (String, String) {
    let word = word.or(form.types.first().map(String::as_str)).unwrap_or("bugfix");
    match (form.type_from, form.audiences.first()) {
        (TypeFrom::Fence, Some(audience)) => (format!("{word} {audience}"), String::new()),
        (TypeFrom::Fence, None) => (format!("{}:{word}", form.block), String::new()),
        (TypeFrom::Line, _) => (form.block.clone(), format!("[{}] ", word.to_uppercase())),
        _ => (form.block.clone(), String::new()),
    }
}

/// A whole block in the project's form.
pub fn example(form: &Form, text: &str) -> String {
    let (name, tag) = typed(form, None);
    fenced(&name, &(tag + text))
}

/// A block that declines a note.
pub fn declining(form: &Form) -> String {
    let (name, _) = typed(form, None);
    fenced(if form.audiences.is_empty() { &form.block } else { &name }, "NONE")
}

/// What to do to give a note its type. `types` are the ones to choose from.
pub fn for_type(form: &Form, types: &[&str]) -> String {
    let types = types.join(", ");
    match form.type_from {
        TypeFrom::Kind if form.prow => format!("add a `/kind` line or label, one of {types}"),
        TypeFrom::Kind | TypeFrom::Label => format!("it needs one of the labels {types}"),
        TypeFrom::Fence if form.audiences.is_empty() => {
            format!("name the block `{}:TYPE`, where TYPE is one of {types}", form.block)
        }
        TypeFrom::Fence => format!(
            "name the block `TYPE AUDIENCE`, where TYPE is one of {types}, and AUDIENCE one of {}",
            form.audiences.join(", ")
        ),
        TypeFrom::Line => format!("start each line with `[TYPE]`, where TYPE is one of {types}"),
        TypeFrom::Title => format!("start the title with one of {}", types.replace(", ", " ")),
    }
}
