//! Cuts a sentence into clauses, each at the words that begin one.

use super::lists::{List, is_noun};
use super::table::{Verb, VerbForm};
use super::tokens::{Token, word_at};
use super::vocabulary::{
    ABSENCES, AUTHORS, CONJUNCTIONS, FILLERS, HEDGES, PASSIVES, PLACE_PREPOSITIONS, ROLE_NOUNS,
};

/// A subject is looked for after every comma, so a long list must not be read each time.
const MAX_SUBJECT_TOKENS: usize = 32;

pub struct Clause<'a> {
    /// All of the sentence before it, back to a semicolon.
    pub before: &'a [Token],
    pub head: ClauseHead<'a>,
    /// The last token of the head, which for an active clause is the verb.
    pub last: Option<&'a Token>,
    /// What follows the head, up to the next clause.
    pub body: &'a [Token],
}

pub enum ClauseHead<'a> {
    /// "I also added": the verb, and the words that lead to it.
    Active(&'a [Token], Verb),
    /// "`x` was added", "`x`: added", "`x` (added)".
    Passive(List, Verb),
    /// "`x` now".
    Now(List),
    /// "`x` no longer".
    NoLonger(List),
    /// "`x`:", which the body describes.
    Label(List),
    /// "`x`", with a body that begins with an arrow.
    Arrow(List),
    /// Words with no verb that the reader knows.
    Unknown,
}

pub fn clauses(sentence: &[Token]) -> Vec<Clause<'_>> {
    // "[core] Add ..." and "APP-12 Add ..." begin with a tag.
    let is_tagged = matches!(sentence, [tag, verb, ..]
        if tag.is_word() && !HEDGES.has(tag.word()) && !AUTHORS.has(tag.word())
            && verb.written != verb.word() && Verb::of(verb.word()).is_some());
    let parts = sentence[usize::from(is_tagged)..].split(|token| token.word() == ";");
    parts.flat_map(clauses_of_part).collect()
}

fn clauses_of_part(tokens: &[Token]) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    let (mut start, mut head, mut body) = (0, ClauseHead::Unknown, 0);
    let mut at = 0;
    while at < tokens.len() {
        let has_verb = matches!(head, ClauseHead::Active(..)) && at > body + 1;
        let Some((next, length)) = head_at(tokens, at, has_verb) else {
            at += 1;
            continue;
        };
        clauses.push(Clause {
            before: &tokens[..start],
            head: std::mem::replace(&mut head, next),
            last: tokens[..body].last(),
            body: &tokens[body..at],
        });
        (start, body) = (at, at + length);
        at = body;
    }
    clauses.push(Clause {
        before: &tokens[..start],
        head,
        last: tokens[..body].last(),
        body: &tokens[body..],
    });
    clauses
}

/// The head of a clause that begins at `at`, and its length.
fn head_at(tokens: &[Token], at: usize, has_verb: bool) -> Option<(ClauseHead<'_>, usize)> {
    let (before, rest) = tokens.split_at(at);
    let opens = before.last().is_none_or(Token::is_divider);
    let is_joined = |joint: &Token| joint.is_punctuation() || CONJUNCTIONS.has(joint.word());
    let is_after_joint = before.last().is_none_or(is_joined);
    if !is_after_joint && !AUTHORS.starts(rest) {
        return None;
    }
    let lead = &rest[..lead_length(rest)];
    let word = word_at(rest, lead.len());
    match Verb::of(word).filter(|_| opens || word != "new") {
        Some(verb) => Some((ClauseHead::Active(lead, verb), lead.len() + 1)),
        None if matches!(before.last().map(Token::word), Some("to" | "→")) => None,
        None => subject_head(rest, opens && !has_verb),
    }
}

/// How many tokens are a subject such as "I", auxiliaries and adverbs.
pub fn lead_length(tokens: &[Token]) -> usize {
    let mut length = 0;
    loop {
        let rest = &tokens[length..];
        let is_helper = matches!(word_at(rest, 0), "did" | "do" | "does" | "yet" | "me")
            || rest.first().is_some_and(Token::is_filler)
            || length > 0 && word_at(rest, 0) == "to";
        let known = [&AUTHORS, &FILLERS, &HEDGES].map(|table| table.length_at(rest));
        match known.into_iter().flatten().max().or(is_helper.then_some(1)) {
            Some(more) => length += more,
            None => return length,
        }
    }
}

