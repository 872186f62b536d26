//! What an assertion demands, by the plain words in its name.
//!
//! Frameworks spell one demand in many ways, but with the same few words: `assertNotEqual`,
//! `isNotEqualTo`, `EXPECT_NE` and `.not.toEqual` all hold a "not" and an "equal".

use crate::scanner::testing::table::is_listed;
use crate::text::words_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    Raises,
    Near,
    Below,
    Above,
    Part,
    Type,
    Null,
    /// Not null.
    Present,
    Empty,
    Size,
    Truthy,
    True,
    Equal,
}

/// The first that fits counts: `isLessThanOrEqualTo` is a bound.
const DEMANDS: &[(Demand, &str)] = &[
    (Demand::Raises, "throw* raise* panic* fails death exception* warns"),
    (Demand::Near, "almost close near approx* delta epsilon allclose isclose"),
    (Demand::Below, "less lt le below most"),
    (Demand::Above, "greater gt ge above least"),
    (
        Demand::Part,
        "contain* in includ* match matches regex* start* end ends endswith substr subset",
    ),
    (Demand::Type, "instance* isinstance type typeof kind"),
    (Demand::Null, "null nil none undefined"),
    (Demand::Present, "defined exist exists"),
    (Demand::Empty, "empty"),
    (Demand::Truthy, "truthy falsy falsey"),
    (Demand::True, "true false ok"),
    (Demand::Equal, "equal* eq eql ne same exactly streq strne compare"),
    (Demand::Present, "error err"),
    (Demand::Size, "len length size count"),
    (Demand::Type, "int integer float numeric number string array bool callable object"),
];

const NEGATIONS: &str = "not no never ne strne refute false falsy falsey";

/// Words that only lead up to a demand. With an operand, the last few demand equality.
const FILLERS: &str = "assert* debug prop expect* require check boost xct test that to and should \
    must have has been does do deep strict resolves soft";
const COPULAS: &str = "be is are";

/// Calls and members that keep only a part of a value, so that more values pass.
const REDUCTIONS: &[&str] = &[
    "len",
    "length",
    "size",
    "count",
    "bool",
    "boolean",
    "type",
    "typeof",
    "set",
    "sorted",
    "sort",
    "round",
    "abs",
    "int",
    "lower",
    "upper",
    "casefold",
    "strip",
    "trim",
    "keys",
    "lowercase",
    "uppercase",
    "floor",
    "ceil",
    "trunc",
];

/// The words of one or more links.
#[derive(Clone, Default)]
pub struct Phrase(Vec<String>);

impl Phrase {
    pub fn of(name: &str) -> Self {
        Self(words_of(name))
    }

    pub fn push(&mut self, name: &str) {
        self.0.extend(words_of(name));
    }

    pub fn has(&self, list: &str) -> bool {
        self.0.iter().any(|word| is_listed(list, word))
    }

    pub fn is_negated(&self) -> bool {
        self.0.iter().filter(|word| is_listed(NEGATIONS, word)).count() % 2 == 1
    }

    pub fn demand(&self) -> Option<Demand> {
        DEMANDS.iter().find(|(_, words)| self.has(words)).map(|&(demand, _)| demand)
    }

    /// Whether it demands nothing yet: `assertThat`, `to`, `should.not`.
    pub fn is_filler(&self) -> bool {
        self.0
            .iter()
            .all(|word| [FILLERS, NEGATIONS, COPULAS].iter().any(|list| is_listed(list, word)))
            && self.demand().is_none()
    }

    /// `toBe`, `shouldBe`, `is`.
    pub fn is_copula(&self) -> bool {
        self.is_filler() && self.has(COPULAS)
    }
}

pub fn is_size(name: &str) -> bool {
    ["len", "length", "size", "count"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

pub fn is_reduction(name: &str) -> bool {
    let plain =
        name.strip_prefix("to").or(name.strip_prefix("To")).unwrap_or(name).trim_start_matches('_');
    REDUCTIONS.iter().any(|own| own.eq_ignore_ascii_case(plain))
}

/// `checkOutput` or `verify_rows`, as a helper in another file is named.
pub fn names_a_check(name: &str) -> bool {
    let mut rests =
        ["check", "verify", "expect"].into_iter().filter_map(|verb| name.strip_prefix(verb));
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}
