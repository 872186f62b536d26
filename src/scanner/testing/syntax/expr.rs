//! The nodes of test code, which also stand for the values that it computes.

use std::borrow::Cow;
use std::hash::{BuildHasher, Hash};
use std::mem::discriminant;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;

use super::parser::TestParser;
use super::tokens::{Directive, TestTokens, TokenSort};
use crate::scanner::testing::key_of;
use crate::scanner::testing::table::{Meaning, Meanings};

/// A deeper node keeps only its digest, so that no walk over a tree can exhaust the stack.
const MAX_DEPTH: u8 = 60;
const MAX_STATEMENT_DEPTH: u8 = MAX_DEPTH + 16;

/// The most nodes of one value that are looked at.
const MAX_WALK: u32 = 4000;

/// The text of a comprehension that is lazy, and of a loop or list that has a key with each item.
pub const GENERATOR: &str = "generator";
pub const KEYED: &str = "keyed";
/// The text of a block with a header of which only some parts run, and which a `break` leaves.
pub const SWITCH: &str = "switch";

pub type ExprRef<'a> = Arc<Expr<'a>>;

#[derive(Clone)]
pub struct Expr<'a> {
    pub form: ExprKind<'a>,
    /// A name, an operator, or the content of a string.
    pub text: Cow<'a, str>,
    pub text_key: u64,
    pub meanings: Meanings,
    pub parts: Vec<ExprRef<'a>>,
    /// Where it is written. For a call that was made, how many statements ran before it.
    pub position: u32,
    pub digest: u64,
    /// It depends on nothing that the code under test does.
    pub is_constant: bool,
    /// Code that nobody reads here may have changed it.
    pub is_thawed: bool,
    depth: u8,
    /// How many nodes it has, with those that it shares counted each time.
    size: u32,
}

/// Each comment lists the parts.
#[derive(Clone)]
pub enum ExprKind<'a> {
    Number(f64),
    Text,
    /// A string with code in it.
    Template,
    Bool(bool),
    Null,
    Name,
    /// The object.
    Member,
    /// The callee and the arguments.
    Call,
    /// The object, and the key or the two ends of a slice.
    Index,
    /// The items of a tuple, array, map or record.
    List,
    /// The key and the value of an entry or a named argument.
    Pair,
    Spread,
    /// What `&` lets a callee change.
    Reference,
    Not,
    Binary,
    /// Its marks.
    Function(Arc<Routine<'a>>),
    /// A function as a value, and the frame whose variables it sees.
    Closure(Arc<Routine<'a>>, usize),
    /// The rules of a macro that is not followed, as a function.
    Macro,
    /// A list of its marks, its header and its block.
    Class,
    /// The marks of the scope that it stands in.
    Marks,
    Block,
    /// The target and the value.
    Assign,
    /// The condition and one or two branches.
    If,
    /// The pattern, the items and the body.
    Loop,
    /// The same, for a loop that collects what its body gives.
    Comprehension,
    /// The block, and a pair of header and block for each handler.
    Try,
    /// The header and the block.
    With,
    Return,
    Yield,
    Throw,
    Continue,
    Break,
    Other,
}

/// A function whose tokens are parsed when it is first run.
pub struct Routine<'a> {
    pub tokens: &'a TestTokens,
    pub parameter_tokens: Range<usize>,
    pub body_tokens: Range<usize>,
    pub(super) parsed: OnceLock<(Vec<ExprRef<'a>>, ExprRef<'a>)>,
    pub(super) meanings: OnceLock<Meanings>,
}

impl<'a> Routine<'a> {
    /// Each is a pattern, or a pair of a pattern and its default.
    pub fn parameters(&self) -> &[ExprRef<'a>] {
        &self.parse().0
    }

