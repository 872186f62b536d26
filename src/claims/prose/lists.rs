//! Noun phrases: "the helpers `a()`, `b()` and `c()` in `util.py`".

use super::table::Verb;
use super::terms::{Term, WrittenName};
use super::tokens::{Token, number, word_at};
use super::vocabulary::{
    AFTER_AN_OBJECT, AMOUNTS, ARTICLES_AND_ADJECTIVES, CALL_VERBS, FILE_NOUNS, HEDGES, KIND_NOUNS,
    KINDS, PHRASE_ENDS, PLACE_PREPOSITIONS, PLURAL_KIND_NOUNS, REFERENCES, SEPARATORS, STATIVES,
    STRICT_KIND_NOUNS, TEST_NOUNS,
};

use crate::scanner::SymbolKind;

/// The noun phrases that some tokens begin with, and the place stated right after them.
#[derive(Clone, Default)]
pub struct List {
    pub items: Vec<ListItem>,
    pub place: Option<Term>,
    /// One of the phrases is "tests", "a regression test" or the like.
    pub has_tests: bool,
    /// A phrase such as "two helpers" promises names.
    pub announces: bool,
    /// It has no file and no other code, and does not end as "a link" or "similar" do, which point
    /// to what follows.
    pub is_words_or_names: bool,
    /// The word after the phrases, as "for" in "`a` for parsing".
    pub link: String,
    /// How many tokens all this takes.
    pub length: usize,
}

/// A name or a file in a list.
#[derive(Clone)]
pub struct ListItem {
    pub term: Term,
    /// The place in parentheses behind it.
    pub place: Option<Term>,
    /// The place after the whole list is its own too: not so for "`Pool` and a test in `t.py`".
    pub takes_place: bool,
    pub kind: Option<SymbolKind>,
    /// A noun such as "function" says what it is.
    pub has_kind: bool,
    /// The word before it leaves it a definition or a file, as "new" does and "field" does not.
    pub is_introduced: bool,
    /// It only describes the next noun: "`parse_row()` tests".
    pub qualifies: bool,
}

const MAX_WORDS_IN_PHRASE: usize = 8;

impl List {
    pub fn parse(tokens: &[Token]) -> Self {
        let mut list = Self::default();
        let mut at = 0;
        while let Some(length) = list.take_phrase(&tokens[at..]) {
            list.length = at + length;
            at = list.length + usize::from(word_at(tokens, list.length) == ",");
            at += SEPARATORS.length_at(&tokens[at..]).unwrap_or(0);
            if at == list.length {
                break;
            }
        }
        let (own, rest) = tokens.split_at(list.length);
        list.is_words_or_names = own.iter().all(|it| it.is_word() || it.name().is_some())
            && own.last().is_some_and(|last| !REFERENCES.has(last.word()));
        list.followed_by(rest)
    }

    /// Takes the link and the place from what comes next, which in a passive is after the verb.
    pub fn followed_by(mut self, rest: &[Token]) -> Self {
        self.link = word_at(rest, 0).to_owned();
        if let Some((place, length)) = place_at(rest) {
            self.place = Some(place);
            self.length += length;
        } else if let [bar, file, ..] = rest
            && (bar.word() == "|" && file.path().is_some())
            && self.items.iter().all(|item| matches!(item.term, Term::Name(_)))
        {
            self.place = Some(file.term.clone());
            self.length += 2;
        }
        self
    }

    /// Takes a name's file from the end of its clause: "`f()` to sort rows (`a.py:3`)".
    pub fn take_cited_file(&mut self, rest: &[Token]) {
        let plain =
            rest.iter().take_while(|it| it.is_word() && !it.is_punctuation() && it.word() != "and");
        if let ([item], None, [open, file, close, ..]) =
            (&mut self.items[..], &self.place, &rest[plain.count()..])
            && (open.word(), close.word()) == ("(", ")")
            && matches!((&item.term, &file.term), (Term::Name(_), Term::File(_)))
        {
            item.place.get_or_insert_with(|| file.term.clone());
        }
    }

    /// Whether it is names or files and nothing more, as the subject of a sentence is.
    pub fn is_bare(&self) -> bool {
        !self.items.is_empty() && self.items.iter().all(ListItem::is_whole)
    }

    /// Its path, if it is one file and nothing more.
    pub fn only_file(&self) -> Option<&str> {
        match &self.items[..] {
            [item] if item.is_whole() => item.term.path(),
            _ => None,
        }
    }

    fn take_phrase(&mut self, tokens: &[Token]) -> Option<usize> {
        let before = &tokens[..count_words(tokens)];
        let has_noun = before.iter().rev().take(2).any(|token| is_noun(token.word()))
            || TEST_NOUNS.ends(before);
        // "a helper, `f()`," and "two helpers: `f` and `g`".
        let is_apposition = has_noun
            && matches!(word_at(tokens, before.len()), "," | "(" | ":" | "—")
            && tokens.get(before.len() + 1).is_some_and(|next| next.name().is_some());
        let at = before.len() + usize::from(is_apposition);
        match tokens.get(at).map(|token| &token.term) {
            Some(term @ (Term::Name(_) | Term::File(_))) => {
                Some(at + 1 + self.take_item(term, before, &tokens[at + 1..]))
            }
            Some(Term::Folder(_) | Term::Other) => {
                let after = &tokens[at + 1..][..count_words(&tokens[at + 1..])];
                self.has_tests |= TEST_NOUNS.ends(after);
                Some(at + 1 + after.len())
            }
            // After names, plain words go their own way: "`a()` and called it from `b()`".
            _ if before.is_empty() || !self.items.is_empty() => None,
            _ => {
                self.take_words(before);
                Some(before.len())
            }
        }
    }

