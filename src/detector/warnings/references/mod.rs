//! `BROKEN_REFERENCE`: a definition or file went and is still used, or a new import asks a file
//! for a name that it lacks.
//!
//! A reference lists the homes that could serve it. It is broken only if none does, and one that
//! did is gone, or is a file that a new import names.

mod departures;
mod project;
mod search;

use anyhow::Result;
use rayon::prelude::*;

use self::departures::Departures;
use self::project::ProjectView;
use super::{Breakage, Warning, WarningEvent, is_authored};
use crate::detector::changed_lines::texts_of;
use crate::detector::{Evidence, FileEvidence};
use crate::scanner::links::{Home, LinkedFile, Modules, Reference, code_of};
use crate::scanner::{FileKind, Language};
use crate::states::{PathState, States};

/// With fewer files that gained an import, threads cost more than they save.
const FILES_WORTH_THREADS: usize = 8;

pub fn collect(states: &dyn States, changes: &[PathState], evidence: &Evidence) -> Vec<Warning> {
    let Some(project) = ProjectView::new(states, changes) else {
        return Vec::new();
    };
    // A file that cannot be read, as in a partial clone, may hold the missing name. It is no part
    // of the change, so it stops no run.
    let mut warnings = find(&project, evidence).unwrap_or_default();
    warnings.sort_by(|a, b| (&a.file_path, &a.symbol_name).cmp(&(&b.file_path, &b.symbol_name)));
    warnings.dedup_by(|a, b| a.file_path == b.file_path && a.symbol_name == b.symbol_name);
    warnings
}

fn find(project: &ProjectView, evidence: &Evidence) -> Result<Vec<Warning>> {
    let is_read =
        |file: &&FileEvidence| file.is_parsed && file.facts_count() && is_authored(&file.path);
    let files: Vec<_> = evidence.files.iter().filter(is_read).collect();
    let departures = Departures::of(project, &files, evidence)?;
    let mut warnings = search::broken_uses(project, &departures)?;
    let imports =
        |file: &&&FileEvidence| !file.notes.import_lines.is_empty() && !file.notes.is_generated;
    let importers: Vec<_> = files.iter().filter(imports).collect();
    let check = |file: &&&FileEvidence| unmet_imports(project, file);
    let unmet: Result<Vec<_>> = match importers.len() < FILES_WORTH_THREADS {
        true => importers.iter().map(check).collect(),
        false => importers.par_iter().map(check).collect(),
    };
    warnings.extend(unmet?.into_iter().flatten());
    Ok(warnings)
}

fn modules_of(path: &str) -> Option<(&'static Language, &'static Modules)> {
    let language = FileKind::of(path).language()?;
    Some((language, Modules::of(language)?))
}

fn warn(path: &str, reference: &Reference, breakage: Breakage) -> Warning {
    Warning::new(
        path,
        reference.line,
        Some(&reference.name),
        WarningEvent::BrokenReference(breakage),
    )
}

/// The names that a file's new imports ask for, and that their file does not spell or export.
fn unmet_imports(project: &ProjectView, file: &FileEvidence) -> Result<Vec<Warning>> {
    let mut unmet = Vec::new();
    let Some((language, modules)) =
        modules_of(&file.path).filter(|(_, it)| it.asks_files_for_names)
    else {
        return Ok(Vec::new());
    };
    let asked_in = |text: &str, lines: &[u32]| {
        let (language, code) = code_of(language, text.as_bytes());
        let text = String::from_utf8_lossy(&code);
        let head = through_paragraph(&text, lines.last().copied().unwrap_or_default());
        let linked = LinkedFile::read(language, &file.path, head.as_bytes());
        linked.map(|it| it.asked_on(lines, project)).unwrap_or_default()
    };
    let text = project.text(&file.path)?.unwrap_or_default();
    for reference in asked_in(&text, &file.notes.import_lines) {
        let mut breakage = None;
        for home in &reference.homes {
            let fault = match home {
                Home::NameIn(path) if project.exists(path)? => match *path == file.path {
                    true => None,
                    false => refusal(project, modules, path, &reference.name)?,
                },
                Home::Path(path) if project.exists(path)? => None,
                _ => continue,
            };
            breakage = fault;
            if breakage.is_none() {
                break;
            }
        }
        unmet.extend(breakage.map(|breakage| (reference, breakage)));
    }
    // An import that gained one name is new as a whole, and may have asked for the other before.
    if !unmet.is_empty() {
        let old = texts_of(project.states, &file.path)?.unwrap_or_default().before;
        let asked = asked_in(&old, &Vec::from_iter(1..=old.lines().count() as u32));
        unmet.retain(|(new, _)| {
            !asked.iter().any(|it| it.name == new.name && it.homes == new.homes)
        });
    }
    Ok(unmet.into_iter().map(|(it, breakage)| warn(&file.path, &it, breakage)).collect())
}

/// Why the file at `path` does not give a name to an import. A look at the lines that spell it spares
/// nearly every import a parse.
fn refusal(
    project: &ProjectView,
    modules: &Modules,
    path: &str,
    name: &str,
) -> Result<Option<Breakage>> {
    let Some(text) = project.text(path)? else { return Ok(None) };
    let starts = crate::text::around_name(&text, name)
        .map(|(before, _)| before.rsplit('\n').next().unwrap_or_default().trim_start());
    let mut in_code = starts.filter(|line| !line.starts_with(['#', '/', '*'])).peekable();
    let path_owned = || path.to_owned();
    Ok(if in_code.peek().is_none() {
        (!project.offers(path, name, None)?).then(|| Breakage::NeverDefined { path: path_owned() })
    } else if in_code.any(|line| line.starts_with(modules.export_mark)) {
        None
    } else {
        project.hides(path, name)?.then(|| Breakage::NotExported { path: path_owned() })
    })
}

/// The text up to the first blank line after line `number`, since imports stand near the top.
fn through_paragraph(text: &str, number: u32) -> &str {
    let mut lines = text.split_inclusive('\n').zip(1..);
    let mut length = 0;
    lines.find(|(line, at)| {
        length += line.len();
        *at > number && line.trim().is_empty()
    });
    &text[..length]
}
