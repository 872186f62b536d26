//! Sentences which say that something was left alone, or that nothing refers to it any more.

use super::lists::{is_adjective, is_noun};
use super::table::{Verb, VerbEffect, VerbForm};
use super::terms::Term;
use super::tokens::{Token, own_words, word_at};
use super::vocabulary::{
    AFTER_AN_OBJECT, AS_IT_WAS, ASPECTS, AUTHORS, FILLERS, HEDGES, LEFT_ALONE, NO_USERS, USERS,
};
use crate::claims::{Action, Claim, Says, SymbolRef};

/// Reads "`a.py` (unchanged)", "I did not touch `add`" and "no changes to `a.py`". Under a title
/// such as "Unchanged", `is_listed`, the name alone says it.
pub fn unchanged(tokens: &[Token], is_listed: bool) -> Vec<Says> {
    // "The signature of `add` is unchanged" and "`add` is otherwise unchanged" allow for an edit.
    if ASPECTS.occurs_in(tokens) {
        return Vec::new();
    }
    // "Let users set a port without modifying `app.json`" is about them.
    let is_report = AUTHORS.starts(tokens) || Verb::is_past(word_at(tokens, 0));
    let mut denied = Vec::new();
    for at in (0..tokens.len())
        .filter(|&at| opens_clause(&tokens[..at]) || is_report && tokens[at].word() == "without")
    {
        let is_listed = is_listed && at == 0 || is_title_of_denial(&tokens[..at]);
        let rest = skip(&tokens[at..], |it| it.is_filler() || AUTHORS.has(it.word()));
        let has_left = matches!(word_at(rest, 0), "left" | "kept");
        // "Neither `a` nor `b` was changed", "nothing in `a.py` changed".
        if let ("neither", _) | ("nothing", "in") = (word_at(rest, 0), word_at(rest, 1)) {
            let (names, rest) = whole_names(skip(&rest[1..], |it| it.word() == "in"));
            if after_passive_edit(rest).is_some_and(ends_denial) {
                denied.extend(names);
            }
            continue;
        }
        let objects = denying_verb(rest);
        let (names, rest) = whole_names(objects.unwrap_or(&rest[usize::from(has_left)..]));
        let link = skip(rest, |it| {
            it.is_divider()
                // Of the adverbs, "entirely" leaves no room for an edit, and "mostly" does.
                || FILLERS.has(it.word())
                || it.is_filler() && AFTER_AN_OBJECT.has(it.word())
                || matches!(
                    it.word(),
                    "(" | "is"
                        | "are"
                        | "was"
                        | "were"
                        | "remains"
                        | "remain"
                        | "stays"
                        | "stay"
                        | "itself"
                        | "intentionally"
                        | "deliberately"
                        | "left"
                )
        });
        let end = match LEFT_ALONE.length_at(link) {
            Some(length) if objects.is_none() => &link[length..],
            _ if objects.is_some() || is_listed => rest,
            _ if (has_left || link.len() < rest.len()) && AS_IT_WAS.starts(link) => {
                &link[AS_IT_WAS.length_at(link).unwrap_or(0)..]
            }
            // "`a.py` wasn't changed", "`a.py` has not been modified".
            _ => match link {
                [did, not, verb, end @ ..]
                    if did.word() == "did" && not.is_negation() && verb.word() == "change" =>
                {
                    end
                }
                [not, rest @ ..] if not.is_negation() => {
                    let Some(end) = after_passive_edit(rest) else { continue };
                    end
                }
                _ => continue,
            },
        };
        if ends_denial(end) {
            denied.extend(names);
        }
    }
    denied
}

/// "`add` is unchanged for empty lists" is about what it does.
fn ends_denial(rest: &[Token]) -> bool {
    rest.first().is_none_or(|it| {
        it.is_punctuation() || matches!(it.word(), "and" | "since" | "because" | "so")
    })
}

