//! Notes each check as an assertion, with what hinders it.

use super::conditions::Expectation;
use super::contents::{contents_of, is_made_of_literals, operand_of, producer};
use super::mocks::key_of_function;
use super::{Liveness, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::{Assertion, Hindrance, Relation, Repetition};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, digest_of};
use crate::scanner::testing::table::{Meaning, fits_any};
use crate::text::words_of;

impl<'a> Tracer<'_, 'a> {
    /// `ordinal` tells apart the checks of one written assertion.
    pub fn note(&mut self, written: &ExprRef<'a>, mut check: Expectation<'a>, ordinal: usize) {
        let own_module = self.library.stem(self.test.file).split('.').next().map(key_of);
        let is_mocked = |call: &ExprRef| {
            let callee = &call.parts[0];
            let names = own_module.into_iter().chain([key_of(&callee.text), callee.digest]);
            let is_method = callee.parts.first().is_some_and(|it| it.call().is_some());
            let names = names.chain((!is_method).then(|| key_of_function(&callee.text)));
            let mut names = names.filter(|&name| name != key_of(""));
            callee.call().is_some_and(|(maker, _)| maker.means(Meaning::Mock))
                || names.any(|name| self.mocked.get(&name).is_some_and(|&at| at <= call.position))
        };
        let compares = matches!(
            check.relation,
            Relation::Equal | Relation::Near | Relation::True | Relation::Raises
        );
        let is_error_type = |it: &ExprRef| check.relation == Relation::Raises && it.is_name();
        let mut producers = check
            .operands
            .iter()
            .filter(|it| !it.is_constant && !is_error_type(it))
            .map(producer)
            .peekable();
        let is_of_mock = compares
            && producers.peek().is_some()
            && producers.all(|it| it.is_some_and(is_mocked))
            && !self.library.tests_mocks(self.test.file);
        let is_set = |&[member, value]: &[u64; 2]| {
            let has = |digest| check.operands.iter().any(|it| it.digest == digest);
            check.relation == Relation::Equal && !check.is_negated && has(member) && has(value)
        };
        // Code that the reader does not see may fill a list, as `<Box style={style} />` may.
        let is_stale = || {
            !self.has_fresh_constant
                && self.case == 0
                && written.holds(|it| it.is_name() && self.variable(&it.text).is_some())
        };
        let may_be_changed =
            check.operands.iter().any(|it| it.is_list()) && !self.effects.is_empty();
        let is_constant = check.is_constant() || check.hindrance == Some(Hindrance::Constant);
        let is_stale = is_constant && check.operands.iter().all(|it| it.is_constant) && is_stale();
        let is_mirrored = check.is_mirrored() && !may_be_changed && !is_stale;
        check.hindrance.take_if(|_| is_stale);
        let directive = self.directive_around(written);
        self.test.forks.extend(directive);
        let may_pass_over_row =
            self.repetition == Repetition::Case && self.flow.after_continue == Liveness::Maybe;
        let hindrances = [
            (self.flow.reach() == Liveness::Never, Hindrance::Unreachable),
            (check.is_constant() && !may_be_changed && !is_stale, Hindrance::Constant),
            (
                is_mirrored && check.is_one_value(written) && !self.tests_equality(),
                Hindrance::OneValue,
            ),
            (
                self.has_forgotten && check.relation == Relation::Called && check.is_negated,
                Hindrance::Constant,
            ),
            (self.is_caught, Hindrance::Caught),
            (is_of_mock, Hindrance::Mocked),
            (is_mirrored && check.operands.iter().all(|it| !it.is_thawed), Hindrance::Mirrored),
            (self.stored.iter().any(is_set), Hindrance::SetByTest),
            (check.falls_back(), Hindrance::FallsBack),
            (self.is_sifted || may_pass_over_row, Hindrance::Sifted),
            (self.flow.reach() == Liveness::Maybe || directive.is_some(), Hindrance::Conditional),
            (self.is_unawaited, Hindrance::Unawaited),
        ];
        let hindrance =
            hindrances.into_iter().find(|(holds, _)| *holds).map(|(_, it)| it).max(check.hindrance);
        // Frameworks differ on whether the expected value comes first.
        if check.relation != Relation::Below {
            check.operands.sort_by_key(|it| (is_made_of_literals(it), it.call().is_none()));
        }
        // A callback is one place, to however many calls it is given.
        let calls = self.running.iter().map(|&(_, position)| position).filter(|&it| it > 0);
        let calls = calls.fold(0, |all, position| digest_of((all, position)));
        let caller = self.statement.as_ref().filter(|_| !self.is_in_own_body());
        let is_wildcard = |term: &Expr| term.means(Meaning::Wildcard);
        let is_called_to_check = caller.is_some_and(|it| is_given_subject(it));
        let is_guard = is_about_an_error(written, &check) && !is_called_to_check;
        let is_enough = self.stops_early && hindrance.is_none();
        self.fuel = if is_enough { 0 } else { self.fuel.saturating_sub(check.operands.len()) };
        self.test.assertions.push(Assertion {
            line: self.line(),
            site: digest_of((written.position, calls, ordinal)),
            written: digest_of((written.digest, caller.map_or(0, |it| it.digest), ordinal)),
            meaning: check.meaning(),
            relation: check.relation,
            is_negated: check.is_negated,
            slack: check.slack,
            operands: check.operands.iter().map(operand_of).collect(),
            contents: contents_of(if self.is_brief { &[] } else { &check.operands }),
            hindrance,
            is_in_branch: self.flow.reach() == Liveness::Maybe,
            is_under_if: self.flow.guard.is_some(),
            is_in_helper: !self.is_in_own_body(),
            is_plain: self.is_in_own_body() && !self.is_repeating,
            is_remote: self.is_remote,
            is_guard,
            is_in_set_up: caller.is_some() && !is_called_to_check,
            is_exact: check.is_exact,
            repetition: self.repetition,
            case: self.case,
            wildcards: check.operands.iter().map(|it| it.count(is_wildcard)).sum(),
        });
    }

    /// To `test_equals_itself`, `a == a` is a check of the operator.
    fn tests_equality(&self) -> bool {
        words_of(&self.test.title).iter().any(|word| fits_any("eq equal* reflexiv*", word))
    }

    /// The key of an `#if` in the running function that holds a statement, and has no other arm.
    fn directive_around(&self, written: &Expr) -> Option<u64> {
        const MOST_SEARCHED: usize = 32;
        let mut own = self.flow.routine.as_ref()?.directives().iter().take(MOST_SEARCHED);
        own.find(|it| it.bytes.contains(&written.position))?.condition
    }

    /// The truth of a condition that one of the last assertions has settled, as where
    /// `expect(result.ok).toBe(true)` stands before `if (!result.ok) return`.
    pub fn asserted_truth(&self, condition: &ExprRef<'a>) -> Option<bool> {
        const REACH: usize = 3;
        let recent = || self.test.assertions.iter().rev().take(REACH);
        recent().next()?;
        [true, false].into_iter().find(|&holds| {
            match &Expectation::of_condition(condition, !holds)[..] {
                [check] => {
                    recent().any(|it| it.hindrance.is_none() && it.meaning == check.meaning())
                }
                _ => false,
            }
        })
    }

    /// Where an error must come, the test's own checks from `first` on that follow the last call never run.
    pub fn cut_off_after_error(&mut self, first: usize) {
        let last = self.test.assertions.iter_mut().skip(first.max(self.checks_before_effect));
        for assertion in last.filter(|it| it.is_plain && it.relation != Relation::Raises) {
            assertion.hindrance = Some(Hindrance::Unreachable);
        }
    }

    /// Where every way through a branch checks something, none of the checks from `first` on is evaded.
    pub fn settle_conditions(&mut self, first: usize) {
        for assertion in self.test.assertions.iter_mut().skip(first) {
            assertion.hindrance.take_if(|it| *it == Hindrance::Conditional);
        }
    }
}

/// `validate(t, order)` is there to check, and `prepare(t)` and `db := open(t, path)` are not.
fn is_given_subject(statement: &Expr) -> bool {
    let given = statement.call().map_or(&[][..], |(_, given)| given);
    given.iter().any(|it| !it.means(Meaning::Runner) && it.routine().is_none())
}

fn is_about_an_error(written: &Expr, check: &Expectation) -> bool {
    match check.relation {
        Relation::Equal => check.operands.iter().any(|it| matches!(it.form, ExprKind::Null)),
        _ => matches!(written.form, ExprKind::Throw),
    }
}
