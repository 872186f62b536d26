//! The objects of one verb: "`zod` 3.1 and `dayjs` as dev dependencies in `package.json`".

use super::super::lists::is_adjective;
use super::super::terms::Term;
use super::super::tokens::Token;
use super::words::{DEPENDENCY_NOUNS, EntryVerb, KEY_NOUNS, PACKAGE_NOUNS, PRONOUNS, QUALIFIERS};
use crate::claims::{Action, EntryClaim, EntryNoun};
use crate::data::{DataChange, Manifest};

pub struct EntryPhrase {
    pub claim: EntryClaim,
    /// It can be nothing else, so it is no symbol and says no more of its file.
    pub is_surely_entry: bool,
    /// The words leave no doubt of what happened to it.
    pub is_plain: bool,
}

impl EntryPhrase {
    pub fn lies_in(&self, place: &str) -> bool {
        let EntryClaim { file, section, .. } = &self.claim;
        file.iter().chain(section).any(|own| own == place)
            || DEPENDENCY_NOUNS.has(&place.to_lowercase())
    }

    /// Read as code, `server.port` is the name `port`.
    pub fn is_written_as(&self, name: &str) -> bool {
        self.claim
            .name
            .strip_suffix(name)
            .is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
    }
}

/// One object, while its words are read.
#[derive(Clone, Default)]
struct EntryObject {
    name: String,
    /// In backticks, or after "as a": "removed unused dependency" names nothing.
    is_marked: bool,
    value: Option<String>,
    old_value: Option<String>,
    noun: EntryNoun,
    section: Option<String>,
    file: Option<String>,
    /// It is said to be a package, or its words go on in a way that is not understood.
    is_vague: bool,
    /// It is said to lie in something that is no data file.
    is_elsewhere: bool,
}

pub fn entry_phrases(tokens: &[&Token], verb: &EntryVerb, place: Option<&str>) -> Vec<EntryPhrase> {
    let mut reader = ObjectReader {
        rest: tokens,
        takes_value: verb.action != Action::Remove,
        is_add: verb.action == Action::Add,
    };
    let mut objects: Vec<EntryObject> = Vec::new();
    while let Some(object) = reader.object(objects.last()) {
        objects.push(object);
        if !reader.skip(|word| matches!(word, "," | "and" | "plus")) {
            break;
        }
    }
    // What is said after the last of a list holds for all of it.
    for at in (1..objects.len()).rev() {
        let (next, own) = (objects[at].clone(), &mut objects[at - 1]);
        if own.file.is_none() && own.section.is_none() && !own.is_elsewhere {
            (own.file, own.section, own.is_elsewhere) =
                (next.file, next.section, next.is_elsewhere);
            own.noun = if own.noun == EntryNoun::Unstated { next.noun } else { own.noun };
        }
    }
    objects.into_iter().filter_map(|object| object.into_phrase(verb, place)).collect()
}

impl EntryObject {
    fn into_phrase(self, verb: &EntryVerb, place: Option<&str>) -> Option<EntryPhrase> {
        let claim = EntryClaim {
            name: self.name,
            noun: self.noun,
            action: verb.action.clone(),
            value: self.value.or(verb.value.map(str::to_owned)),
            old_value: self.old_value,
            trend: verb.trend,
            section: self.section,
            file: self.file.or(place.filter(|path| DataChange::reads(path)).map(str::to_owned)),
        };
        let is_placed = claim.file.is_some() || claim.is_of_dependency();
        let is_in_manifest = claim.file.as_deref().and_then(Manifest::of).is_some();
        let is_bump = matches!(claim.action, Action::Change | Action::Touch)
            && claim.value.as_deref().is_some_and(is_like_a_version);
        let is_named = self.is_marked || is_bump;
        // "Added `x` to `Cart`" and "added `x` field" are about code.
        let is_of_code = !is_placed
            && (claim.section.is_some() || claim.noun == EntryNoun::Key && claim.value.is_none());
        // "Updated the `zod` dependency" may have changed its features, or how it is used.
        let is_definite = claim.action != Action::Change
            || claim.value.is_some()
            || !is_in_manifest && claim.file.is_some();
        ((is_placed || is_named) && !self.is_elsewhere && !is_of_code).then_some(EntryPhrase {
            is_surely_entry: is_placed
                && (is_named
                    || is_in_manifest && claim.noun == EntryNoun::Unstated && !self.is_vague),
            is_plain: is_named && (is_placed || is_bump) && is_definite && !self.is_vague,
            claim,
        })
    }
}

