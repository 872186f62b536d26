//! What an assertion demands, by the plain words in its name.
//!
//! Frameworks spell one demand in many ways, but with the same few words: `assertNotEqual`,
//! `isNotEqualTo`, `EXPECT_NE` and `.not.toEqual` all hold a "not" and an "equal".

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::scanner::testing::table::fits_any;
use crate::scanner::testing::{TestKey, key_of};
use crate::text::words_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// As much as some recorded text holds.
    Snapshot,
    Raises,
    Called,
    Near,
    Below,
    Above,
    Positive,
    Negative,
    Part,
    Type,
    /// A type that the matcher names itself, as `assertIsString` does.
    NamedType,
    Null,
    /// Not null.
    Present,
    Empty,
    Size,
    Truthy,
    /// It is on the page, whatever it holds.
    Shown,
    /// One of several demands.
    Either,
    True,
    Equal,
    /// Equal, unless another word says in what: `hasSameElementsAs`.
    Same,
}

/// The first that fits counts: `isLessThanOrEqualTo` is a bound, and `assertArrayEquals` no type.
const DEMANDS: &[(Demand, &str)] = &[
    (Demand::Raises, "throw* reject* raise* panic* catch fails death exception* warns"),
    (Demand::Called, "called awaited call"),
    (Demand::Snapshot, "snapshot"),
    (Demand::Near, "almost close near approx* delta epsilon allclose isclose"),
    (Demand::Below, "less lt le below most"),
    (Demand::Above, "greater gt ge above least"),
    (Demand::Equal, "exactly"),
    (Demand::Same, "same"),
    (Demand::Part, "contain* in includ* match matches regex* start* end ends endswith substr"),
    (Demand::Part, "between subset superset members keys prefix suffix"),
    (Demand::Type, "instance* isinstance type typeof kind"),
    (Demand::Null, "null nil none undefined"),
    (Demand::Present, "defined exist exists"),
    (Demand::Empty, "empty"),
    (Demand::Truthy, "truthy falsy falsey"),
    (Demand::Shown, "visible attached"),
    (Demand::True, "true false ok"),
    (Demand::Equal, "equal* eq eql ne streq strne strcaseeq compare"),
    (Demand::Present, "error err"),
    (Demand::Positive, "positive"),
    (Demand::Negative, "negative"),
    (Demand::Size, "len length size count"),
    (Demand::Either, "any either one"),
    (Demand::Type, "a an"),
    (Demand::NamedType, "int integer float numeric number string array bool callable object"),
];

/// What else a word may tell.
#[derive(Clone, Copy)]
pub enum WordCue {
    Negation,
    /// Only leads up to a demand.
    Filler,
    /// With an operand, and no other word, it demands equality.
    Copula,
    /// May be given a matcher: `assertThat(total, is(5))`.
    Lead,
    /// An expected value with a tolerance.
    Approximate,
    /// An expected value that is only a part.
    Partial,
    /// A comparison that gives what differs, and an option that leaves something out of it.
    Difference,
    Omission,
    /// Gives the tolerance of the matcher before it.
    Tolerance,
    /// Its tolerance is a number of digits.
    Digits,
    /// Of the calls of a mock: there was one, and these were its arguments.
    Once,
    With,
}

const CUES: &[(WordCue, &str)] = &[
    (WordCue::Negation, "not no never ne strne refute false falsy falsey"),
    (WordCue::Filler, "assert* debug prop expect* require check boost xct test that to and should"),
    (WordCue::Filler, "must have has been does do deep strict resolves soft if"),
    (WordCue::Copula, "be is are"),
    (WordCue::Lead, "that to should"),
    (WordCue::Approximate, "approx"),
    (WordCue::Partial, "containing matching"),
    (WordCue::Difference, "diff"),
    (WordCue::Omission, "ignor* fold any unordered canonicalizing strcaseeq"),
    (WordCue::Tolerance, "within"),
    (WordCue::Once, "once"),
    (WordCue::With, "with"),
    (WordCue::Digits, "almost close places decimal digits precision"),
];

const CONVERSIONS: &str = "to as into of from new str string stringify repr json dumps format \
    sprint* list tuple dict array vec bytes clone copy owned ref deref value cast collect";

/// The words of one or more links, as a bit for each row of the tables that they fit.
#[derive(Clone, Copy, Default)]
pub struct MatcherWords {
    demands: u32,
    cues: u32,
    pub is_negated: bool,
    has_other_words: bool,
    /// One of its words is in no table, as the `file` of `same_file`.
    pub is_custom: bool,
    /// As a function's name, it gives its argument in another form and loses nothing.
    pub only_converts: bool,
}

thread_local! {
    /// Test code says the same few names over and over.
    static PHRASES: RefCell<FxHashMap<TestKey, MatcherWords>> = RefCell::default();
}

