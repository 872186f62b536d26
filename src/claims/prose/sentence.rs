//! A sentence in, claims out: who is said to have done each thing, and how plainly.

use super::clauses::{Clause, Head, clauses};
use super::key;
use super::lists::{List, is_adjective, is_noun};
use super::objects::{Deed, calls, passing, renamed};
use super::sections::Setting;
use super::table::{Direction, Form, Verb};
use super::terms::Term;
use super::tokens::{Token, word_at};
use super::vocabulary::{
    AFTER_AN_OBJECT, AUTHORS, CHANGE_SECTIONS, FILLERS, HEDGES, OTHER_TIMES, PHRASE_ENDS,
    PLACE_PREPOSITIONS, REFERENCES, RELATIVES, STATIVES, STATUS_WORDS, THE_READER,
};
use crate::claims::{Action, LooseClaim, Stance, Subject};

pub fn claims(tokens: &[Token], setting: &Setting) -> Vec<LooseClaim> {
    let mut reader = Reader {
        setting,
        advises: setting.advises || THE_READER.occurs_in(tokens),
        place: setting.place.clone(),
        previous: Previous::Other,
        claims: Vec::new(),
    };
    if let Some(verb) = setting.list_verb {
        reader.read_listed(verb, tokens);
    }
    for clause in clauses(tokens) {
        reader.read(&clause);
    }
    let is_about_now = !setting.is_of_another_time && !is_of_another_time(tokens);
    for claim in &mut reader.claims {
        claim.stance = claim.stance.only_if(is_about_now);
    }
    reader.claims
}

struct Reader<'a> {
    setting: &'a Setting,
    /// An imperative is addressed to whoever reads it.
    advises: bool,
    /// The file that a label has named.
    place: Option<String>,
    previous: Previous,
    claims: Vec<LooseClaim>,
}

/// The clause before, which a verb with no subject goes on from.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    /// Negated, future or conditional.
    Hedged,
    /// A plain claim that no other verb can hide in.
    Plain(Form),
    Other,
}