struct ObjectReader<'a> {
    rest: &'a [&'a Token],
    takes_value: bool,
    /// After "added", "to" leads to a place, and after "set" to a value.
    is_add: bool,
}

impl<'a> ObjectReader<'a> {
    fn word(&self, at: usize) -> String {
        self.rest.get(at).map(|token| bare(token).to_lowercase()).unwrap_or_default()
    }

    fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first().copied()
    }

    fn skip(&mut self, is_skipped: impl Fn(&str) -> bool) -> bool {
        let count = self.rest.iter().take_while(|it| it.is_word() && is_skipped(it.word())).count();
        self.rest = &self.rest[count..];
        count > 0
    }

    /// In "the dependencies `a` and `b`", `b` has the noun of the object before it.
    fn object(&mut self, before: Option<&EntryObject>) -> Option<EntryObject> {
        let is_open = |it: &&EntryObject| it.file.is_none() && it.is_marked;
        let noun = before.filter(is_open).map(|it| it.noun).unwrap_or_default();
        let mut object = EntryObject { noun, ..EntryObject::default() };
        let length = self.rest.len();
        // `react` is an adjective in "the react plugin", and a name in "bump react to 19".
        while !matches!(&*self.word(1), "to" | "from" | "as" | "and" | "") || self.word(0) == "a" {
            if self.rest.first()?.written.starts_with('`')
                || !self.take_noun(&mut object) && !self.take_adjective()
            {
                break;
            }
        }
        self.skip(|word| word == ":");
        let is_described = self.rest.len() < length;
        self.take_name(&mut object)?;
        // "Two scripts" names no package.
        object.is_vague |= is_described && !object.is_marked && object.noun == EntryNoun::Unstated;
        while self.take_detail(&mut object) {}
        Some(object)
    }

    fn take_adjective(&mut self) -> bool {
        let word = self.word(0);
        (is_adjective(&word) && !is_like_a_version(&word) || QUALIFIERS.has(&word))
            && self.next().is_some()
    }

    /// Takes "dev dependency", "`devDependencies`", "package" or "setting".
    fn take_noun(&mut self, object: &mut EntryObject) -> bool {
        let length = (0..2).take_while(|&at| QUALIFIERS.has(&self.word(at))).count();
        let noun = self.word(length);
        if DEPENDENCY_NOUNS.has(&noun) {
            let is_dev = (0..=length).any(|at| self.word(at).contains("dev"));
            object.noun = if is_dev { EntryNoun::DevDependency } else { EntryNoun::Dependency };
        } else if !self.rest.get(length).is_some_and(|token| token.is_word()) {
            return false;
        } else if KEY_NOUNS.has(&noun) {
            object.noun = object.noun.max(EntryNoun::Key);
        } else if !PACKAGE_NOUNS.has(&noun) {
            return false;
        }
        self.rest = &self.rest[length + 1..];
        true
    }

    /// A name may bring its value: `zod@3.1.0`, `httpx>=0.27`, `"strict": true`.
    fn take_name(&mut self, object: &mut EntryObject) -> Option<()> {
        let token = self.next().filter(|it| !it.is_punctuation() && !PRONOUNS.has(it.word()))?;
        let text = bare(token);
        let is_mark = |&(at, c): &(usize, char)| {
            at > 0 && (" =<>~^@".contains(c) || c == ':' && text[at + 1..].starts_with(' '))
        };
        let (name, value) =
            text.split_at(text.char_indices().find(is_mark).map_or(text.len(), |it| it.0));
        let is_assigned =
            !value.starts_with(' ') || value.trim_start().starts_with(['=', '>', '~', '^']);
        let value = value.trim_start_matches([' ', ':', '=', '@']).trim_matches(['"', '\'']);
        let name = name.trim_matches(['"', '\'']);
        // `httpx[http2]` is `httpx`, and `[tool.ruff]` is `tool.ruff`.
        let name = name.trim_start_matches('[').split(['[', ']']).next()?;
        if name.is_empty() || name.contains(['(', '{']) || !is_assigned && !is_like_a_version(value)
        {
            return None;
        }
        object.name = name.into();
        object.value = Some(value.into()).filter(|_| self.takes_value && !value.is_empty());
        object.is_marked = token.written.starts_with(['`', '"']) || !token.is_word();
        // A file may be an item of a list, or lie beside the data file.
        object.is_vague = matches!(token.term, Term::File(_)) && !name.ends_with(".js");
        Some(())
    }

    /// Takes one thing that is said of an object, if another follows.
    fn take_detail(&mut self, object: &mut EntryObject) -> bool {
        if self.take_noun(object) {
            return true;
        }
        let word = self.word(0);
        match &*word {
            "" | "," | "and" | "plus" | "." | "!" | "—" | ":" | "for" | "because" => {
                return false;
            }
            "as" => {
                self.next();
                self.skip(|word| matches!(word, "a" | "an" | "the" | "new"));
                let is_noun = self.take_noun(object);
                object.is_marked |= is_noun && object.noun >= EntryNoun::Dependency;
                return is_noun;
            }
            "to" | "→" | "at" | "now" if !self.is_add && self.takes_value => {
                self.next();
                return self.take_value(object);
            }
            "from" if self.takes_value && !self.is_add && self.word(2) == "to" => {
                let is_number = |it: &String| it.ends_with(|c: char| c.is_ascii_digit());
                object.old_value = Some(self.word(1)).filter(is_number);
                self.rest = &self.rest[2..];
            }
            "to" | "in" | "into" | "from" | "under" | "of" => {
                self.next();
                return self.take_place(object);
            }
            "(" | ")" | "version" => _ = self.next(),
            _ if is_like_a_version(&word) => {
                object.value = self.next().filter(|_| self.takes_value).map(|it| bare(it).into());
            }
            _ => {
                // In "added `zod` validation", the name only qualifies the next word.
                object.is_elsewhere |= object.file.is_none()
                    && object.value.is_none()
                    && object.noun == EntryNoun::Unstated;
                object.is_vague |= object.file.is_none();
                return false;
            }
        }
        true
    }

    /// "To 5", "to `true`" and "to debug in ...", but not "to use `tsc`" or "to the latest".
    fn take_value(&mut self, object: &mut EntryObject) -> bool {
        self.skip(|word| word == "version");
        let Some(token) = self.rest.first().filter(|token| !token.is_punctuation()) else {
            return false;
        };
        let is_literal = !token.is_word() || is_like_a_version(token.word());
        let is_alone = matches!(&*self.word(1), "" | "in" | "," | "and" | "." | ")")
            && token.word() != "latest";
        if !is_literal && !is_alone {
            object.is_vague = true;
            return false;
        }
        object.value = self.next().map(|it| bare(it).trim_matches(['"', '\'']).into());
        // A unit: "to 30 seconds in `config.yaml`".
        if self.word(1) == "in" && !matches!(&*self.word(0), "," | "and") {
            self.next();
        }
        true
    }

    fn take_place(&mut self, object: &mut EntryObject) -> bool {
        self.skip(|word| matches!(word, "the" | "our" | "its" | "root"));
        if self.take_noun(object) {
            return true;
        }
        let Some(token) = self.next() else { return false };
        match token.path() {
            Some(path) if DataChange::reads(path) => object.file = Some(path.into()),
            Some(_) => object.is_elsewhere = true,
            None if token.written.starts_with('`') => {
                object.section = Some(bare(token).trim_matches(['[', ']']).into());
                self.skip(|word| KEY_NOUNS.has(word));
            }
            // "To fix the build" gives a reason, and "from the parser" another place.
            None => {
                object.is_vague |= object.file.is_none();
                return false;
            }
        }
        self.skip(|word| word == "file");
        true
    }
}

/// As it is written, without its backticks or quotes.
fn bare(token: &Token) -> &str {
    if token.word() == "→" || token.word() == "and" {
        token.word()
    } else {
        token.written.trim_matches(['`', '"'])
    }
}

pub fn is_like_a_version(text: &str) -> bool {
    text.trim_start_matches(['^', '~', '>', '=', 'v', ' '])
        .starts_with(|c: char| c.is_ascii_digit())
}
