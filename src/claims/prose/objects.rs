//! A verb and what follows it in, claims out.

use super::lists::{List, ListItem, is_adjective, is_noun, opens_a_participle};
use super::table::{Verb, VerbEffect, VerbForm};
use super::terms::{Term, WrittenName};
use super::tokens::{Token, own_words, word_at};
use super::vocabulary::{
    AFTER_AN_OBJECT, CALL_VERBS, DRAFTS, HEDGES, MEMBER_NOUNS, PLACE_PREPOSITIONS, RELATIVES,
    RUN_TIMES, SEPARATORS, SKIPPED_SECTIONS,
};
use crate::claims::{Action, Claim, FileRef, Says, Softener, Stance, SymbolRef};
use crate::scanner::FileKind;

/// What is renamed or moved may be a parameter, a key or a call.
const OF_A_RENAME: Stance = Stance::Tentative(Softener::Verb);

/// A verb, as one clause uses it.
#[derive(Clone, Copy)]
pub struct VerbUse {
    pub verb: Verb,
    pub stance: Stance,
    /// It may be what the program does when it runs.
    pub may_be_run_time: bool,
    /// It is done within a function or type, where a name may be a parameter or a field.
    pub is_in_symbol: bool,
}

impl VerbUse {
    /// The claims of a clause, given the tokens after its verb.
    pub fn claims(self, tokens: &[Token]) -> Vec<Claim> {
        let dividers = tokens.iter().take_while(|token| token.is_divider()).count();
        let tokens = &tokens[dividers..];
        match self.verb.direction {
            VerbEffect::Rename => tokens
                .split(|token| matches!(token.word(), "," | "and"))
                .filter_map(rename)
                .collect(),
            VerbEffect::Move => {
                let end = position_of(tokens, &["from", "out", "to", "into", "→"]);
                let (objects, route) = tokens.split_at(end.unwrap_or(tokens.len()));
                moves(&List::parse(objects), route)
            }
            _ => self.claims_of_lists(tokens),
        }
    }

    /// Reads on past a list for further objects: "`a()` for reading and `b()` for writing".
    fn claims_of_lists(self, tokens: &[Token]) -> Vec<Claim> {
        let mut first = List::parse(tokens);
        let mut rest = &tokens[first.length..];
        first.take_cited_file(rest);
        let mut claims = self.claims_about(&first, rest);
        let separator_length = |tokens: &[Token]| {
            let is_mark =
                tokens[0].word() == "," || first.items.is_empty() && tokens[0].is_divider();
            SEPARATORS.length_at(tokens).or(is_mark.then_some(1))
        };
        let next_separator = |tokens: &[Token]| {
            (0..tokens.len()).find_map(|at| Some((at, at + separator_length(&tokens[at..])?)))
        };
        while let Some((end, next)) = next_separator(rest) {
            let gap = &rest[..end];
            if RELATIVES.occurs_in(gap)
                || HEDGES.occurs_in(gap)
                || position_of(gap, &[";"]).is_some()
            {
                break;
            }
            let follows_divider = rest[end].is_divider();
            let list = List::parse(&rest[next..]);
            rest = &rest[next + list.length..];
            let is_parallel = list.link == first.link;
            if is_parallel || gap.is_empty() || !follows_divider && gap.iter().all(Token::is_word) {
                let is_plain = (is_parallel
                    || gap.is_empty() && is_more_than_places(&first, &list))
                    && (first.announces || !follows_divider);
                let stance = self.stance.only_if(is_plain, Softener::Qualifier);
                claims.extend(Self { stance, ..self }.claims_about(&list, rest));
            }
        }
        claims
    }