impl Reader<'_> {
    /// Reads a bullet under "Added:" as that verb's object.
    fn read_listed(&mut self, mut verb: Verb, tokens: &[Token]) {
        let list = List::parse(tokens);
        let rest = &tokens[list.length..];
        // "Files changed" lists new files too.
        if verb.direction == Direction::Change {
            verb.direction = Direction::Touch;
        }
        let opening = &tokens[..tokens.len().min(list.length + 2)];
        if !HEDGES.occurs_in(opening) && !STATIVES.occurs_in(opening) {
            let stance = if verb.form == Form::Past {
                Stance::Reported
            } else {
                Stance::Imperative
            };
            let deed = self.deed(
                verb,
                stance.only_if(verb.form == Form::Past || !self.advises),
            );
            self.keep(deed.claims_about(&list, rest));
        }
    }

    fn read(&mut self, clause: &Clause) {
        let body = clause.body;
        let is_supposed = matches!(word_at(clause.before, 0), "if" | "unless" | "once");
        match &clause.head {
            Head::Active(lead, verb) => return self.read_active(clause, lead, *verb),
            Head::Unknown => return self.keep(places_without_verb(body)),
            _ if is_supposed => return,
            Head::Passive(subject, verb) => self.read_passive(clause, subject, *verb),
            Head::Now(subject) => {
                self.keep(passing(&Action::Touch, subject));
                let joins = |token: &Token| token.word() == "and" || token.is_filler();
                for at in (0..body.len()).filter(|&at| at == 0 || joins(&body[at - 1])) {
                    let is_own_verb =
                        !RELATIVES.occurs_in(&body[..at]) && !HEDGES.occurs_in(&body[..at]);
                    self.keep(calls(
                        subject,
                        &body[at..],
                        Stance::Reported.only_if(is_own_verb),
                    ));
                }
            }
            Head::NoLonger(subject) => self.keep(passing(&Action::Touch, subject)),
            Head::Label(subject) => self.read_label(subject, body),
            Head::Arrow(old) => self.keep(old.items.iter().filter_map(|old| renamed(old, body))),
        }
        self.previous = Previous::Other;
    }

    fn read_active(&mut self, clause: &Clause, lead: &[Token], verb: Verb) {
        let Some(stance) = self.stance(clause.before, lead, verb.form) else {
            self.previous = Previous::Hedged;
            return;
        };
        let mut deed = self.deed(verb, stance);
        // "Updated `app.py` to add `f()`" did add it.
        if let (Some(file), [.., _, to]) = (self.claims.last(), clause.before)
            && (file.action == Action::Change && matches!(file.subject, Subject::File(_)))
            && (to.word() == "to" && verb.direction == Direction::Add)
        {
            (deed.stance, deed.may_be_run_time) = (file.stance, true);
        }
        deed.may_be_run_time |= verb.tells_of_run_time && !AUTHORS.occurs_in(lead);
        self.keep(deed.claims(clause.body));
        self.keep(places(clause.body, |word| {
            PLACE_PREPOSITIONS.has(word) || matches!(word, "(" | "new")
        }));
        let hides_verbs = RELATIVES.occurs_in(clause.body)
            || clause
                .body
                .windows(2)
                .any(|pair| pair[0].word() == "to" && pair[1].is_word());
        self.previous = match stance {
            Stance::Passing => Previous::Other,
            _ if hides_verbs => Previous::Other,
            _ => Previous::Plain(verb.form),
        };
    }

    /// How plainly the author claims a verb's deed. None if it is negated, future or conditional.
    fn stance(&self, before: &[Token], lead: &[Token], form: Form) -> Option<Stance> {
        let joint = before.last().map_or("", Token::word);
        let has_author = AUTHORS.occurs_in(lead);
        if HEDGES.occurs_in(lead)
            || HEDGES.has(joint)
            || form == Form::Gerund && joint != "by" && self.previous != Previous::Plain(form)
        {
            return None;
        }
        if has_author && form == Form::Past {
            return Some(Stance::Reported);
        }
        let is_hedged = HEDGES.occurs_in(before);
        let opens = before
            .last()
            .is_none_or(|joint| joint.is_divider() && !is_hedged);
        let goes_on = is_report(before)
            && !tells_of_others(before)
            && matches!(form, Form::Past | Form::Gerund);
        let is_resumed = goes_on && joint == "but";
        if !is_resumed && !before.is_empty() && self.previous == Previous::Hedged {
            return None;
        }
        if is_hedged && !goes_on && self.claims.is_empty() {
            return None;
        }
        let is_plain = opens
            || has_author && form == Form::Third
            || !matches!(joint, "to" | "or" | "nor" | "(")
                && (goes_on || self.previous == Previous::Plain(form));
        Some(match form {
            Form::Past | Form::Gerund => Stance::Reported.only_if(is_plain),
            Form::Third => Stance::Reported.only_if(is_plain && (has_author || !self.advises)),
            Form::Base => Stance::Imperative.only_if(is_plain && !has_author && !self.advises),
        })
    }

    fn deed(&self, verb: Verb, stance: Stance) -> Deed {
        Deed {
            verb,
            stance,
            may_be_run_time: self.setting.describes && verb.form != Form::Past,
        }
    }

    /// A passive often tells of the past ("`x` was added in 2.1"), unless little else is said.
    fn read_passive(&mut self, clause: &Clause, subject: &List, verb: Verb) {
        let body = clause.body;
        let is_brief = body.first().is_none_or(Token::is_punctuation)
            || matches!(body[0].word(), "to" | "with" | "from" | "entirely");
        let opens = clause.before.last().is_none_or(Token::is_divider);
        let deed = self.deed(verb, Stance::Reported.only_if(opens && is_brief));
        self.keep(deed.claims_about(&subject.clone().followed_by(body), body));
        self.keep(places(body, |word| PLACE_PREPOSITIONS.has(word)));
    }

    fn read_label(&mut self, subject: &List, body: &[Token]) {
        if HEDGES.starts(body) && word_at(body, 1) != "longer" || STATIVES.starts(body) {
            return;
        }
        self.keep(passing(&Action::Touch, subject));
        if let [item] = &subject.items[..]
            && let Term::File(path) = &item.term
        {
            self.place = Some(path.clone());
        }
        self.keep(places_without_verb(body));
    }

    fn keep(&mut self, claims: impl IntoIterator<Item = LooseClaim>) {
        for mut claim in claims {
            let is_here = !matches!(claim.action, Action::Move { .. });
            if is_here && matches!(claim.subject, Subject::Symbol { .. }) {
                claim.place = claim.place.or_else(|| self.place.clone());
            }
            // "Added `a` to `x.py` and `b` to `y.py`" has `b` in no place.
            let restates =
                |other: &LooseClaim| key(other) == key(&claim) && other.action != Action::Touch;
            if claim.action != Action::Touch || !self.claims.iter().any(restates) {
                self.claims.push(claim);
            }
        }
    }
}

