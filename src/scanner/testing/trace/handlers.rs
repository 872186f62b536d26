//! Errors that a test raises, expects or swallows.

use super::objects::lenient_method;
use super::{Liveness, Tracer};
use crate::scanner::testing::model::SkipState;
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
        let effects = self.effects.len();
        let value = self.with(|it| &mut it.is_caught, swallows, |it| it.run(&attempt.parts[0]));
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
        let ways = [Meaning::Fail, Meaning::Plan, Meaning::Throw];
        self.flow.routine.as_ref().is_some_and(|it| it.meanings().has_any(&ways))
    }

    /// Whether a handler of a `try` takes in a failed assertion, and tells nobody.
    fn swallows_failures(&self, attempt: &Expr) -> bool {
        use Meaning::*;
        let tokens = self.library.module(self.frames[self.frame].file).tokens;
        let takes_any = tokens.table.lists(Failure).next().is_none();
        // `errors.append(error)` tells only if somebody looks at `errors` afterwards.
        let is_read_later = |list: &Expr| {
            let mut words = self
                .flow
                .tokens()
                .unwrap_or_default()
                .filter(|&at| tokens.word(at) == Some(&list.text));
            !list.is_name() || words.any(|at| tokens.position(at) > list.position)
        };
        let passes_on = |it: &Expr| match it.call() {
            Some((callee, _)) if callee.means(Append) => {
                callee.parts.first().is_none_or(|list| is_read_later(list))
            }
            Some((callee, _)) => {
                callee.is_name() && !callee.meanings.has_any(&[Inert, Meaning::Skip])
            }
            None => {
                matches!(it.form, ExprKind::Throw | ExprKind::Assign)
                    || it.meanings.has_any(&[Fail, Assert, Subject])
            }
        };
        attempt.parts[1..].iter().filter_map(|it| it.pair()).any(|(types, body)| {
            (takes_any || types.parts.is_empty() || types.holds(|it| it.means(Failure)))
                && !body.holds(passes_on)
        })
    }

    /// Whether the test code defines a context manager of this name that swallows failures.
    fn is_lenient_manager(&mut self, name: &str) -> bool {
        let Some(manager) = self.look_up(name) else { return false };
        let swallows = |it: &Expr| {
            matches!(it.form, ExprKind::Try)
                && it.parts[0].holds(|it| matches!(it.form, ExprKind::Yield))
                && self.swallows_failures(it)
        };
        lenient_method(&manager).is_some()
            || manager.routine().is_some_and(|it| it.body().holds(swallows))
    }

    /// `with raises(Error):`, `with suppress(Error):` or any other block with a header.
    pub fn enter(&mut self, with: &ExprRef<'a>) -> ExprRef<'a> {
        let (header, body) = (&with.parts[0], &with.parts[1]);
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
            swallows |=
                call.call().is_some_and(|(callee, _)| self.is_lenient_manager(&callee.text));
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