impl MatcherWords {
    pub fn of(name: &str) -> Self {
        let read = || {
            let words = words_of(name);
            let phrase =
                words.iter().map(|word| Self::of_word(word)).fold(Self::default(), Self::and);
            Self { only_converts: words.iter().all(|word| fits_any(CONVERSIONS, word)), ..phrase }
        };
        PHRASES.with_borrow_mut(|known| *known.entry(key_of(name)).or_insert_with(read))
    }

    fn of_word(word: &str) -> Self {
        let rows = DEMANDS.iter().enumerate().filter(|(_, (_, list))| fits_any(list, word));
        let cues = CUES.iter().filter(|(_, list)| fits_any(list, word));
        let phrase = Self {
            demands: rows.fold(0, |all, (row, _)| all | 1 << row),
            cues: cues.fold(0, |all, (cue, _)| all | 1 << *cue as u8),
            ..Self::default()
        };
        let is_filler = [WordCue::Negation, WordCue::Filler, WordCue::Copula]
            .into_iter()
            .any(|cue| phrase.has(cue));
        let (is_negated, is_custom) =
            (phrase.has(WordCue::Negation), phrase.demands | phrase.cues == 0);
        Self { is_negated, has_other_words: !is_filler, is_custom, ..phrase }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            demands: self.demands | other.demands,
            cues: self.cues | other.cues,
            is_negated: self.is_negated != other.is_negated,
            has_other_words: self.has_other_words || other.has_other_words,
            is_custom: self.is_custom || other.is_custom,
            only_converts: false,
        }
    }

    pub fn has(self, cue: WordCue) -> bool {
        self.cues & 1 << cue as u8 != 0
    }

    pub fn demand(self) -> Option<Demand> {
        let (demand, _) = *DEMANDS.get(self.demands.trailing_zeros() as usize)?;
        Some(match demand {
            // `isEqualToIgnoringCase` and `containsExactlyInAnyOrder` leave a part open.
            Demand::Equal if self.has(WordCue::Omission) => Demand::Part,
            // So does `assertCountEqual`.
            Demand::Equal if self.demands().any(|it| it == Demand::Size) => Demand::Part,
            Demand::Same if !self.is_custom || self.has(WordCue::Copula) => Demand::Equal,
            _ => demand,
        })
    }

    fn demands(self) -> impl Iterator<Item = Demand> {
        DEMANDS
            .iter()
            .zip(0..)
            .filter(move |(_, row)| self.demands & 1 << row != 0)
            .map(|(it, _)| it.0)
    }

    /// Whether it demands nothing yet: `assertThat`, `to`, `should.not`.
    pub fn is_filler(self) -> bool {
        !self.has_other_words && self.demands == 0
    }

    /// `toBe`, `shouldBe`, `is`.
    pub fn is_copula(self) -> bool {
        self.is_filler() && self.has(WordCue::Copula)
    }
}

/// Whether a word may say what an assertion demands.
pub fn is_matcher_word(word: &str) -> bool {
    let words = MatcherWords::of(word);
    words.demands != 0 || words.cues != 0 || names_a_check(word)
}

/// Whether a word may let more values pass.
pub fn is_lenient_word(word: &str) -> bool {
    let words = MatcherWords::of(word);
    let cues = [
        WordCue::Approximate,
        WordCue::Partial,
        WordCue::Omission,
        WordCue::Tolerance,
        WordCue::Digits,
    ];
    is_reduction(word)
        || words.is_negated
        || words.demand() == Some(Demand::Near)
        || cues.into_iter().any(|it| words.has(it))
}

pub fn is_size(name: &str) -> bool {
    ["len", "length", "size", "count"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Whether a call or member keeps only a part of a value, so that more values pass.
pub fn is_reduction(name: &str) -> bool {
    let plain =
        name.strip_prefix("to").or(name.strip_prefix("To")).unwrap_or(name).trim_start_matches('_');
    // Each node of each value is asked, so the first letter picks a short list.
    let names: &[&str] = match plain.bytes().next().map(|first| first.to_ascii_lowercase()) {
        Some(b'a') => &["abs", "array_unique"],
        Some(b'b') => &["bool", "boolean"],
        Some(b'c') => &["casefold", "ceil"],
        Some(b'd') => &["distinct"],
        Some(b'f') => &["floor", "frozenset"],
        Some(b'h') => &["hashset"],
        Some(b'i') => &["int"],
        Some(b'k') => &["keys"],
        Some(b'l') => &["lower", "lowercase"],
        Some(b'm') => &["min", "max"],
        Some(b'r') => &["round"],
        Some(b's') => &["set", "sort", "sorted", "strip", "strtolower", "strtoupper"],
        Some(b't') => &["trim", "type", "typeof"],
        Some(b'u') => &["upper", "uppercase"],
        _ => &[],
    };
    names.iter().any(|own| own.eq_ignore_ascii_case(plain)) || is_size(plain)
}

/// `checkOutput` or `verify_rows`, as a helper in another file is named.
pub fn names_a_check(name: &str) -> bool {
    let mut rests =
        ["check", "verify", "expect"].into_iter().filter_map(|verb| name.strip_prefix(verb));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}
