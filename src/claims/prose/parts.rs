//! The parts of a clause: all that it names, whether or not that makes a claim.

use rustc_hash::FxHashMap;

use super::clauses::ClauseHead;
use super::table::{Verb, VerbEffect};
use super::tokens::{Token, number, own_words, word_at};
use super::vocabulary::{
    COMMENT_NOUNS, EXACT_KINDS, HEDGES, HOLDING_VERBS, PLACE_PREPOSITIONS, REFERENCES, TEST_NOUNS,
};
use crate::claims::{Action, Claim, Expected, Part, Says, Softener, Stance, SymbolRef};
use crate::scanner::SymbolKind;

/// A longer list has no hosts, since each of its names would be compared with each other.
const MOST_HOSTED: usize = 32;

/// The parts of a clause that has been read into `claims`. `label` is the function or type of a
/// label before it: "`put()`: added a check".
pub fn of_clause(
    head: &ClauseHead,
    label: Option<&str>,
    body: &[Token],
    claims: &[Claim],
) -> Vec<Part> {
    let names =
        body.iter().enumerate().rev().filter_map(|(at, token)| Some((token.name_or_path()?, at)));
    ReadClause {
        head,
        label,
        body,
        claims,
        affirmed: affirmed(body),
        positions: names.collect(),
        speaks_of_comments: COMMENT_NOUNS.occurs_in(body),
    }
    .parts()
}

/// In "added `f()` and wired it into `g()`", `g` must hold `f`. `earlier` are the claims so far.
pub fn of_pronoun(body: &[Token], earlier: &[Claim]) -> Option<Part> {
    let [it, into, host, ..] = body else { return None };
    let added = earlier.iter().rfind(|claim| claim.says.action() == Some(&Action::Add))?;
    let part = Part::new(&added.says.symbol()?.name, Expected::Involved);
    let hosts = vec![host.name()?.name.clone()];
    (it.word() == "it" && PLACE_PREPOSITIONS.has(into.word())).then_some(Part { hosts, ..part })
}

/// The words before "so that ...", "instead of ..." or ", matching ...", which may name anything.
fn affirmed(body: &[Token]) -> &[Token] {
    let own = own_words(body);
    let digresses = |at: usize| match own[at].word() {
        "," => word_at(own, at + 1).ends_with("ing"),
        "(" => !matches!(word_at(own, at + 1), "" | "in" | "with" | "called"),
        _ => HEDGES.starts(&own[at..]),
    };
    &own[..(0..own.len()).find(|&at| digresses(at)).unwrap_or(own.len())]
}

struct ReadClause<'a> {
    head: &'a ClauseHead<'a>,
    label: Option<&'a str>,
    body: &'a [Token],
    claims: &'a [Claim],
    affirmed: &'a [Token],
    /// Where each name and path first stands in the body.
    positions: FxHashMap<&'a str, usize>,
    speaks_of_comments: bool,
}