/// What follows "was changed", "been modified" or "touched".
fn after_passive_edit(tokens: &[Token]) -> Option<&[Token]> {
    let is_auxiliary = |it: &Token| matches!(it.word(), "was" | "were" | "has" | "have" | "been");
    let (verb, rest) = skip(tokens, is_auxiliary).split_first()?;
    (is_any_edit(verb) && verb.word().ends_with("ed")).then_some(rest)
}

fn is_any_edit(verb: &Token) -> bool {
    verb.word().starts_with("touch") || Verb::of(verb.word()).is_some_and(Verb::is_about_any_edit)
}

/// "I did not touch the tax code", with no other clause. Its words point to no change.
pub fn is_only_a_denial(tokens: &[Token]) -> bool {
    let objects = denying_verb(skip(tokens, |it| it.is_filler() || AUTHORS.has(it.word())));
    let goes_on = |it: &Token| {
        it.is_punctuation() && !it.ends_sentence()
            || matches!(it.word(), "but" | "only" | "else" | "other" | "how" | "what")
    };
    objects.is_some_and(|it| !it.iter().any(goes_on)) && !ASPECTS.occurs_in(tokens)
}

/// Whether a title says that what it lists was left alone.
pub fn is_title_of_denial(title: &[Token]) -> bool {
    let words = skip(title, |it| is_noun(it.word()) || it.word() == "left");
    let rest = LEFT_ALONE.length_at(words).map(|length| &words[length..]);
    rest.is_some_and(|rest| rest.iter().all(|it| is_noun(it.word()) || it.is_divider()))
}

/// After "the names of `a`, " a name goes on with the list, and begins no clause.
fn opens_clause(before: &[Token]) -> bool {
    let is_joint = |it: &Token| matches!(it.word(), "," | "and" | "but" | "so");
    match before {
        [] => true,
        [.., last] if last.is_divider() || matches!(last.word(), ";" | "(") => true,
        [.., last] => {
            is_joint(last) && before.iter().rfind(|it| !is_joint(it)).is_none_or(Token::is_word)
        }
    }
}

fn skip(tokens: &[Token], is_skipped: impl Fn(&Token) -> bool) -> &[Token] {
    &tokens[tokens.iter().take_while(|it| is_skipped(it)).count()..]
}

/// What follows "did not touch" or "no changes to".
fn denying_verb(tokens: &[Token]) -> Option<&[Token]> {
    let tokens = skip(tokens, |it| matches!(it.word(), "did" | "made"));
    let [negation, verb, rest @ ..] = tokens else { return None };
    if negation.word() == "no" && matches!(verb.word(), "change" | "changes") {
        let rest = skip(rest, |it| matches!(it.word(), "were" | "made" | "needed"));
        return matches!(word_at(rest, 0), "to" | "in").then(|| &rest[1..]);
    }
    let is_denied = matches!(negation.word(), "not" | "never" | "without" | "didn't" | "haven't");
    // "I changed neither `a` nor `b`".
    (is_any_edit(verb) && is_denied || is_any_edit(negation) && verb.word() == "neither")
        .then_some(rest)
}

/// Reads "`a.py`, `b.py` or the `Cart` class in `c.py`" as unchanged, and returns what follows.
fn whole_names(mut tokens: &[Token]) -> (Vec<Says>, &[Token]) {
    let (mut names, mut end) = (Vec::new(), tokens);
    while let [first, rest @ ..] = skip(tokens, |it| is_adjective(it.word())) {
        end = skip(rest, |it| is_noun(it.word()));
        names.push(match &first.term {
            Term::File(path) => Says::about_file(path, Action::Keep),
            Term::Name(name) => {
                let place = end.get(1).and_then(Token::path).filter(|_| word_at(end, 0) == "in");
                end = &end[if place.is_some() { 2 } else { 0 }..];
                let (name, owner, place) =
                    (name.name.clone(), name.owner.clone(), place.map(str::to_owned));
                Says::Symbol(SymbolRef { name, owner, kind: None, place }, Action::Keep)
            }
            _ => return (Vec::new(), tokens),
        });
        tokens = skip(end, |it| matches!(it.word(), "," | "and" | "or" | "nor"));
        if tokens.len() == end.len()
            || skip(tokens, |it| is_adjective(it.word())).first().is_none_or(Token::is_word)
        {
            break;
        }
    }
    (names, end)
}

