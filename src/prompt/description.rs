//! Has a model turn a description into claims. It never sees the change.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::{forms, reply};
use crate::claims::{
    Action, Claim, ClaimType, Origin, Says, Sentence, Softener, Spelling, Stance, SymbolRef, prose,
};
use crate::config::Settings;
use crate::paths::ends_of;
use crate::text::holds_name;

/// A claim as the model writes it, in which the file may be missing.
#[derive(Deserialize)]
struct ModelClaim {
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
    let with_sentence = |claim: Claim| {
        let name = claim.says.subject().unwrap_or_default();
        let whole = || Sentence { text: text.to_owned(), ..Sentence::default() };
        let sentence = sentences.iter().find(|sentence| holds_name(&sentence.text, name));
        Sentence {
            claims: vec![claim],
            parts: Vec::new(),
            ..sentence.cloned().unwrap_or_else(whole)
        }
    };
    let read = |answer: &Value| {
        let written = Vec::<ModelClaim>::deserialize(&answer["claims"])
            .context("its claims are not valid")?;
        let claims = written.iter().zip(1..);
        claims
            .map(|(claim, number)| {
                claim.as_stated_in(text).with_context(|| format!("claim {number}"))
            })
            .collect()
    };
    let claims: Vec<Claim> =
        reply::ask(root, settings, &forms::description(), text.to_owned(), read)?;
    Ok(claims.into_iter().map(with_sentence).collect())
}

impl ModelClaim {
    /// Only the text makes claims. A file or type that it does not state is left out, and a name
    /// that it does not state accuses nobody.
    fn as_stated_in(&self, text: &str) -> Result<Claim> {
        let stated = |path: &Option<String>| stated_end(text, filled(path)?);
        let symbol = |name, field, kind| -> Result<SymbolRef> {
            let Spelling { mut qualifiers, name } = bare(name, field)?;
            let owner = filled(&self.parent_class).map(str::to_owned).or(qualifiers.pop());
            let owner = owner.filter(|owner| holds_name(text, owner));
            Ok(SymbolRef { name, owner, kind, place: stated(&self.file_path) })
        };
        let named = |kind, action| {
            anyhow::Ok(Says::Symbol(symbol(&self.symbol_name, "symbol_name", kind)?, action))
        };
        let path =
            |path, field| anyhow::Ok(stated(path).unwrap_or(required(path, field)?.to_owned()));
        let file =
            |action| anyhow::Ok(Says::about_file(&path(&self.file_path, "file_path")?, action));

        let says = match self.r#type.parse()? {
            ClaimType::Add(kind) => named(Some(kind), Action::Add)?,
            ClaimType::Remove(kind) => named(Some(kind), Action::Remove)?,
            ClaimType::Changed(kind) => named(Some(kind), Action::Change)?,
            ClaimType::FileCreated => file(Action::Add)?,
            ClaimType::FileDeleted => file(Action::Remove)?,
            ClaimType::FileModified => file(Action::Change)?,
            ClaimType::FileRenamed => {
                let old = Some(path(&self.old_file_path, "old_file_path")?);
                file(Action::Rename { old, from: None })?
            }
            ClaimType::RenameSymbol => {
                let old = bare(&self.old_name, "old_name").ok().map(|old| old.name);
                let old = old.filter(|_| self.old_name != self.symbol_name);
                let from = stated(&self.old_file_path).filter(|_| old.is_none());
                named(None, Action::Rename { old, from })?
            }
            ClaimType::CallsFunction => Says::Call {
                callee: bare(&self.called_name, "called_name")?.name,
                caller: symbol(&self.caller_name, "caller_name", None)?,
                is_removed: false,
            },
            other => bail!("{other} is not among the types to use"),
        };
        let is_stated = match &says {
            Says::Symbol(symbol, _) => holds_name(text, &symbol.name),
            Says::Call { caller, callee, .. } => {
                holds_name(text, &caller.name) && holds_name(text, callee)
            }
            _ => stated(&self.file_path).is_some(),
        };
        let stance = Stance::Reported.only_if(is_stated, Softener::NotStated);
        Ok(Claim { says, stance, origin: Origin::Model })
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
    ends_of(path).find(|end| !end.is_empty() && holds_name(text, end)).map(str::to_owned)
}