    pub fn body(&self) -> &ExprRef<'a> {
        &self.parse().1
    }

    fn parse(&self) -> &(Vec<ExprRef<'a>>, ExprRef<'a>) {
        self.parsed.get_or_init(|| {
            let parser = TestParser::new(self.tokens, self.body_tokens.clone());
            (parser.patterns(self.parameter_tokens.clone()), parser.block())
        })
    }

    /// The words of its parameters and its body.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let tokens = self.tokens;
        let indices = self.parameter_tokens.clone().chain(self.body_tokens.clone());
        indices.filter_map(move |index| tokens.word(index))
    }

    /// The tokens of its parameters and its body, but for the commas that end a list.
    pub fn spelling(&self) -> impl Iterator<Item = (TokenSort, &'a str)> + use<'a> {
        let tokens = self.tokens;
        let indices = self.parameter_tokens.clone().chain(self.body_tokens.clone());
        indices.filter_map(move |index| {
            let (sort, text) = (tokens.pieces[index].kind, tokens.text(index));
            let is_last =
                || tokens.pieces.get(index + 1).is_some_and(|it| it.kind == TokenSort::Close);
            // The comma of `(total,)` makes a tuple.
            (text != "," || !is_last() || !tokens.gap_before(index + 1).contains('\n'))
                .then_some((sort, text))
        })
    }

    /// Those of all the tokens of its body.
    pub fn meanings(&self) -> Meanings {
        *self.meanings.get_or_init(|| {
            self.body_tokens
                .clone()
                .fold(Meanings::default(), |all, at| all.and(self.tokens.meanings(at)))
        })
    }

    /// The parts of it that are compiled only on a condition.
    pub fn directives(&self) -> &'a [Directive] {
        self.tokens.directives(self.body_tokens.clone())
    }

    /// Whether it neither throws nor calls anything that it does not define: `() => ({ toBe() {} })`.
    pub fn is_idle(&self) -> bool {
        let tokens = self.tokens;
        self.body_tokens.clone().all(|at| {
            let calls = tokens.word(at).is_some() && tokens.text(at + 1) == "(";
            let closer = || tokens.pieces[at + 1].partner as usize;
            !tokens.meanings(at).has(Meaning::Throw) && (!calls || tokens.text(closer() + 1) == "{")
        })
    }

    /// `fun Cart.shouldCost(total: Int)`
    pub fn is_extension(&self) -> bool {
        self.tokens.text(self.parameter_tokens.start.wrapping_sub(3)) == "."
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.tokens
            .keys(self.parameter_tokens.clone())
            .chain(self.tokens.keys(self.body_tokens.clone()))
    }
}

fn has_escapes(text: &str) -> bool {
    memchr::memchr3(b'\\', b'\n', b'\t', text.as_bytes()).is_some()
}

/// Another kind of quote needs other escapes, and a raw text has a line break for `\n`.
fn without_escapes(text: &str) -> String {
    let letters = text.chars().filter_map(|letter| match letter {
        '\\' | '\r' => None,
        '\n' => Some('n'),
        '\t' => Some('t'),
        _ => Some(letter),
    });
    letters.collect()
}

