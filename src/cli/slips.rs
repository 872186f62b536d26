//! A ref or a path that was typed where words belong. Taken as words, it would go to a model, or
//! pass with nothing checked.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use nowreck::states;

use super::checking::Checking;
use super::root;

pub fn ensure_is_prompt(text: &str, options: &Checking) -> Result<()> {
    let word = text.trim();
    let comparison = match (&options.compare, &options.pre, &options.post) {
        (Some(spec), ..) => format!("--compare {spec}"),
        (_, Some(pre), Some(post)) => format!("--pre {} --post {}", pre.display(), post.display()),
        _ => "--compare HEAD".into(),
    };
    if is_ref(word) {
        let spec = match &options.compare {
            Some(base) if !base.contains("..") && !word.contains("..") => format!("{base}..{word}"),
            _ => word.into(),
        };
        bail!(
            "`{word}` is a ref, not a prompt; to check that change, run `nowreck fix --compare {spec}`"
        );
    }
    let path = word.trim_start_matches('@');
    let is_compared = options.pre.iter().chain(&options.post).any(|side| side.join(path).exists());
    ensure!(
        !is_path(path) && !is_compared,
        "`{word}` is a path, not a prompt; to check the change, run `nowreck fix {comparison}`, \
         with `--summary @{path}` if that file describes it"
    );
    Ok(())
}

pub fn ensure_is_text(text: &str, option: &str) -> Result<()> {
    let word = text.trim();
    ensure!(
        word != "-" && !is_path(word),
        "`{word}` is a path, not text; give @FILE, as in `{option} @{word}`"
    );
    Ok(())
}

/// One that exists, or a misspelt one such as `HEAD~l`.
fn is_ref(word: &str) -> bool {
    let has_operator = word.trim_end_matches('.').contains("..") || word.contains(['~', '^']);
    let is_id = word.len() >= 7 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_one_word(word)
        && !word.starts_with("~/")
        && !word.starts_with("../")
        && (word == "HEAD"
            || has_operator
            || is_id
            || states::commit_and_tree(root(), word).is_ok())
}

/// One that exists, or a misspelt one such as `ntoes.md`.
fn is_path(text: &str) -> bool {
    let has_extension = Path::new(text).extension().is_some_and(|extension| {
        extension.as_encoded_bytes().first().is_some_and(u8::is_ascii_alphabetic)
    });
    Path::new(text).exists() || is_one_word(text) && (has_extension || text.contains(['/', '\\']))
}

/// Chinese and Japanese sentences have no spaces either, and JSON need have none.
fn is_one_word(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic()) && !text.starts_with(['[', '{', '`'])
}
