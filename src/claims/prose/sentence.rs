//! The clauses of a sentence in, claims out.

use rustc_hash::FxHashSet;

use super::clauses::{Clause, ClauseHead, clauses};
use super::entries;
use super::lists::List;
use super::objects::{VerbUse, calls, renamed, tentative};

use super::places;
use super::sections::Setting;
use super::table::{Verb, VerbEffect, VerbForm};
use super::terms::Term;
use super::times::{ends_with_a_status, is_definition_of_another_time, is_of_another_time};
use super::tokens::{Token, word_at};
use super::undoing::key;
use super::vocabulary::{AUTHORS, HEDGES, RELATIVES, STATIVES, THE_READER};
use super::voice::{Previous, Voice};
use super::{denials, finished, parts};
use crate::claims::{Action, Claim, FileRef, Part, Says, Sentence, Softener, Stance};
use crate::scanner::FileKind;

/// A sentence that lacks only its text and its paths.
pub fn read(tokens: &[Token], setting: &Setting) -> Sentence {
    let mut reader = SentenceReader {
        setting,
        advises: setting.advises || THE_READER.occurs_in(tokens),
        place: setting.place.clone(),
        clause_place: None,
        label: None,
        previous: Previous::Nothing,
        claims: Vec::new(),
        parts: Vec::new(),
        reports_work: finished::says_it_is_fixed(tokens),
    };
    if let Some(verb) = setting.list_verb {
        reader.read_listed(verb, tokens);
        reader.note_parts(0, &ClauseHead::Active(&[], verb), &tokens[..List::parse(tokens).length]);
    }
    for clause in clauses(tokens) {
        let first = reader.claims.len();
        reader.read(&clause);
        reader.note_parts(first, &clause.head, clause.body);
        reader.clause_place = places::introduced_file(clause.body)
            .filter(|_| matches!(clause.head, ClauseHead::Unknown));
    }
    reader.read_denials(tokens);
    // In "a retry helper", only a fact can show that a plain word is a name.
    let names = FxHashSet::from_iter(tokens.iter().filter_map(Token::name_or_path));
    reader.parts.retain(|part| part.name.is_empty() || names.contains(&*part.name));
    let SentenceReader { advises, place, claims, parts, .. } = &mut reader;
    entries::read(tokens, setting, *advises, place.as_deref(), (claims, parts));
    let is_about_now = !setting.is_of_another_time && !is_of_another_time(tokens);
    let has_definitions_of_now =
        !setting.is_of_another_time && !is_definition_of_another_time(tokens);
    for Claim { says, stance, .. } in &mut reader.claims {
        let is_about_now = is_about_now || has_definitions_of_now && says.symbol().is_some();
        *stance = stance.only_if(is_about_now, Softener::OtherTime);
        if *stance == Stance::Imperative && (setting.is_wished || ends_with_a_status(tokens)) {
            *stance = Stance::Tentative(Softener::Advice);
        }
        if setting.is_drafted {
            *stance = (*stance).min(Stance::Present);
        }
    }
    let only_describes = !reader.reports_work && finished::tells_the_outcome(tokens);
    let reports_work =
        (reader.reports_work || only_describes) && has_definitions_of_now && !setting.is_drafted;
    Sentence {
        claims: reader.claims,
        parts: reader.parts,
        reports_work,
        only_describes,
        says_done: finished::says_done(tokens) && has_definitions_of_now && !setting.is_drafted,
        is_read: !tokens.is_empty(),
        topics: setting.topics.iter().cloned().chain(reader.place).collect(),
        ..Sentence::default()
    }
}

struct SentenceReader<'a> {
    setting: &'a Setting,
    /// An imperative is addressed to whoever reads it.
    advises: bool,
    /// The file that a label has named.
    place: Option<String>,
    /// The file that "in `a.py`," has named, for the one clause that follows.
    clause_place: Option<String>,
    /// The function or type that a label has named.
    label: Option<String>,
    previous: Previous,
    claims: Vec<Claim>,
    parts: Vec<Part>,
    reports_work: bool,
}