    /// The claims that the verb makes of a list, which `rest` follows.
    pub fn claims_about(self, list: &List, rest: &[Token]) -> Vec<Claim> {
        let action = match self.verb.direction {
            VerbEffect::Add => Action::Add,
            VerbEffect::Remove | VerbEffect::Replace => Action::Remove,
            VerbEffect::Change => Action::Change,
            VerbEffect::Touch => Action::Touch,
            VerbEffect::Rename => {
                return list.items.iter().filter_map(|item| renamed(item, rest)).collect();
            }
            VerbEffect::Move => return moves(list, rest),
        };
        let stance = self.stance.only_if(self.verb.accuses, Softener::Verb);
        let of_item = |item: &ListItem| {
            let stance = match item.is_whole() {
                true => stance.only_if(self.is_plain(item, list, rest), Softener::Object),
                false => Stance::Tentative(Softener::Qualifier),
            };
            claim(action.clone(), item, list, stance)
        };
        let mut claims: Vec<_> = list.items.iter().filter_map(of_item).collect();
        if list.has_tests && action == Action::Add {
            // "Added the tests to CI" runs tests that were there.
            let is_plain = list.link != "to" || list.place.is_some() || is_purpose(rest);
            let stance = stance.only_if(is_plain && !self.may_be_run_time, Softener::Object);
            claims.push(Claim::in_prose(Says::TestsAdded, stance));
        }
        match (self.verb.direction, rest) {
            (VerbEffect::Add, _) => claims.extend(self.receiving_file(list, rest, stance)),
            (VerbEffect::Replace, [with, new @ ..]) if matches!(with.word(), "with" | "by") => {
                claims.extend(tentative(&Action::Add, &List::parse(new)));
            }
            (VerbEffect::Change | VerbEffect::Touch, _) => {
                let to = usize::from(word_at(rest, 0) == "to");
                claims.extend(calls(list, &rest[to..], self.stance));
            }
            _ => {}
        }
        claims
    }

    /// "Added two scripts to `package.json`" says as plainly that the file changed.
    fn receiving_file(self, list: &List, rest: &[Token], stance: Stance) -> Option<Claim> {
        let Some(Term::File(path)) = &list.place else { return None };
        // "The `.gitignore` template" is not that file.
        let is_plain = list.link == "to"
            && ends_object(rest)
            && list.is_words_or_names
            && !list.has_tests
            && !stance.is_tentative()
            && !self.may_be_run_time
            && (self.verb.form == VerbForm::Past || !RUN_TIMES.occurs_in(rest));
        is_plain.then(|| Claim::in_prose(Says::about_file(path, Action::Touch), stance))
    }

    /// Whether the words leave no doubt that the definition or file itself came, went or changed.
    fn is_plain(self, item: &ListItem, list: &List, rest: &[Token]) -> bool {
        let is_complete = list.place.is_some() || ends_object(rest);
        // "Removed `f()` as a suspect".
        let is_from_a_role = self.verb.direction == VerbEffect::Remove
            && matches!((word_at(rest, 0), word_at(rest, 1)), ("as", "a" | "an"));
        !matches!(word_at(rest, 0), "if" | "unless" | "once")
            && !is_from_a_role
            && !leads_out_of_the_project(rest)
            && match &item.term {
                Term::Name(name) => {
                    (is_complete || item.has_kind) && self.is_definition(name, item, list, rest)
                }
                Term::File(path) => is_complete && self.is_file(path, list, rest),
                _ => false,
            }
    }

    /// The less a name looks like a definition, the more the words around it must say so. "The `x`
    /// helper" is one anywhere, and a bare `x` in backticks only if nothing suggests a field.
    fn is_definition(
        self,
        name: &WrittenName,
        item: &ListItem,
        list: &List,
        rest: &[Token],
    ) -> bool {
        let is_declared = item.has_kind || name.is_test;
        let is_described = matches!(&*list.link, "that" | "which");
        let is_certain = is_declared
            || name.has_syntax
            || name.starts_with_verb(if is_described { 2 } else { 3 });
        let may_be_member = self.is_in_symbol || tells_of_a_member(rest);
        let is_quoted = name.in_backticks && !self.may_be_run_time && !may_be_member;
        let is_removal = self.verb.direction == VerbEffect::Remove;
        match &list.place {
            // "Added `x` to `f()`" adds a call or a parameter, and "to `Cart`" perhaps a field.
            Some(Term::Name(holder)) => is_declared || is_certain && holder.is_type(),
            Some(Term::File(path)) => is_certain || is_quoted && FileKind::of(path).is_source(),
            None if list.link == "from" || list.link == "in" && is_removal => is_declared,
            None if list.link == "to" => is_certain || is_quoted && is_purpose(rest),
            _ => is_certain || is_quoted,
        }
    }

