//! Errors that a test raises, expects or swallows.

use std::mem::replace;

use super::matchers::is_matcher_word;
use super::objects::lenient_method;
use super::{Flow, Liveness, MOST_SEARCHED_TOKENS, Tracer};
use crate::scanner::testing::model::{Assertion, Hindrance, Relation, SkipState};
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

impl<'a> Tracer<'_, 'a> {
    pub fn throw(&mut self, throw: &ExprRef<'a>) {
        if throw.holds(|it| it.means(Meaning::Skip)) {
            self.skip(SkipState::Always);
        } else if self.flow.guard.is_some()
            // A fake may end in `throw new Error("unexpected")`.
            || self.flow.exit_guard.is_some() && !self.is_repeating
            || throw.holds(|it| it.means(Meaning::Failure))
        {
            // A callback may throw for the code under test to catch, as a validator does.
            let is_remote = self.is_repeating && !throw.holds(|it| it.means(Meaning::Failure));
            self.with(|it| &mut it.is_remote, is_remote, |it| it.fail(throw, false));
        }
    }

    pub fn attempt(&mut self, attempt: &ExprRef<'a>) -> ExprRef<'a> {
        let swallows = self.swallows_failures(attempt);
        self.test.handlers += attempt.parts.len() - 1;
        let (effects, checks) = (self.effects.len(), self.test.assertions.len());
        let value = self.with(|it| &mut it.is_caught, swallows, |it| it.run(&attempt.parts[0]));
        let tried = checks..self.test.assertions.len();
        for (types, body) in attempt.parts[1..].iter().filter_map(|it| it.pair()) {
            let (exits, branch, guard) =
                (self.flow.clone_exits(), self.flow.branch, self.flow.guard.take());
            // To return from the handler, and to fail after it, is to expect the error.
            let raised = Expr::of(
                ExprKind::Throw,
                [
                    &types.parts[..types.parts.len().min(1)],
                    &self.effects[effects.min(self.effects.len())..],
                ]
                .concat(),
            );
            self.flow.guard = Some((raised.clone(), branch));
            self.flow.branch = branch.max(Liveness::Maybe);
            let first = self.test.assertions.len();
            self.run(body);
            (self.flow.branch, self.flow.guard) = (branch, guard);
            self.flow.restore_exits(exits);
            self.flow.exit_guard = Some(raised);
            // `catch (e) { assert(e instanceof Error) }` is content with the `fail()` in the `try`.
            let own = &self.test.assertions[first..];
            if !tried.is_empty()
                && self.takes_failures(types)
                && !own.is_empty()
                && own.iter().all(holds_for_any_error)
                && !body.holds(|it| {
                    matches!(it.form, ExprKind::Throw | ExprKind::Assign | ExprKind::Return)
                })
            {
                let all = self.test.assertions[checks..].iter_mut();
                all.for_each(|it| it.hindrance = it.hindrance.max(Some(Hindrance::Caught)));
            }
            if !self.may_pass_without_error(attempt) {
                self.settle_conditions(first);
            }
        }
        value
    }

    /// Whether nothing notices that the handler of a `try` never ran.
    fn may_pass_without_error(&self, attempt: &Expr) -> bool {
        use Meaning::*;
        let tells = |it: &Expr| matches!(it.form, ExprKind::Return | ExprKind::Assign);
        !attempt.parts[0].holds(|it| it.meanings.has_any(&[Assert, Subject]))
            && !attempt.parts[1..].iter().any(|handler| handler.holds(tells))
            && !self.insists_on_error()
    }

    /// Whether the running function has a way to fail if an error does not come.
    pub fn insists_on_error(&self) -> bool {
        self.flow.spells(&[Meaning::Fail, Meaning::Plan, Meaning::Throw])
    }

    /// Whether an assertion is made on a new `testing.T`, or on soft assertions that nobody reports.
    pub fn reports_to_nobody(&mut self, chain: &Chain<'_, 'a>) -> bool {
        use Meaning::*;
        let [first, second, ..] = &chain.links[..] else { return false };
        if !second.name.meanings.has_any(&[Assert, Subject, Fail, HandleAssert, Runner])
            && !first.name.means(Assert)
        {
            return false;
        }
        let tokens = self.library.module(self.frames[self.frame].file).tokens;
        let is_new_runner = |it: &Expr| match (it.call(), &it.form) {
            (Some((maker, [kind])), _) => {
                maker.is_name() && kind.means(Runner) && matches!(kind.form, ExprKind::Member)
            }
            (_, ExprKind::List) => {
                it.parts.is_empty() && tokens.table.meanings(&it.text).has(Runner)
            }
            _ => false,
        };
        let is_deaf = |it: &ExprRef| {
            is_new_runner(it)
                || matches!(&it.parts[..], [only] | [_, only] if is_new_runner(only))
                || it.call().is_some_and(|(maker, given)| {
                    maker.means(Swallow) && given.is_empty() && !tokens.spells(Exit)
                })
        };
        let handle = second.given().first().filter(|_| tokens.table.lists(Runner).next().is_some());
        let variable = handle.filter(|it| it.is_name()).and_then(|it| self.variable(&it.text));
        let object = first.arguments.is_none().then(|| self.look_up(&first.name.text)).flatten();
        handle.into_iter().chain(&variable).chain(&object).any(is_deaf)
    }

    /// Whether the running function spells a variable again, after the place of `name`.
    pub fn is_read_later(&self, name: &Expr) -> bool {
        let tokens = self.library.module(self.frames[self.frame].file).tokens;
        let own = self.flow.tokens().unwrap_or_default();
        let is_later_use =
            |at| tokens.position(at) > name.position && tokens.word(at) == Some(&name.text);
        !name.is_name() || own.len() > MOST_SEARCHED_TOKENS || own.into_iter().any(is_later_use)
    }

    /// Whether a handler of a `try` takes in a failed assertion, and tells nobody.
    fn swallows_failures(&self, attempt: &Expr) -> bool {
        use Meaning::*;
        // `errors.append(error)` tells only if somebody looks at `errors` afterwards.
        let passes_on = |it: &Expr| match it.call() {
            Some((callee, _)) if callee.means(Append) => {
                callee.parts.first().is_none_or(|list| self.is_read_later(list))
            }
            Some((callee, _)) => {
                let is_of_runner = callee.parts.first().is_some_and(|it| it.means(Handle));
                callee.is_name() && !callee.meanings.has_any(&[Inert, Meaning::Skip])
                    || is_of_runner && is_matcher_word(&callee.text)
            }
            None => {
                matches!(it.form, ExprKind::Throw | ExprKind::Assign)
                    || it.meanings.has_any(&[Fail, Assert, Subject])
            }
        };
        attempt.parts[1..]
            .iter()
            .filter_map(|it| it.pair())
            .any(|(types, body)| self.takes_failures(types) && !body.holds(passes_on))
    }

    pub fn takes_failures(&self, types: &Expr) -> bool {
        self.table().lists(Meaning::Failure).next().is_none()
            || types.parts.is_empty()
            || types.holds(|it| it.means(Meaning::Failure))
    }

    /// The `yield` of a generator that a `with` has entered stands for the block.
    pub fn run_waiting_block(&mut self) {
        if let Some((block, frame)) = self.waiting_block.take() {
            let flow = Flow { outer: self.flow.reach(), ..Flow::default() };
            let saved = (replace(&mut self.frame, frame), replace(&mut self.flow, flow));
            self.run(&block);
            (self.frame, self.flow) = saved;
        }
    }

    /// `with refused("bolt"):`, of a generator in the test code that may catch or expect an error.
    fn enter_generator(&mut self, call: &ExprRef<'a>, body: &ExprRef<'a>) -> Option<ExprRef<'a>> {
        use Meaning::{Assert, Catch, Swallow, Yield};
        let generator = self.look_up(&call.call()?.0.text)?;
        let words = generator.routine().filter(|it| self.may_enter(it))?.meanings();
        (words.has(Yield) && words.has_any(&[Catch, Swallow, Assert])).then(|| {
            self.waiting_block = Some((body.clone(), self.frame));
            let value = self.run(call);
            self.run_waiting_block();
            value
        })
    }

    /// `with raises(Error):`, `with suppress(Error):` or any other block with a header.
    pub fn enter(&mut self, with: &ExprRef<'a>) -> ExprRef<'a> {
        let (header, body) = (&with.parts[0], &with.parts[1]);
        if let [call] = &header.parts[..]
            && let Some(value) = self.enter_generator(call, body)
        {
            return value;
        }
        let (mut expectations, mut swallows, mut objects) = (Vec::new(), false, Vec::new());
        let mut effects = self.effects.len();
        for resource in &header.parts {
            let call = if matches!(resource.form, ExprKind::Assign) {
                &resource.parts[1]
            } else {
                resource
            };
            let chain = Chain::of(call);
            let takes_failures =
                chain.arguments().any(|it| it.holds(|it| it.means(Meaning::Failure)));
            let is_expectation = chain
                .links
                .last()
                .is_some_and(|it| it.name.means(Meaning::Assert) && it.arguments.is_some());
            swallows |= takes_failures && (is_expectation || chain.means(Meaning::Swallow));
            let manager = call.call().and_then(|(callee, _)| self.look_up(&callee.text));
            swallows |= manager.is_some_and(|it| lenient_method(&it).is_some());
            if is_expectation && self.definition(&call.parts[0].text, None).is_none() {
                expectations.push(call);
            } else {
                let value = self.run(call);
                if matches!(resource.form, ExprKind::Assign) {
                    self.assign(&resource.parts[0], value.thawed());
                }
                objects.extend(value.is_list().then_some(value));
            }
            // In `with raises(Error), open(path):`, it may be `open` that raises.
            if expectations.last().is_none_or(|it| std::ptr::eq(*it, call)) {
                effects = self.effects.len();
            }
        }
        let (assertions, returned) = (self.test.assertions.len(), self.flow.after_return);
        let value = self.with(|it| &mut it.is_caught, swallows, |it| it.run(body));
        // `with move_on_after(1): await reply(); return` goes on if the wait is cut short.
        if self.effects.len() > effects && returned == Liveness::Always {
            self.flow.after_return = self.flow.after_return.min(Liveness::Maybe);
        }
        if !swallows
            && expectations.iter().any(|it| it.parts[0].means(Meaning::ExpectsError))
            && self.effects.len() > effects
        {
            self.cut_off_after_error(assertions);
        }
        for object in objects {
            self.run_method(&object, Meaning::Exit, &[], with.position);
        }
        // `raises(AssertionError)` around an assertion checks nothing but that it fails.
        if !swallows || self.test.assertions.len() == assertions {
            for call in expectations {
                let made = self.effects.get(effects..).unwrap_or_default().to_vec();
                self.expect_of_block(call, made);
            }
        }
        value
    }
}

/// It asks only that there is an error, or a message.
fn holds_for_any_error(check: &Assertion) -> bool {
    check.contents.values.len() <= 1
        && match (check.relation, check.is_negated) {
            (Relation::Vague, false) => check.operands.len() == 1,
            (Relation::Equal, true) => check.operands.iter().any(|it| it.is_empty),
            _ => false,
        }
}