impl ReadClause<'_> {
    fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::from_iter(self.claims.iter().flat_map(|claim| self.of_claim(claim)));
        for (at, token) in self.affirmed.iter().enumerate() {
            let is_new = |name: &&str| parts.iter().all(|part| part.name != *name);
            let Some(name) = token.name().map(|it| &*it.name).filter(is_new) else { continue };
            // "Added a call to `f`", but "added the `x` call to `f`" adds `x`.
            let is_called =
                REFERENCES.has(self.word_before(at, 2)) && (at < 3 || self.body[at - 3].is_word());
            let expected = match self.verb().map(|verb| verb.direction) {
                Some(VerbEffect::Add) if is_called => Expected::Came,
                Some(VerbEffect::Remove) if is_called => Expected::Went,
                // "`a` no longer calls `b`"
                _ if matches!(self.head, ClauseHead::NoLonger(_)) && at == 1 => Expected::Went,
                _ => Expected::Involved,
            };
            parts.push(Part { hosts: self.hosts(name), ..Part::new(name, expected) });
        }
        parts.extend(self.of_relative_clause());
        // "Added tests for `parse`".
        for part in &mut parts {
            let is_tested =
                |at| self.word_before(at, 1) == "for" && TEST_NOUNS.has(self.word_before(at, 2));
            let adds_tests = self.claims.first().is_some_and(|it| it.says == Says::TestsAdded);
            if adds_tests
                && part.expected == Expected::Involved
                && self.position(&part.name).is_some_and(is_tested)
            {
                part.expected = Expected::Tested;
            }
        }
        parts
    }

    /// "Added `f()`, which calls `g()`" says that `g` came into `f`.
    fn of_relative_clause(&self) -> Option<Part> {
        let (relative, rest) = self.body[own_words(self.body).len()..].split_first()?;
        let object = rest.get(HOLDING_VERBS.length_at(rest)?)?;
        let is_held = matches!(relative.word(), "which" | "that");
        let part = Part::new(&object.name().filter(|_| is_held)?.name, Expected::Came);
        let holder = self.affirmed.iter().rfind(|it| !it.is_punctuation())?.name_or_path();
        match &self.claims.iter().find(|it| holder.is_some() && it.says.subject() == holder)?.says {
            Says::Symbol(it, Action::Add) => Some(Part { hosts: vec![it.name.clone()], ..part }),
            Says::File(it, Action::Add) => Some(Part { place: Some(it.path.clone()), ..part }),
            _ => None,
        }
    }

    fn verb(&self) -> Option<Verb> {
        match *self.head {
            ClauseHead::Active(_, verb) | ClauseHead::Passive(_, verb) => Some(verb),
            _ => None,
        }
    }

    /// "To `f()`" and "in the `Cart` class", but not "to detect `Foo`".
    fn is_place(&self, at: usize) -> bool {
        PLACE_PREPOSITIONS
            .has(self.word_before(at, 1 + usize::from(self.word_before(at, 1) == "the")))
    }

    fn word_before(&self, at: usize, distance: usize) -> &str {
        at.checked_sub(distance).map_or("", |at| self.body[at].word())
    }

    /// Where a name stands in the body. A subject stands before it.
    fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    fn of_claim(&self, claim: &Claim) -> Vec<Part> {
        let position = claim.says.subject().and_then(|it| self.position(it));
        // "The keys stored in `state.json`" and "the values from `a.py`" only say which are meant.
        let is_source =
            |at| self.word_before(at, 1) == "from" || self.word_before(at, 2).ends_with("ed");
        let is_aside = claim.stance == Stance::Tentative(Softener::Aside);
        if position.is_some_and(|at| at >= self.affirmed.len() || is_aside && is_source(at)) {
            return Vec::new();
        }
        match &claim.says {
            // An arrow also stands between two states or two values.
            Says::Symbol(_, Action::Rename { .. }) if self.verb().is_none() => Vec::new(),
            Says::Symbol(symbol, Action::Rename { old, from }) => {
                let went = Part::new(old.as_ref().unwrap_or(&symbol.name), Expected::Went);
                vec![self.of_symbol(symbol, Expected::Came), Part { place: from.clone(), ..went }]
            }
            Says::Symbol(symbol, action) => {
                vec![self.of_symbol(symbol, self.expected(symbol, action, claim.stance))]
            }
            Says::File(file, action) => {
                // "Updated `a.py`" is true of a comment, and so is "fixed a typo in `a.py`".
                let is_vague =
                    |verb: Verb| verb.is_about_any_edit() || verb.direction == VerbEffect::Remove;
                let is_of_code = matches!(action, Action::Change | Action::Touch)
                    && (!self.verb().is_none_or(is_vague)
                        || matches!(self.head, ClauseHead::Now(_)))
                    && !self.speaks_of_comments;
                let mut expected =
                    vec![if is_of_code { Expected::FileWithCode } else { Expected::File }];
                let is_added_to = *action == Action::Touch
                    && self.verb().is_some_and(|it| it.direction == VerbEffect::Add);
                expected.extend(is_added_to.then_some(Expected::Receiver));
                expected.into_iter().map(|it| Part::new(&file.path, it)).collect()
            }
            Says::TestsAdded => {
                // "12 test cases" may be the rows of one table.
                let counted = self.body.split(|token| TEST_NOUNS.has(token.word())).next();
                let counted = counted.filter(|it| word_at(self.body, it.len()) == "tests");
                let count = counted.and_then(|it| it.iter().find_map(|it| number(it.word())));
                vec![Part::new("", Expected::Tests(count.unwrap_or(0)))]
            }
            _ => Vec::new(),
        }
    }

    fn expected(&self, symbol: &SymbolRef, action: &Action, stance: Stance) -> Expected {
        let qualifies = stance == Stance::Tentative(Softener::Qualifier);
        let written = self.position(&symbol.name).and_then(|at| self.body[at].name());
        let is_code = written.is_none_or(|it| it.has_syntax) || self.kind(&symbol.name).is_some();
        match action {
            Action::Remove if !qualifies || !self.hosts(&symbol.name).is_empty() => Expected::Went,
            _ if qualifies => Expected::Involved,
            Action::Add if is_code && !stance.is_tentative() => Expected::Defined,
            Action::Add => Expected::Came,
            Action::Change => Expected::Changed,
            _ if self.position(&symbol.name).is_none() && self.verb().is_none() => {
                Expected::Changed
            }
            _ if self.verb().is_some_and(|verb| verb.base == "implement") => Expected::Implemented,
            _ => Expected::Involved,
        }
    }

    fn of_symbol(&self, symbol: &SymbolRef, expected: Expected) -> Part {
        Part {
            place: symbol.place.clone(),
            hosts: self.hosts(&symbol.name),
            module: self.position(&symbol.name).and_then(|at| match &self.body[at + 1..] {
                [_, _, module, noun, ..] if noun.word() == "module" && self.is_place(at + 3) => {
                    Some(module.name()?.name.clone())
                }
                _ => None,
            }),
            kind: self.kind(&symbol.name),
            ..Part::new(&symbol.name, expected)
        }
    }

    /// The kind that a noun right before or after the name gives it.
    fn kind(&self, name: &str) -> Option<SymbolKind> {
        let at = self.position(name)?;
        let beside = [word_at(self.body, at + 1), self.word_before(at, 1)];
        EXACT_KINDS.iter().find(|(noun, _)| beside.contains(noun)).map(|&(_, kind)| kind)
    }

    /// The changed code that holds a name: the subject before it ("`f()` now uses `x`", "updated
    /// `f()` to use `x`"), or else the place after it ("`x` to `f()`").
    fn hosts(&self, name: &str) -> Vec<String> {
        if self.claims.len() > MOST_HOSTED {
            return Vec::new();
        }
        let at = self.position(name);
        let (mut places, mut subjects) = (Vec::new(), Vec::new());
        for claim in self.claims {
            let Says::Symbol(host, action @ (Action::Change | Action::Touch)) = &claim.says else {
                continue;
            };
            match self.position(&host.name) {
                None if !matches!(self.head, ClauseHead::Label(_)) => {
                    subjects.push(host.name.clone())
                }
                Some(own) if *action == Action::Change && Some(own) <= at => {
                    subjects.push(host.name.clone())
                }
                Some(own)
                    if claim.stance == Stance::Tentative(Softener::Aside)
                        && self.is_place(own)
                        && Some(own) >= at
                        && own < self.affirmed.len() =>
                {
                    places.push(host.name.clone())
                }
                _ => {}
            }
        }
        let mut hosts = if subjects.is_empty() { places } else { subjects };
        hosts.extend(
            self.label.filter(|_| hosts.is_empty() && self.verb().is_some()).map(str::to_owned),
        );
        if hosts.iter().any(|host| host == name) { Vec::new() } else { hosts }
    }
}