impl SentenceReader<'_> {
    /// Notes the parts of a clause, whose claims are those from `first` on.
    fn note_parts(&mut self, first: usize, head: &ClauseHead, body: &[Token]) {
        let claims = self.claims.get(first..).unwrap_or_default();
        if !claims.is_empty() {
            self.parts.extend(parts::of_clause(head, self.label.as_deref(), body, claims));
            self.parts.extend(parts::of_pronoun(body, &self.claims[..first]));
        }
    }

    fn read_denials(&mut self, tokens: &[Token]) {
        let stance = Stance::Reported.only_if(!self.advises, Softener::Advice);
        for says in denials::unchanged(tokens, self.setting.denies) {
            // A label alone says that its file changed, but not in "`a.py`: unchanged".
            self.claims
                .retain(|it| it.says.subject() != says.subject() || !it.stance.is_tentative());
            self.parts.retain(|it| Some(&*it.name) != says.subject());
            self.keep([Claim::in_prose(says, stance)]);
        }
        let unreferenced = denials::unreferenced(tokens, &self.claims).into_iter();
        self.claims.extend(unreferenced.map(|says| Claim::in_prose(says, stance)));
    }

    /// Reads a bullet under "Added:" as that verb's object.
    fn read_listed(&mut self, mut verb: Verb, tokens: &[Token]) {
        let list = List::parse(tokens);
        let opening = &tokens[..tokens.len().min(list.length + 2)];
        if HEDGES.occurs_in(opening) || STATIVES.occurs_in(opening) {
            return;
        }
        // "Files changed" lists new files too.
        if verb.direction == VerbEffect::Change {
            verb.direction = VerbEffect::Touch;
        }
        let stance = match verb.form {
            VerbForm::Past => Stance::Reported,
            _ => Stance::Imperative.only_if(!self.advises, Softener::Advice),
        };
        self.reports_work |= stance == Stance::Reported && list.is_bare();
        self.keep(self.verb_use(verb, stance).claims_about(&list, &tokens[list.length..]));
    }

    fn read(&mut self, clause: &Clause) {
        let body = clause.body;
        let is_supposed = matches!(word_at(clause.before, 0), "if" | "unless" | "once");
        match &clause.head {
            ClauseHead::Active(lead, verb) => return self.read_active(clause, lead, *verb),
            ClauseHead::Unknown => return self.keep(places::without_verb(body)),
            _ if is_supposed => return,
            ClauseHead::Passive(subject, verb) => self.read_passive(clause, subject, *verb),
            ClauseHead::Now(subject) => self.read_now(subject, body),
            ClauseHead::NoLonger(subject) => self.keep(tentative(&Action::Touch, subject)),
            ClauseHead::Label(subject) => self.read_label(subject, body),
            ClauseHead::Arrow(old) => {
                self.keep(old.items.iter().filter_map(|old| renamed(old, body)))
            }
        }
        self.previous = Previous::Other;
    }

    fn read_active(&mut self, clause: &Clause, lead: &[Token], verb: Verb) {
        let voice = Voice {
            before: clause.before,
            lead,
            form: verb.form,
            is_lower_case: clause.last.is_some_and(|it| it.written == it.word()),
            previous: self.previous,
            advises: self.advises,
        };
        let Some(stance) = voice.stance() else {
            // "`a.py`: not updated" takes back what its label says.
            if let [label @ .., colon] = clause.before
                && colon.is_divider()
                && List::parse(label).length == label.len()
            {
                self.claims.clear();
                self.parts.clear();
            }
            self.previous = Previous::Hedged;
            return;
        };
        self.reports_work |= stance == Stance::Reported && finished::is_edit(clause, lead, verb);
        let mut verb_use = self.verb_use(verb, stance);
        verb_use.may_be_run_time |= verb.tells_of_run_time && !AUTHORS.occurs_in(lead);
        // "Updated `app.py` to add `f()`" did add it.
        if let (Some(file), [.., to]) = (self.claims.last(), clause.before)
            && let Says::File(FileRef { path, .. }, Action::Change) = &file.says
            && (to.word() == "to" && verb.direction == VerbEffect::Add)
        {
            (verb_use.stance, verb_use.may_be_run_time) = (file.stance, true);
            let is_source = FileKind::of(path).is_source() && self.claims.len() == 1;
            self.clause_place = is_source.then(|| path.clone());
        }
        self.keep(verb_use.claims(clause.body));
        self.keep(places::after_verb(clause.body));
        let is_infinitive = |pair: &[Token]| pair[0].word() == "to" && pair[1].is_word();
        let hides_verbs =
            RELATIVES.occurs_in(clause.body) || clause.body.windows(2).any(is_infinitive);
        self.previous = match stance.is_tentative() || hides_verbs {
            true => Previous::Other,
            false => Previous::Plain(verb.form),
        };
    }

    fn verb_use(&self, verb: Verb, stance: Stance) -> VerbUse {
        VerbUse {
            verb,
            stance,
            may_be_run_time: self.setting.describes && verb.form != VerbForm::Past,
            is_in_symbol: self.label.is_some(),
        }
    }

    /// A passive often tells of the past ("`x` was added in 2.1"), unless little else is said.
    fn read_passive(&mut self, clause: &Clause, subject: &List, verb: Verb) {
        let body = clause.body;
        let next = body.iter().find(|token| !token.is_filler());
        let is_brief = next
            .is_none_or(|it| it.is_punctuation() || matches!(it.word(), "to" | "with" | "from"));
        let opens = clause.before.last().is_none_or(Token::is_divider);
        self.reports_work |=
            opens && is_brief && clause.last.is_some_and(|it| !it.is_capitalised());
        let verb_use =
            self.verb_use(verb, Stance::Reported.only_if(opens && is_brief, Softener::Voice));
        self.keep(verb_use.claims_about(&subject.clone().followed_by(body), body));
        self.keep(places::after_verb(body));
    }

    /// "`a` now checks its input and calls `b`".
    fn read_now(&mut self, subject: &List, body: &[Token]) {
        self.keep(tentative(&Action::Touch, subject));
        let mut is_own_verb = true;
        for at in 0..body.len() {
            if at == 0 || body[at - 1].word() == "and" || body[at - 1].is_filler() {
                let stance = Stance::Reported.only_if(is_own_verb, Softener::Voice);
                self.keep(calls(subject, &body[at..], stance));
            }
            is_own_verb &= !RELATIVES.starts(&body[at..]) && !HEDGES.starts(&body[at..]);
        }
    }

    fn read_label(&mut self, subject: &List, body: &[Token]) {
        if HEDGES.starts(body) && word_at(body, 1) != "longer" || STATIVES.starts(body) {
            return;
        }
        self.keep(tentative(&Action::Touch, subject));
        match subject.only_file() {
            Some(path) => self.place = Some(path.to_owned()),
            None => {
                self.label = subject.items.iter().find_map(|item| match &item.term {
                    Term::Name(it) => Some(it.name.clone()),
                    _ => None,
                })
            }
        }
        if word_at(body, 0) == "now" {
            self.read_now(subject, &body[1..]);
        }
        self.keep(places::without_verb(body));
    }

    fn keep(&mut self, claims: impl IntoIterator<Item = Claim>) {
        for mut claim in claims {
            match &mut claim.says {
                Says::Symbol(_, Action::Rename { old: None, .. }) => {}
                Says::Symbol(symbol, _) | Says::Call { caller: symbol, .. }
                    if symbol.place.is_none() =>
                {
                    symbol.place = self.clause_place.clone().or(self.place.clone());
                }
                _ => {}
            }
            // In "Added `a` to `x.py` and `b` to `y.py`", a second reading takes `b` for a place.
            let restates = |other: &Claim| {
                let is_rename = matches!(other.says.action(), Some(Action::Rename { .. }));
                key(other) == key(&claim) && (is_rename || !other.stance.is_tentative())
            };
            let is_aside = claim.stance.is_tentative()
                && matches!(
                    claim.says,
                    Says::TestsAdded
                        | Says::Symbol(_, Action::Touch | Action::Add)
                        | Says::File(_, Action::Touch | Action::Add)
                );
            if !is_aside || !self.claims.iter().any(restates) {
                self.claims.push(claim);
            }
        }
    }
}