    /// Returns how many of the tokens behind the item belong to it.
    fn take_item(&mut self, term: &Term, before: &[Token], behind: &[Token]) -> usize {
        let after = words_behind(behind);
        let shares_words = before.is_empty() && !self.items.is_empty();
        let kind_after = is_kind_of(term, after, shares_words || is_plural(before));
        let named = before.iter().rev().find(|t| !matches!(t.word(), "called" | "named"));
        let kind_before =
            named.is_some_and(|token| is_noun(token.word())) || is_test_of(term, before);
        let inherited = self.items.last().filter(|_| shares_words);
        // Whatever stands between "the" and `f()` describes a function.
        let is_described = matches!(term, Term::Name(name) if name.has_syntax)
            && matches!(word_at(before, 0), "a" | "an" | "the");
        let is_introduced = kind_before
            || kind_after
            || is_described
            || inherited.is_none_or(|item| item.is_introduced)
                && named.is_none_or(|token| is_adjective(token.word()));
        let aside = aside_length(&behind[after.len()..]);
        let item = ListItem {
            term: term.clone(),
            place: place_at(&behind[after.len()..][..aside]).map(|(place, _)| place),
            takes_place: true,
            kind: kind_of(before).or(kind_of(after)).or(inherited.and_then(|item| item.kind)),
            has_kind: kind_before || kind_after || inherited.is_some_and(|item| item.has_kind),
            is_introduced: is_introduced && !hides_a_verb(before),
            qualifies: !after.is_empty() && !kind_after,
        };
        self.has_tests |= item.qualifies && TEST_NOUNS.ends(after);
        // In "`a`, `b` and `c` fields", the noun goes for all three.
        if shares_words && !after.is_empty() {
            for earlier in self.items.iter_mut().filter(|earlier| !earlier.has_kind) {
                earlier.has_kind = kind_after;
                earlier.qualifies |= item.qualifies;
            }
        }
        for earlier in self.items.iter_mut().filter(|earlier| earlier.place.is_none()) {
            earlier.takes_place &= shares_words && is_test(&earlier.term) == is_test(term);
        }
        self.items.push(item);
        after.len() + aside
    }

    /// A phrase with no name in the shape of code. In "the Close method", a word may be one.
    fn take_words(&mut self, words: &[Token]) {
        let is_manual = words.iter().any(|token| token.word() == "manual");
        // "a helper and ran tests"
        let has_verb = STATIVES.starts(words) || hides_a_verb(words);
        self.has_tests |= TEST_NOUNS.ends(words) && !is_manual && !has_verb;
        self.announces |= words.last().is_some_and(|token| is_noun(token.word()));
        if let [.., word, noun] = words
            && KIND_NOUNS.has(noun.word())
            && !is_adjective(word.word())
        {
            let is_name = word.is_capitalised()
                && STRICT_KIND_NOUNS.has(&noun.written)
                && words[..words.len() - 2].iter().all(|it| is_adjective(it.word()));
            self.items.push(ListItem {
                has_kind: is_name,
                is_introduced: is_name,
                kind: kind_of(words),
                ..ListItem::from_word(word)
            });
        }
    }
}

impl ListItem {
    /// A plain word taken for a name, which only a fact of that name can bear out.
    pub fn from_word(word: &Token) -> Self {
        Self {
            term: Term::Name(WrittenName { name: word.written.clone(), ..WrittenName::default() }),
            place: None,
            takes_place: true,
            kind: None,
            has_kind: false,
            is_introduced: false,
            qualifies: false,
        }
    }

    /// Whether the phrase is about the name or file itself.
    pub fn is_whole(&self) -> bool {
        self.is_introduced && !self.qualifies
    }
}

/// Whether a word says what kind of definition or file something is.
pub fn is_noun(word: &str) -> bool {
    KIND_NOUNS.has(word) || PLURAL_KIND_NOUNS.has(word) || FILE_NOUNS.has(word)
}

pub fn is_adjective(word: &str) -> bool {
    ARTICLES_AND_ADJECTIVES.has(word) || word != "one" && number(word).is_some()
}

/// "Wrapping the client" and "raising `Busy`" describe what stands before them. In "`f()` timing code",
/// the word is a noun.
pub fn opens_a_participle(tokens: &[Token]) -> bool {
    let [verb, object, ..] = tokens else { return false };
    verb.word().ends_with("ing")
        && !is_adjective(verb.word())
        && (!object.is_word()
            || matches!(object.word(), "a" | "an" | "the" | "all" | "why" | "how"))
}