    /// "Remove `state.json` from `.gitignore`" has a file only as a value.
    fn is_file(self, path: &str, list: &List, rest: &[Token]) -> bool {
        let is_placed = matches!(list.place, Some(Term::Folder(_)))
            || !PLACE_PREPOSITIONS.has(&list.link)
            || list.link == "to" && is_purpose(rest);
        let is_habit = self.verb.form != VerbForm::Past && RUN_TIMES.occurs_in(rest);
        (is_placed || self.verb.direction == VerbEffect::Change && list.link == "to")
            && (!self.may_be_run_time && !is_habit || FileKind::of(path).is_source())
    }
}

fn ends_object(rest: &[Token]) -> bool {
    rest.first().is_none_or(|next| next.is_punctuation() || next.is_filler())
        || AFTER_AN_OBJECT.starts(rest)
        || opens_a_participle(rest)
}

/// "To my to-do list", "to the plan", "in the snippet below".
fn leads_out_of_the_project(rest: &[Token]) -> bool {
    let near = &rest[..rest.len().min(6)];
    let place = &near[..(2..near.len()).find(|&at| ends_object(&near[at..])).unwrap_or(near.len())];
    let is_a_text = SKIPPED_SECTIONS.ends(place)
        || DRAFTS.ends(place)
        || matches!(word_at(place, 3), "above" | "below");
    match (word_at(rest, 0), word_at(rest, 1)) {
        ("to" | "in", "my") => true,
        ("to" | "in", "the") => is_a_text && place.iter().all(Token::is_word),
        _ => false,
    }
}

/// Whether the words after a name make it no definition: "as a reviewer", "in the config", ", a field".
fn tells_of_a_member(rest: &[Token]) -> bool {
    let words = own_words(&rest[..rest.len().min(4)]);
    match word_at(rest, 0) {
        "as" | "in" | "into" | "under" if words.iter().all(Token::is_word) => {
            !words.iter().any(|it| is_noun(it.word()) || it.word() == "well")
        }
        "with" | "for" | "and" => false,
        _ => !is_purpose(rest) && words.iter().any(|it| MEMBER_NOUNS.has(it.word())),
    }
}

/// Whether "to" leads to a verb ("to parse dates") and to no place ("to the parser", "to CI").
pub fn is_purpose(tokens: &[Token]) -> bool {
    let is_word = |at: usize| tokens.get(at).is_some_and(|token| !token.is_punctuation());
    word_at(tokens, 0) == "to"
        && tokens.get(1).is_some_and(|verb| verb.written == verb.word())
        && !is_adjective(word_at(tokens, 1))
        && is_word(2)
}

/// After "`a()` in `x.py` and", a file is one more place and a name is one more object.
fn is_more_than_places(first: &List, next: &List) -> bool {
    let is_name = |item: &ListItem| matches!(item.term, Term::Name(_));
    !matches!(first.place, Some(Term::Name(_))) && next.items.iter().all(is_name)
}

fn position_of(tokens: &[Token], words: &[&str]) -> Option<usize> {
    tokens.iter().position(|token| words.contains(&token.word()))
}

