//! Writes a project's first settings, and the files that check its PRs.

use std::path::Path;

use anyhow::{Result, ensure};

use super::project;
use crate::outside::{Progress, Report, files};
use crate::settings;

const SETTINGS: &str = include_str!("templates/relnote.yaml");
const PULL_REQUEST_TEMPLATE: &str = include_str!("templates/pull_request_template.md");
const WORKFLOW: &str = include_str!("templates/workflow.yml");
/// What the workflow template says in place of the action's repository.
const UNKNOWN_ACTION: &str = "OWNER/relnote@VERSION";

pub fn run(
    settings: Option<&Path>,
    github: bool,
    action: Option<&str>,
    report: Report,
) -> Result<()> {
    let root = project::root();
    let action = action.or(option_env!("RELNOTE_ACTION"));
    let is_plain = |action: &str| {
        action.contains('@')
            && action.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./@".contains(&b))
    };
    ensure!(action.is_none_or(is_plain), "--action is written OWNER/NAME@REF");
    write_new(settings.unwrap_or(&root.join(settings::FILE_NAME)), SETTINGS, report)?;
    if !github {
        return Ok(());
    }
    // GitHub takes a template from any of these folders, in any letter case.
    let children = [".github", ".", "docs"]
        .into_iter()
        .filter_map(|folder| root.join(folder).read_dir().ok())
        .flatten()
        .flatten();
    let mut templates = children.filter(|child| {
        child.file_name().to_string_lossy().to_lowercase().starts_with("pull_request_template")
    });
    let template = templates
        .next()
        .map_or(root.join(".github/pull_request_template.md"), |child| child.path());
    write_new(&template, PULL_REQUEST_TEMPLATE, report)?;
    let workflow = root.join(".github/workflows/release-note.yml");
    if write_new(
        &workflow,
        &WORKFLOW.replace(UNKNOWN_ACTION, action.unwrap_or(UNKNOWN_ACTION)),
        report,
    )? && action.is_none()
    {
        report(Progress::Warning(&format!(
            "in {}, replace {UNKNOWN_ACTION} with the repository and tag that you get relnote from",
            workflow.display()
        )));
    }
    Ok(())
}

fn write_new(path: &Path, text: &str, report: Report) -> Result<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        files::create(path, text.as_bytes())?;
    }
    report(Progress::Info(&if is_new {
        format!("Wrote {}", path.display())
    } else {
        format!("Kept {}, which already exists", path.display())
    }));
    Ok(is_new)
}