/// Whether the words before a noun make it another's object: "a note citing", "a job runs the".
fn hides_a_verb(words: &[Token]) -> bool {
    let has_article = |pair: &[Token]| {
        matches!(pair[1].word(), "a" | "an" | "the") && !is_adjective(pair[0].word())
    };
    let has_participle = matches!(words, [.., noun, last]
        if last.word().ends_with("ing") && !is_adjective(last.word()) && !is_adjective(noun.word()));
    has_participle || words.windows(2).any(has_article)
}

fn is_plural(words: &[Token]) -> bool {
    words.iter().any(|token| PLURAL_KIND_NOUNS.has(token.word()))
}

/// Whether the words behind a name or file only say what it is.
fn is_kind_of(term: &Term, words: &[Token], is_in_list: bool) -> bool {
    let Some((last, others)) = words.split_last() else {
        return false;
    };
    if matches!(term, Term::File(_)) {
        // "`.d.ts` files" are of one sort, and none has that name.
        return FILE_NOUNS.has(last.word()) && (is_in_list || !last.word().ends_with('s'));
    }
    let is_kind = |word| KIND_NOUNS.has(word) || is_in_list && PLURAL_KIND_NOUNS.has(word);
    let describes = |token: &Token| KIND_NOUNS.has(token.word()) || is_adjective(token.word());
    is_kind(last.word()) && others.iter().all(describes) || is_test_of(term, words)
}

fn is_test_of(term: &Term, words: &[Token]) -> bool {
    is_test(term) && TEST_NOUNS.ends(words)
}

fn is_test(term: &Term) -> bool {
    matches!(term, Term::Name(name) if name.is_test)
}

fn kind_of(words: &[Token]) -> Option<SymbolKind> {
    let named = KINDS.iter().find(|(_, nouns)| nouns.ends(words)).map(|(kind, _)| *kind);
    let is_noun = words.last().is_some_and(|last| is_noun(last.word()));
    named.or(is_noun.then_some(SymbolKind::Function))
}

/// The words behind a name that belong to its phrase, which ends at a verb or an adverb.
fn words_behind(tokens: &[Token]) -> &[Token] {
    let is_end = |&at: &usize| {
        let has_callee = tokens.get(at + 1).and_then(Token::name).is_some();
        let word = tokens[at].word();
        Verb::is_past(word)
            || tokens[at].is_filler()
            || CALL_VERBS.has(word) && has_callee
            || opens_a_participle(&tokens[at..])
    };
    let count = count_words(tokens);
    &tokens[..(0..count).find(is_end).unwrap_or(count)]
}

/// How many words lead up to a name, to punctuation, or to the end of the phrase.
fn count_words(tokens: &[Token]) -> usize {
    let ends_phrase = |at: usize| {
        let rest = &tokens[at..];
        // "a `Pool` struct tracking open sockets"
        let is_participle = at > 0
            && (KIND_NOUNS.has(tokens[at - 1].word()) || TEST_NOUNS.ends(&tokens[..at]))
            && rest.get(1).is_some_and(|next| !next.is_punctuation())
            && ["ing", "ed"].iter().any(|ending| rest[0].word().ends_with(ending))
            && !is_adjective(rest[0].word());
        !rest[0].is_word()
            || rest[0].is_punctuation()
            || is_participle
            || at > 0 && opens_a_participle(rest) && rest[1].is_word()
            || [&AFTER_AN_OBJECT, &PHRASE_ENDS, &HEDGES].iter().any(|table| table.starts(rest))
    };
    let limit = tokens.len().min(MAX_WORDS_IN_PHRASE);
    let is_amount =
        |at: usize| at > 0 && AMOUNTS.has(tokens[at - 1].word()) && tokens[at].word() == "of";
    (0..limit).find(|&at| ends_phrase(at) && !is_amount(at)).unwrap_or(limit)
}

/// The length of the parenthesis that the tokens begin with, if they do.
fn aside_length(tokens: &[Token]) -> usize {
    let end = || tokens.iter().position(|token| token.word() == ")");
    match word_at(tokens, 0) {
        "(" => end().map_or(0, |end| end + 1),
        _ => 0,
    }
}

/// Reads "in `a.py`", "to the `Cart` class" or "(a.py:3)", and returns its length too.
fn place_at(tokens: &[Token]) -> Option<(Term, usize)> {
    let opener = word_at(tokens, 0);
    if opener == "(" {
        let path = tokens.iter().skip(1).find(|token| token.word() != "in")?;
        return path.path().map(|_| (path.term.clone(), aside_length(tokens)));
    }
    if !PLACE_PREPOSITIONS.has(opener) {
        return None;
    }
    let is_skippable = |token: &&Token| is_adjective(token.word()) || is_noun(token.word());
    let at = 1 + tokens[1..].iter().take_while(is_skippable).count();
    let place = tokens.get(at).filter(|t| t.name().is_some() || t.path().is_some())?;
    let noun = usize::from(is_noun(word_at(tokens, at + 1)));
    Some((place.term.clone(), at + 1 + noun))
}