pub fn is_of_another_time(tokens: &[Token]) -> bool {
    // What follows "that" or "so" tells what the code does, which may well be "later".
    let own = tokens
        .split(|token| RELATIVES.has(token.word()))
        .next()
        .unwrap_or_default();
    let stands_alone = |at: usize| {
        own.get(at + 1).is_none_or(|next| {
            let word = next.word();
            let is_grammar = [&AUTHORS, &FILLERS, &PHRASE_ENDS, &AFTER_AN_OBJECT]
                .iter()
                .any(|t| t.has(word));
            word.is_empty()
                || next.is_punctuation()
                || is_grammar
                || is_noun(word) && own[..at].iter().all(Token::is_word)
                || is_adjective(word)
                || Verb::of(word).is_some()
        })
    };
    OTHER_TIMES.occurs_in(tokens)
        || (0..own.len()).any(|at| STATUS_WORDS.has(own[at].word()) && stands_alone(at))
}

/// Whether a sentence begins as an account of the author's work: "I ...", "Bumped ...".
fn is_report(tokens: &[Token]) -> bool {
    let label = tokens
        .iter()
        .position(Token::is_divider)
        .map_or(0, |at| at + 1);
    [tokens, &tokens[label..]].iter().any(|tokens| {
        let fillers = tokens.iter().take_while(|token| token.is_filler()).count();
        let first = word_at(tokens, fillers);
        let is_past =
            first.ends_with("ed") || Verb::of(first).is_some_and(|v| v.form == Form::Past);
        is_past || AUTHORS.starts(tokens) || AUTHORS.starts(&tokens[fillers..])
    })
}

/// Whether a relative clause has begun a story of its own: "..., which created `a` and".
fn tells_of_others(tokens: &[Token]) -> bool {
    let relative = tokens
        .iter()
        .rposition(|token| matches!(token.word(), "that" | "which"));
    relative.is_some_and(|at| {
        tokens[at..]
            .iter()
            .take(3)
            .any(|token| token.word().ends_with("ed"))
    })
}

/// "... in `x`" says that `x` changed.
fn places(tokens: &[Token], leads_to_place: impl Fn(&str) -> bool) -> Vec<LooseClaim> {
    let is_hedged = |at: usize| HEDGES.occurs_in(&tokens[at.saturating_sub(3)..at]);
    let is_place = |&at: &usize| {
        let is_remark =
            tokens[at].word() == "(" && tokens.get(at + 1).and_then(Token::path).is_none();
        let is_reference =
            tokens[at].word() == "to" && REFERENCES.ends(&tokens[at.saturating_sub(1)..at]);
        leads_to_place(tokens[at].word()) && !is_remark && !is_reference && !is_hedged(at)
    };
    let starts = (0..tokens.len()).filter(is_place);
    starts
        .flat_map(|at| passing(&Action::Touch, &List::parse(&tokens[at + 1..])))
        .collect()
}

/// "Handle empty input in `x`" has a verb that the reader does not know. "It was in `x`" has none.
fn places_without_verb(tokens: &[Token]) -> Vec<LooseClaim> {
    let has_now = tokens.iter().any(|token| token.word() == "now");
    let opening = tokens
        .split(|token| RELATIVES.has(token.word()))
        .next()
        .unwrap_or_default();
    let is_state = STATIVES.occurs_in(opening) && !has_now && !CHANGE_SECTIONS.occurs_in(opening);
    if is_state || HEDGES.occurs_in(opening) || HEDGES.starts(tokens) {
        return Vec::new();
    }
    places(tokens, |word| matches!(word, "in" | "inside" | "within"))
}