fn claim(action: Action, item: &ListItem, list: &List, stance: Stance) -> Option<Claim> {
    let around = item.place.as_ref().or(list.place.as_ref());
    let place = around.filter(|_| item.takes_place).and_then(Term::place).map(str::to_owned);
    let says = match (&item.term, around) {
        (Term::Name(name), _) => {
            let (owner, kind) = (name.owner.clone(), item.kind.or(name.kind()));
            Says::Symbol(SymbolRef { name: name.name.clone(), owner, kind, place }, action)
        }
        (Term::File(path), None | Some(Term::Folder(_))) => {
            Says::File(FileRef { path: path.clone(), folder: place }, action)
        }
        _ => return None,
    };
    Some(Claim::in_prose(says, stance))
}

/// Claims about a list that can only be confirmed.
pub fn tentative(action: &Action, list: &List) -> Vec<Claim> {
    let items = list.items.iter().filter(|item| item.is_introduced);
    items
        .filter_map(|item| claim(action.clone(), item, list, Stance::Tentative(Softener::Aside)))
        .collect()
}

/// Reads "calls `b` and `c`" as said of `callers`.
pub fn calls(callers: &List, tokens: &[Token], stance: Stance) -> Vec<Claim> {
    let ([caller], true) = (&callers.items[..], CALL_VERBS.starts(tokens)) else {
        return Vec::new();
    };
    let callees = List::parse(&tokens[1..]);
    let is_direct = position_of(tokens, &["via", "through", "indirectly", "or"]).is_none();
    let of_callee = |callee: &ListItem| {
        let Term::Name(name) = &callee.term else {
            return None;
        };

        let is_plain = caller.is_whole() && callee.is_whole() && is_direct;
        let caller = claim(Action::Touch, caller, callers, stance)?.says.symbol()?.clone();
        let says = Says::Call { caller, callee: name.name.clone(), is_removed: false };
        Some(Claim::in_prose(says, stance.only_if(is_plain, Softener::Object)))
    };
    callees.items.iter().filter_map(of_callee).collect()
}

/// Reads "`old` to `new`".
fn rename(tokens: &[Token]) -> Option<Claim> {
    let (old, new) = tokens.split_at(position_of(tokens, &["to", "→"])?);
    renamed(&named(old, old.last()?).0, new)
}

/// Reads "to `new`".
pub fn renamed(old: &ListItem, tokens: &[Token]) -> Option<Claim> {
    let (mut new, list) = named(&tokens[1.min(tokens.len())..], tokens.get(1)?);
    let old = match (&old.term, &mut new.term) {
        (Term::Name(old), Term::Name(new)) => {
            new.owner = new.owner.take().or(old.owner.clone());
            old.name.clone()
        }
        (Term::File(old), Term::File(_)) => old.clone(),
        _ => return None,
    };
    claim(Action::Rename { old: Some(old), from: None }, &new, &list, OF_A_RENAME)
}

/// The first item of a list. With a rename on each side, a plain word is a name too.
fn named(tokens: &[Token], or_else: &Token) -> (ListItem, List) {
    let mut list = List::parse(tokens);
    let first = list.items.drain(..).next();
    (first.unwrap_or_else(|| ListItem::from_word(or_else)), list)
}

/// Reads "from `a.py` to `b.py`" as said of `objects`.
fn moves(objects: &List, route: &[Token]) -> Vec<Claim> {
    let stop_after = |words: &[&str]| {
        let after = &route[position_of(route, words)? + 1..];
        let near = after.iter().take(4).take_while(|token| !matches!(token.word(), "to" | "into"));
        near.map(|token| &token.term).find(|term| !matches!(term, Term::Word(_)))
    };
    let from = stop_after(&["from", "of"]).and_then(Term::place).map(str::to_owned);
    let target = List { place: stop_after(&["to", "into", "→"]).cloned(), ..List::default() };
    let of_item = |item: &ListItem| match (&item.term, &target.place) {
        (Term::File(old), Some(Term::File(new))) => {
            let action = Action::Rename { old: Some(old.clone()), from: None };
            Some(Claim::in_prose(Says::about_file(new, action), OF_A_RENAME))
        }
        _ => claim(Action::Rename { old: None, from: from.clone() }, item, &target, OF_A_RENAME),
    };
    objects.items.iter().filter_map(of_item).collect()
}
