//! Tells from a count of its tokens that an edit weakens nothing, so that nobody needs to follow it.

use rustc_hash::FxHashMap;

use super::suites::{DeclaredTest, TestModule};
use super::syntax::{Expr, Routine, TokenSort};
use super::table::Meaning::{self, *};
use super::trace::{is_lenient_word, is_matcher_word, may_drop_rows};
use crate::sides::Sides;

/// One more of these may keep old assertions from running or failing.
const DISRUPTIVE: &[Meaning] = &[
    Return,
    Yield,
    Continue,
    Break,
    Unless,
    Else,
    ElseIf,
    While,
    Switch,
    With,
    And,
    Or,
    Not,
    Class,
    Async,
    Deferred,
    Delete,
    Pop,
    Filter,
    Slice,
    Take,
    Any,
    Pass,
    Only,
    Wildcard,
    AtLeast,
    Fallback,
    KeyedFallback,
    AnyError,
    Logger,
    Perhaps,
    MockMaker,
    ExpectsError,
];
/// These do so from within a helper too.
const FAR_REACHING: &[Meaning] =
    &[Skip, SkipIf, SkipUnless, Configured, ExpectsFailure, Mock, Forgets, Catch, Swallow];

/// Nothing is lost with one of these.
const INCIDENTAL_MARKS: [&str; 7] = [".", ";", ":", "::", "->", "=", ":="];

/// Each is looked for in all of the old tokens.
const MOST_NEWS: usize = 32;

type Token<'a> = (TokenSort, &'a str);
/// How many more of each token the new side has.
type Gains<'a> = FxHashMap<Token<'a>, isize>;

pub struct Edits<'m, 'a> {
    pub modules: Sides<&'m TestModule<'a>>,
    /// A test may then feed and expect other texts, and prepare the code in another way.
    pub is_code_changed: bool,
}

impl Edits<'_, '_> {
    pub fn leave_test_intact(&self, tests: Sides<&DeclaredTest>) -> bool {
        let Sides { before: old, after: new } = tests;
        let keeps = |old: &Expr, new: &Expr| {
            old.digest == new.digest || self.is_code_changed && has_only_more_rows(old, new)
        };
        old.marks.len() == new.marks.len()
            && old.marks.iter().zip(&new.marks).all(|(old, new)| keeps(old, new))
            && self.leave_body_intact(tests.map(|it| &*it.function))
    }

    /// For a helper or a hook.
    pub fn leave_intact(&self, functions: Sides<&Expr>) -> bool {
        let marks = functions.map(|it| Vec::from_iter(it.parts.iter().map(|mark| mark.digest)));
        marks.before == marks.after && self.leave_body_intact(functions)
    }

    fn leave_body_intact(&self, functions: Sides<&Expr>) -> bool {
        let Ok(routines) = functions.try_map(|it| it.routine().ok_or(())) else { return false };
        if routines.after.directives().len() > routines.before.directives().len() {
            return false;
        }
        let tokens = routines.map(|it| Vec::from_iter(it.spelling()));
        let Sides { before, after } = &tokens;
        let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let ends = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = ends.take_while(|(old, new)| old == new).count();
        let edited = tokens.as_ref().map(|all| &all[head..all.len() - tail]);
        if edited.into_iter().all(<[_]>::is_empty) || !self.is_code_changed {
            return edited.before == edited.after;
        }
        let mut gains = Gains::default();
        edited.before.iter().for_each(|&token| *gains.entry(token).or_default() -= 1);
        edited.after.iter().for_each(|&token| *gains.entry(token).or_default() += 1);
        gains.retain(|_, gain| *gain != 0);
        let is_harmless = |(&token, &gain): (&Token, &isize)| match gain < 0 {
            true => !self.may_check(token),
            false => !self.may_disrupt(token),
        };
        gains.iter().all(is_harmless) && self.is_new_work(&gains, before)
    }

    /// Whether what came is work of its own, and no new frame around the old assertions.
    fn is_new_work(&self, gains: &Gains, old: &[Token]) -> bool {
        let module = self.modules.after;
        let meanings = |text: &str| module.tokens.table.meanings(text);
        let gained = |is_wanted: &dyn Fn(&str) -> bool| -> isize {
            gains.iter().filter(|((_, text), _)| is_wanted(text)).map(|(_, gain)| gain).sum()
        };
        let checks = gained(&|it| meanings(it).has_any(&[Assert, Subject, HandleAssert, Fail]));
        let frames = gained(&|it| {
            meanings(it).has_any(&[If, For, Function, Arrow, Lambda])
                || module.definitions.contains_key(it)
        });
        // A text alone may be the message that turns `assert (a == b, "why")` into a tuple.
        let are_texts_news = checks > 0 || gained(&|it| it == ",") == 0;
        // `got = want` and `got == got` make do with the words that the test had.
        let is_news = |&(sort, text): &Token| {
            (sort == TokenSort::Word || sort == TokenSort::Text && are_texts_news)
                && !meanings(text).has_any(&[True, False, Null])
        };
        let news = gains.iter().filter(|(token, gain)| **gain > 0 && is_news(token));
        frames <= checks
            // `got = 5`
            && gained(&|it| it == "=") <= gained(&|it| it == "(")
            && news.take(MOST_NEWS).any(|(token, _)| !old.contains(token))
    }

    /// Whether a test that lost this token may check less.
    fn may_check(&self, (sort, text): Token) -> bool {
        let module = self.modules.before;
        let meanings = module.tokens.table.meanings(text);
        match sort {
            TokenSort::Word => {
                !meanings.is_empty() && !meanings.has_any(&[Modifier, This, Inert])
                    || meanings.has(Await)
                    || is_matcher_word(text)
                    || module.definitions.contains_key(text)
            }
            TokenSort::Mark => !INCIDENTAL_MARKS.contains(&text),
            TokenSort::Text | TokenSort::Template => false,
            // A tolerance, a row, or a call of a helper that nobody knows here.
            TokenSort::Number | TokenSort::Open(_) | TokenSort::Close => true,
        }
    }

    fn may_disrupt(&self, (sort, text): Token) -> bool {
        let module = self.modules.after;
        let meanings = module.tokens.table.meanings(text);
        let reaches_far = |it: &Routine| it.meanings().has_any(FAR_REACHING);
        let mut definitions = module.definitions.get(text).into_iter().flatten();
        meanings.has_any(DISRUPTIVE)
            || meanings.has_any(FAR_REACHING)
            || sort == TokenSort::Number && text.contains(['.', 'e'])
            || sort == TokenSort::Word && (is_lenient_word(text) || may_drop_rows(text))
            || definitions.any(|(_, node)| node.routine().is_none_or(|it| reaches_far(it)))
    }
}

/// `parametrize("n", [1, 2])` became `parametrize("n", [1, 5, 2])`.
fn has_only_more_rows(old: &Expr, new: &Expr) -> bool {
    let keeps_rows = |old: &Expr, new: &Expr| {
        let mut rows = new.parts.iter();
        old.digest == new.digest
            || old.is_list()
                && new.is_list()
                && !new.holds(|it| it.meanings.has_any(FAR_REACHING))
                && old.parts.iter().all(|old| rows.any(|new| new.digest == old.digest))
    };
    old.call().is_some_and(|(callee, _)| callee.means(Table))
        && old.parts.len() == new.parts.len()
        && old.parts.iter().zip(&new.parts).all(|(old, new)| keeps_rows(old, new))
}
