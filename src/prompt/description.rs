//! Has a model turn a description into loose claims. It never sees the change.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::query::spells;
use super::{forms, reply};
use crate::claims::{Action, ClaimType, LooseClaim, Sentence, Spelling, Stance, Subject, prose};
use crate::config::Settings;
use crate::text::ends_of;

/// A claim as the model writes it, in which the file may be missing.
#[derive(Deserialize)]
struct Written {
    r#type: String,
    file_path: Option<String>,
    symbol_name: Option<String>,
    parent_class: Option<String>,
    caller_name: Option<String>,
    called_name: Option<String>,
    old_name: Option<String>,
    old_file_path: Option<String>,
}

/// Each claim in `text`, with the sentence that makes it.
pub fn claims_in(root: &Path, text: &str, settings: &Settings) -> Result<Vec<Sentence>> {
    let sentences = prose::read(text)?;
    let with_sentence = |claim: LooseClaim| {
        let name = match &claim.subject {
            Subject::Symbol { name, .. } | Subject::File(name) => name,
            Subject::Tests => "tests",
        };
        let whole = || Sentence { text: text.to_owned(), ..Sentence::default() };
        let sentence = sentences.iter().find(|sentence| spells(&sentence.text, name));
        Sentence { claims: vec![claim], ..sentence.cloned().unwrap_or_else(whole) }
    };
    let read = |answer: &Value| {
        let written =
            Vec::<Written>::deserialize(&answer["claims"]).context("its claims are not valid")?;
        let claims = written.iter().zip(1..);
        claims
            .map(|(claim, number)| claim.loosen(text).with_context(|| format!("claim {number}")))
            .collect()
    };
    let claims: Vec<LooseClaim> =
        reply::ask(root, settings, &forms::description(), text.to_owned(), read)?;
    Ok(claims.into_iter().map(with_sentence).collect())
}

impl Written {
    /// Only the text makes claims. A file or type that it does not state is left out, and a name
    /// that it does not state accuses nobody.
    fn loosen(&self, text: &str) -> Result<LooseClaim> {
        let stated = |path: &Option<String>| stated_end(text, filled(path)?);
        let symbol = |name, field, kind| -> Result<Subject> {
            let Spelling { mut qualifiers, name } = bare(name, field)?;
            let owner = filled(&self.parent_class).map(str::to_owned).or(qualifiers.pop());
            Ok(Subject::Symbol { name, owner: owner.filter(|owner| spells(text, owner)), kind })
        };
        let named = |kind| symbol(&self.symbol_name, "symbol_name", kind);
        let path =
            |path, field| anyhow::Ok(stated(path).unwrap_or(required(path, field)?.to_owned()));
        let file = || path(&self.file_path, "file_path").map(Subject::File);

        let (action, subject) = match self.r#type.parse()? {
            ClaimType::Add(kind) => (Action::Add, named(Some(kind))?),
            ClaimType::Remove(kind) => (Action::Remove, named(Some(kind))?),
            ClaimType::Changed(kind) => (Action::Change, named(Some(kind))?),
            ClaimType::FileCreated => (Action::Add, file()?),
            ClaimType::FileDeleted => (Action::Remove, file()?),
            ClaimType::FileModified => (Action::Change, file()?),
            ClaimType::FileRenamed => {
                (Action::Rename { old: path(&self.old_file_path, "old_file_path")? }, file()?)
            }
            ClaimType::RenameSymbol => match bare(&self.old_name, "old_name") {
                Ok(old) if self.old_name != self.symbol_name => {
                    (Action::Rename { old: old.name }, named(None)?)
                }
                _ => (Action::Move { from: stated(&self.old_file_path) }, named(None)?),
            },
            ClaimType::CallsFunction => {
                let callee = bare(&self.called_name, "called_name")?.name;
                (Action::Call { callee }, symbol(&self.caller_name, "caller_name", None)?)
            }
            other => bail!("{other} is not among the types to use"),
        };
        let (is_stated, place) = match &subject {
            Subject::Symbol { name, .. } => (spells(text, name), stated(&self.file_path)),
            _ => (stated(&self.file_path).is_some(), None),
        };
        let states_callee = !matches!(&action, Action::Call { callee } if !spells(text, callee));
        Ok(LooseClaim {
            action,
            subject,
            place,
            stance: Stance::Reported.only_if(is_stated && states_callee),
        })
    }
}

fn filled(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

fn required<'a>(value: &'a Option<String>, field: &str) -> Result<&'a str> {
    filled(value).with_context(|| format!("{field:?} is missing"))
}

fn bare(name: &Option<String>, field: &str) -> Result<Spelling> {
    Ok(Spelling::choose(required(name, field)?, |_| false))
}

/// As much of the end of a path as the text spells out.
fn stated_end(text: &str, path: &str) -> Option<String> {
    ends_of(path).find(|end| !end.is_empty() && spells(text, end)).map(str::to_owned)
}