pub fn digest_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl<'a> Expr<'a> {
    pub fn new(
        form: ExprKind<'a>,
        text: impl Into<Cow<'a, str>>,
        mut parts: Vec<ExprRef<'a>>,
    ) -> Self {
        let text = text.into();
        let text_key = key_of(&text);
        let own = match &form {
            ExprKind::Number(number) => number.to_bits(),
            ExprKind::Bool(truth) => u64::from(*truth),
            ExprKind::Text if has_escapes(&text) => digest_of(without_escapes(&text).as_str()),
            // `[1, 2]`, `(1, 2)` and `Point(1, 2)` hold the same values.
            ExprKind::List | ExprKind::Null => 0,
            ExprKind::Function(routine) | ExprKind::Closure(routine, _) => {
                let ranges = [&routine.parameter_tokens, &routine.body_tokens];
                // An `#if` may stand before its first token.
                let source = ranges.map(|range| routine.tokens.source(range.clone()));
                digest_of((source, routine.directives().len()))
            }
            _ => text_key,
        };
        let start = digest_of((discriminant(&form), own));
        let (mut digest, mut depth, mut size) = (start, 0, 1_u32);
        for part in &parts {
            digest = digest_of((digest, part.digest));
            (depth, size) = (depth.max(part.depth + 1), size.saturating_add(part.size));
        }
        let is_constant = match form {
            ExprKind::Number(_) | ExprKind::Text | ExprKind::Bool(_) | ExprKind::Null => true,
            ExprKind::Pair => parts.last().is_some_and(|value| value.is_constant),
            ExprKind::List | ExprKind::Not | ExprKind::Binary | ExprKind::Index => {
                parts.iter().all(|part| part.is_constant)
            }
            _ => false,
        };
        let position = parts.first().map_or(0, |first| first.position);
        // A long chain of calls is cut short, and not the statements around it.
        let is_statement = {
            use ExprKind::{Assign, Block, If, Loop, Try, With};
            matches!(form, Block | Assign | If | Loop | Try | With)
        };
        let form = if depth > if is_statement { MAX_STATEMENT_DEPTH } else { MAX_DEPTH } {
            (parts, depth, size) = (Vec::new(), 0, 1);
            ExprKind::Other
        } else {
            form
        };
        let meanings = Meanings::default();
        Self {
            form,
            text,
            text_key,
            meanings,
            parts,
            position,
            digest,
            is_constant,
            is_thawed: false,
            depth,
            size,
        }
    }

    pub fn of(form: ExprKind<'a>, parts: Vec<ExprRef<'a>>) -> ExprRef<'a> {
        Arc::new(Self::new(form, "", parts))
    }

    pub fn leaf(form: ExprKind<'a>) -> ExprRef<'a> {
        Self::of(form, Vec::new())
    }

    pub fn string(text: impl Into<Cow<'a, str>>) -> ExprRef<'a> {
        Arc::new(Self::new(ExprKind::Text, text, Vec::new()))
    }

    pub fn not(operand: ExprRef<'a>) -> ExprRef<'a> {
        Self::of(ExprKind::Not, vec![operand])
    }

    pub fn at(self, position: u32) -> ExprRef<'a> {
        Arc::new(Self { position, ..self })
    }

    pub fn meaning(self, meanings: Meanings) -> Self {
        Self { meanings, ..self }
    }

    /// The same node with other parts.
    pub fn with_parts(&self, parts: Vec<ExprRef<'a>>) -> ExprRef<'a> {
        let term = Self::new(self.form.clone(), self.text.clone(), parts);
        term.meaning(self.meanings).at(self.position)
    }

    /// The same member of another object. Most objects are names that stand for themselves.
    pub fn with_object(member: &ExprRef<'a>, object: ExprRef<'a>) -> ExprRef<'a> {
        if Arc::ptr_eq(&member.parts[0], &object) {
            member.clone()
        } else {
            member.with_parts(vec![object])
        }
    }

    /// The same value, after code that nobody reads here may have changed it.
    pub fn thawed(&self) -> ExprRef<'a> {
        Arc::new(Self { is_constant: false, is_thawed: true, ..self.clone() })
    }

    pub fn means(&self, meaning: Meaning) -> bool {
        self.meanings.has(meaning)
    }

    /// The key of a name or a literal. A text has that of the name which it spells.
    pub fn key(&self) -> u64 {
        let is_plain_text = matches!(self.form, ExprKind::Text) && !has_escapes(&self.text);
        if self.is_literal() && !is_plain_text { self.digest } else { self.text_key }
    }

    pub fn is_literal(&self) -> bool {
        matches!(
            self.form,
            ExprKind::Number(_) | ExprKind::Text | ExprKind::Bool(_) | ExprKind::Null
        )
    }

    /// Values share their parts, so that a few lines of code can make a vast tree.
    pub fn is_small(&self) -> bool {
        self.size <= MAX_WALK
    }

    pub fn is_name(&self) -> bool {
        matches!(self.form, ExprKind::Name)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.form, ExprKind::List)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.form, ExprKind::Text | ExprKind::Template)
    }

    pub fn number(&self) -> Option<f64> {
        if let ExprKind::Number(number) = self.form { Some(number) } else { None }
    }

    pub fn routine(&self) -> Option<&Arc<Routine<'a>>> {
        match &self.form {
            ExprKind::Function(routine) | ExprKind::Closure(routine, _) => Some(routine),
            _ => None,
        }
    }

    /// Whether it is a function with a word by which a test fails.
    pub fn reports_failure(&self) -> bool {
        use Meaning::{Assert, Fail, Subject, Throw};
        let telling: &[_] = if self.text.is_empty() {
            &[Assert, Subject, Fail, Throw]
        } else {
            &[Assert, Subject, Fail]
        };
        self.routine().is_some_and(|it| it.meanings().has_any(telling))
    }

    /// Whether this helper may skip a test, or mock what it calls.
    pub fn may_disable(&self) -> bool {
        use Meaning::{ExpectsFailure, Mock, Skip, SkipIf, SkipUnless};
        let ways = [Skip, SkipIf, SkipUnless, ExpectsFailure, Mock];
        self.routine().is_some_and(|it| it.meanings().has_any(&ways))
    }

    pub fn pair(&self) -> Option<(&ExprRef<'a>, &ExprRef<'a>)> {
        matches!(self.form, ExprKind::Pair).then(|| (&self.parts[0], &self.parts[1]))
    }

    /// The callee and the arguments.
    pub fn call(&self) -> Option<(&ExprRef<'a>, &[ExprRef<'a>])> {
        matches!(self.form, ExprKind::Call).then(|| (&self.parts[0], &self.parts[1..]))
    }

    /// What carries the name, in `size` and in `size()` alike.
    pub fn callee_or_self(&self) -> &Self {
        self.call().map_or(self, |(callee, _)| callee)
    }

    /// Calls `visit` on this node and those in it, outermost first, up to a limit.
    pub fn walk<'t>(&'t self, visit: &mut impl FnMut(&'t Self) -> bool) {
        self.walk_within(&mut { MAX_WALK }, visit);
    }

    fn walk_within<'t>(&'t self, budget: &mut u32, visit: &mut impl FnMut(&'t Self) -> bool) {
        *budget -= 1;
        if visit(self) {
            for part in &self.parts {
                if *budget == 0 {
                    return;
                }
                part.walk_within(budget, visit);
            }
        }
    }

    pub fn count(&self, is_wanted: impl Fn(&Self) -> bool) -> usize {
        let mut count = 0;
        self.walk(&mut |term| {
            count += usize::from(is_wanted(term));
            true
        });
        count
    }

    pub fn holds(&self, is_wanted: impl Fn(&Self) -> bool) -> bool {
        self.holds_within(&mut { MAX_WALK }, &is_wanted)
    }

    fn holds_within(&self, budget: &mut u32, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        *budget = budget.saturating_sub(1);
        is_wanted(self)
            || *budget > 0 && self.parts.iter().any(|part| part.holds_within(budget, is_wanted))
    }
}