fn subject_head(tokens: &[Token], may_be_label: bool) -> Option<(ClauseHead<'_>, usize)> {
    if let Some(now) = now_beside_a_name(tokens) {
        return Some(now);
    }
    let subject = List::parse(&tokens[..tokens.len().min(MAX_SUBJECT_TOKENS)]);
    if !subject.is_bare() && !subject.has_tests {
        return None;
    }
    let at = subject.length;
    let rest = &tokens[at..];
    if let Some((verb, length)) = passive(rest) {
        return Some((ClauseHead::Passive(subject, verb), at + length));
    }
    if !subject.is_bare() {
        return None;
    }
    let is_auxiliary = matches!(word_at(rest, 0), "is" | "are" | "will" | "can" | "has" | "also");
    let adverb = usize::from(is_auxiliary);
    match (word_at(rest, adverb), word_at(rest, adverb + 1)) {
        ("now", _) => return Some((ClauseHead::Now(subject), at + adverb + 1)),
        ("no", "longer") => return Some((ClauseHead::NoLonger(subject), at + adverb + 2)),
        _ if word_at(rest, 0) == "→" => return Some((ClauseHead::Arrow(subject), at)),
        _ if !may_be_label => return None,
        _ => {}
    }
    // The list has taken in the parenthesis of "`x.py` (new)".
    let aside = tokens[..at].iter().rposition(|token| token.word() == "(");
    if let Some(verb) = aside.and_then(|aside| lone_verb(&tokens[aside + 1..])) {
        return Some((ClauseHead::Passive(subject, verb), at));
    }
    if rest.is_empty() && subject.only_file().is_some() {
        return Some((ClauseHead::Label(subject), at));
    }
    rest.first().filter(|token| token.is_divider())?;
    Some(match lone_verb(&rest[1..]) {
        Some(verb) => (ClauseHead::Passive(subject, verb), at + 2),
        None => (ClauseHead::Label(subject), at + 1),
    })
}

/// Reads "now `x`" and "the `x` handler now".
fn now_beside_a_name(tokens: &[Token]) -> Option<(ClauseHead<'_>, usize)> {
    let length = match word_at(tokens, 0) {
        "now" => 2,
        "the" if ROLE_NOUNS.has(word_at(tokens, 2)) && word_at(tokens, 3) == "now" => 4,
        _ => return None,
    };
    tokens.get(1)?.name()?;
    Some((ClauseHead::Now(List::parse(&tokens[1..2])), length))
}

/// Reads "has been removed" or "removed from", and returns its length too.
fn passive(tokens: &[Token]) -> Option<(Verb, usize)> {
    if let Some(length) = ABSENCES.length_at(tokens) {
        return Some((Verb::GONE, length));
    }
    let auxiliary = PASSIVES.length_at(tokens);
    let at = auxiliary.unwrap_or(0);
    let at = at + tokens[at..].iter().take_while(|token| token.is_filler()).count();
    let verb = Verb::of(word_at(tokens, at)).filter(|verb| verb.form == VerbForm::Past)?;
    // "`setup()` created a folder" is no passive.
    let has_no_object = tokens.get(at + 1).is_none_or(|next| {
        next.is_punctuation() || PLACE_PREPOSITIONS.has(next.word()) || next.word() == "with"
    });
    (auxiliary.is_some() || has_no_object).then_some((verb, at + 1))
}

/// A verb with no object, as in a table cell: "Removed", "new file", "renamed to ...".
fn lone_verb(tokens: &[Token]) -> Option<Verb> {
    let word = word_at(tokens, 0);
    let verb = Verb::of(word).filter(|verb| verb.form == VerbForm::Past || word == "new")?;
    let rest = &tokens[1 + usize::from(is_noun(word_at(tokens, 1)))..];
    let is_alone = match rest {
        [] => true,
        [divider, next, ..] if divider.is_divider() => next.is_word(),
        [next, ..] => next.is_punctuation() || matches!(next.word(), "to" | "from"),
    };
    is_alone.then_some(verb)
}