/// Reads "updated all callers", "no references remain" and "removed the unused `f`", given the
/// other claims of the sentence.
pub fn unreferenced(tokens: &[Token], claims: &[Claim]) -> Vec<Says> {
    let gone = claims.iter().filter_map(|claim| match claim.says.action()? {
        Action::Remove => claim.says.subject(),
        Action::Rename { old, .. } => old.as_deref().or(claim.says.subject()),
        _ => None,
    });
    let mut names = Vec::from_iter(gone);
    let is_removal = tokens
        .iter()
        .any(|it| Verb::of(it.word()).is_some_and(|it| it.direction == VerbEffect::Remove));
    let is_unused =
        own_words(tokens).iter().any(|it| it.word().ends_with("unused") || it.word() == "dead");
    let is_accounted = (0..tokens.len()).any(|at| accounts_for_users(tokens, at));
    let removes_unused = is_unused && is_removal && !HEDGES.occurs_in(tokens);
    // "Removed `f`, which was unused". A second name or a file may be what that is said of.
    let is_only_name =
        tokens.iter().filter_map(Token::name_or_path).count() <= 1 + usize::from(!is_removal);
    let is_said_after = (0..tokens.len()).any(|at| {
        let end = NO_USERS.length_at(&tokens[at..]).map(|length| &tokens[at + length..]);
        end.is_some_and(|end| end.iter().all(Token::is_punctuation))
            && !HEDGES.occurs_in(&tokens[..at])
    });
    let is_complete = names.len() == 1 && is_only_name && is_said_after;
    if !is_accounted && !removes_unused && !is_complete {
        return Vec::new();
    }
    if names.is_empty() {
        names.extend(tokens.iter().filter_map(|it| Some(&*it.name()?.name)));
    }
    let of_any = (is_accounted && names.is_empty()).then_some(None);
    names
        .into_iter()
        .map(|name| Some(name.to_owned()))
        .chain(of_any)
        .map(Says::NoReferences)
        .collect()
}

/// Whether "callers" or the like stands at `at`, and all of them are said to be dealt with.
fn accounts_for_users(tokens: &[Token], at: usize) -> bool {
    let Some(length) = USERS.length_at(&tokens[at..]) else { return false };
    let (before, after) = (&tokens[at.saturating_sub(4)..at], &tokens[at + length..]);
    let has = |words: &[&str]| before.iter().any(|it| words.contains(&it.word()));
    let is_done = |token: &Token| {
        Verb::of(token.word())
            .is_some_and(|it| it.form == VerbForm::Past && it.direction != VerbEffect::Add)
    };
    let near = &after[..after.len().min(3)];
    // "Updated all callers in `a.py`" leaves the others.
    let is_limited =
        after.iter().take(4).any(|it| matches!(it.word(), "in" | "under" | "except" | "outside"));
    let is_unhedged = |end: usize| !HEDGES.occurs_in(&tokens[..end]) && !HEDGES.occurs_in(near);
    let denial = tokens[..at].iter().rposition(|it| it.word() == "no").filter(|no| at - no <= 2);
    !is_limited
        && match denial {
            Some(no) => {
                is_unhedged(no)
                    && !near.iter().any(is_done)
                    && (has(&["remaining", "had", "has"])
                        || after.iter().take(4).any(|it| matches!(it.word(), "remain" | "left")))
            }
            None => {
                has(&["all", "every", "its", "their"])
                    && before.iter().chain(near).any(is_done)
                    && is_unhedged(at)
            }
        }
}
