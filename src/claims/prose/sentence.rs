//! The clauses of a sentence in, claims out.

use super::clauses::{Clause, Head, clauses};
use super::lists::List;
use super::objects::{Deed, calls, passing, renamed};
use super::sections::Setting;
use super::table::{Direction, Form, Verb};
use super::tokens::{Token, word_at};
use super::vocabulary::{AUTHORS, HEDGES, RELATIVES, STATIVES, THE_READER};
use super::voice::{Previous, Voice, is_of_another_time};
use super::{key, places};
use crate::claims::{Action, LooseClaim, Stance, Subject};
use crate::scanner::FileKind;

pub fn claims(tokens: &[Token], setting: &Setting) -> Vec<LooseClaim> {
    let mut reader = Reader {
        setting,
        advises: setting.advises || THE_READER.occurs_in(tokens),
        place: setting.place.clone(),
        clause_place: None,
        is_in_symbol: false,
        previous: Previous::Nothing,
        claims: Vec::new(),
    };
    if let Some(verb) = setting.list_verb {
        reader.read_listed(verb, tokens);
    }
    for clause in clauses(tokens) {
        reader.read(&clause);
        reader.clause_place =
            places::introduced_file(clause.body).filter(|_| matches!(clause.head, Head::Unknown));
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
    /// The file that "in `a.py`," has named, for the one clause that follows.
    clause_place: Option<String>,
    /// A label has named a function or type.
    is_in_symbol: bool,
    previous: Previous,
    claims: Vec<LooseClaim>,
}

impl Reader<'_> {
    /// Reads a bullet under "Added:" as that verb's object.
    fn read_listed(&mut self, mut verb: Verb, tokens: &[Token]) {
        let list = List::parse(tokens);
        let opening = &tokens[..tokens.len().min(list.length + 2)];
        if HEDGES.occurs_in(opening) || STATIVES.occurs_in(opening) {
            return;
        }
        // "Files changed" lists new files too.
        if verb.direction == Direction::Change {
            verb.direction = Direction::Touch;
        }
        let stance = match verb.form {
            Form::Past => Stance::Reported,
            _ => Stance::Imperative.only_if(!self.advises),
        };
        self.keep(self.deed(verb, stance).claims_about(&list, &tokens[list.length..]));
    }

    fn read(&mut self, clause: &Clause) {
        let body = clause.body;
        let is_supposed = matches!(word_at(clause.before, 0), "if" | "unless" | "once");
        match &clause.head {
            Head::Active(lead, verb) => return self.read_active(clause, lead, *verb),
            Head::Unknown => return self.keep(places::without_verb(body)),
            _ if is_supposed => return,
            Head::Passive(subject, verb) => self.read_passive(clause, subject, *verb),
            Head::Now(subject) => self.read_now(subject, body),
            Head::NoLonger(subject) => self.keep(passing(&Action::Touch, subject)),
            Head::Label(subject) => self.read_label(subject, body),
            Head::Arrow(old) => self.keep(old.items.iter().filter_map(|old| renamed(old, body))),
        }
        self.previous = Previous::Other;
    }

    fn read_active(&mut self, clause: &Clause, lead: &[Token], verb: Verb) {
        let voice = Voice {
            before: clause.before,
            lead,
            form: verb.form,
            previous: self.previous,
            advises: self.advises,
        };
        let Some(stance) = voice.stance() else {
            self.previous = Previous::Hedged;
            return;
        };
        let mut deed = self.deed(verb, stance);
        deed.may_be_run_time |= verb.tells_of_run_time && !AUTHORS.occurs_in(lead);
        // "Updated `app.py` to add `f()`" did add it.
        if let (Some(file), [.., to]) = (self.claims.last(), clause.before)
            && let (Action::Change, Subject::File(path)) = (&file.action, &file.subject)
            && (to.word() == "to" && verb.direction == Direction::Add)
        {
            (deed.stance, deed.may_be_run_time) = (file.stance, true);
            let is_source = FileKind::of(path).is_source() && self.claims.len() == 1;
            self.clause_place = is_source.then(|| path.clone());
        }
        self.keep(deed.claims(clause.body));
        self.keep(places::after_verb(clause.body));
        let is_infinitive = |pair: &[Token]| pair[0].word() == "to" && pair[1].is_word();
        let hides_verbs =
            RELATIVES.occurs_in(clause.body) || clause.body.windows(2).any(is_infinitive);
        self.previous = match stance == Stance::Passing || hides_verbs {
            true => Previous::Other,
            false => Previous::Plain(verb.form),
        };
    }

    fn deed(&self, verb: Verb, stance: Stance) -> Deed {
        Deed {
            verb,
            stance,
            may_be_run_time: self.setting.describes && verb.form != Form::Past,
            is_in_symbol: self.is_in_symbol,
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
        self.keep(places::after_verb(body));
    }

    /// "`a` now checks its input and calls `b`".
    fn read_now(&mut self, subject: &List, body: &[Token]) {
        self.keep(passing(&Action::Touch, subject));
        let mut is_own_verb = true;
        for at in 0..body.len() {
            if at == 0 || body[at - 1].word() == "and" || body[at - 1].is_filler() {
                let stance = Stance::Reported.only_if(is_own_verb);
                self.keep(calls(subject, &body[at..], stance));
            }
            is_own_verb &= !RELATIVES.starts(&body[at..]) && !HEDGES.starts(&body[at..]);
        }
    }

    fn read_label(&mut self, subject: &List, body: &[Token]) {
        if HEDGES.starts(body) && word_at(body, 1) != "longer" || STATIVES.starts(body) {
            return;
        }
        self.keep(passing(&Action::Touch, subject));
        match subject.only_file() {
            Some(path) => self.place = Some(path.to_owned()),
            None => self.is_in_symbol = true,
        }
        if word_at(body, 0) == "now" {
            self.read_now(subject, &body[1..]);
        }
        self.keep(places::without_verb(body));
    }

    fn keep(&mut self, claims: impl IntoIterator<Item = LooseClaim>) {
        for mut claim in claims {
            let is_here = !matches!(claim.action, Action::Move { .. });
            if is_here && matches!(claim.subject, Subject::Symbol { .. }) {
                let around = self.clause_place.as_ref().or(self.place.as_ref());
                claim.place = claim.place.or_else(|| around.cloned());
            }
            // "Added `a` to `x.py` and `b` to `y.py`" has `b` in no place.
            let restates = |other: &LooseClaim| {
                let is_guess = other.stance == Stance::Passing
                    && !matches!(other.action, Action::Rename { .. } | Action::Move { .. });
                key(other) == key(&claim) && !is_guess
            };
            let is_aside = claim.stance == Stance::Passing
                && matches!(claim.action, Action::Touch | Action::Add);
            if !is_aside || !self.claims.iter().any(restates) {
                self.claims.push(claim);
            }
        }
    }
}
