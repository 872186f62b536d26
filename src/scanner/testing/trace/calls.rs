//! Calls: of the runner, of helpers, and of code that is not read.

use super::callbacks::is_handler;
use super::contents::contents_of;
use super::matchers::{Demand, MatcherWords, is_size};
use super::mocks::replaces_code;
use super::objects::lenient_method;
use super::sifting::{is_table, may_drop_rows};
use super::{Liveness, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::TestStep;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::{Meaning, Meanings};

/// Below so many, only a helper that checks is followed. Others lead into a whole fake of a server.
const MAX_SETUP_DEPTH: usize = 3;

impl<'a> Tracer<'_, 'a> {
    /// `node` is a call, or as a statement any chain: `expect(done).to.be.true`.
    pub fn call(&mut self, node: &ExprRef<'a>, is_statement: bool) -> ExprRef<'a> {
        let chain = Chain::of(node);
        // `expect(load()).resolves.toBe(5).catch(...)` has its assertion in the receiver.
        let is_handler = node.call().is_some_and(|(callee, _)| is_handler(callee));
        let is_unheard = self.reports_to_nobody(&chain);
        let of_runner = |it: &mut Self| it.runner_call(node, &chain, is_statement);
        if !is_handler && let Some(value) = self.with(|it| &mut it.is_caught, is_unheard, of_runner)
        {
            return value;
        }
        let Some((written, arguments)) = node.call() else {
            return self.member(node);
        };
        let swallows = self.swallows(written, arguments);
        let receiver = written.parts.first().filter(|_| matches!(written.form, ExprKind::Member));
        let (receiver, mut given) = self.with(
            |it| &mut it.is_caught,
            swallows,
            |it| (receiver.map(|receiver| it.evaluate(receiver)), it.evaluate_all(arguments)),
        );
        // In `matches!(total, Some(expected))`, the name takes any value.
        if let (true, [_, pattern]) =
            (written.means(Meaning::Equals) && written.is_name(), arguments)
            && binds_a_name(pattern)
            && let [_, value] = &mut given[..]
        {
            *value = Expr::new(ExprKind::Name, "_", Vec::new())
                .meaning(Meanings::of(Meaning::Wildcard))
                .at(0);
        }
        let callee = self.callee(written, receiver.as_ref(), given.len());
        if is_statement && is_lazy(&callee) && !node.means(Meaning::Await) {
            return self.unreached(|it| it.invoke(&callee, Some(&given), node.position));
        }
        let outer = std::mem::replace(&mut self.is_result_used, !is_statement);
        let value = self.call_test_code(&callee, &given, node.position);
        self.is_result_used = outer;
        if let Some(value) = value {
            // A decorator or the test itself may replace a fake, and a helper may throw and not return.
            let is_unsure = callee.parts.iter().any(|mark| !mark.means(Meaning::Async))
                && callee.routine().is_some()
                || receiver.is_some_and(|it| matches!(it.form, ExprKind::Class))
                || callee.routine().is_some_and(|it| it.meanings().has(Meaning::Throw));
            // A subclass may override `isSupported()`.
            let is_flag = given.is_empty() && matches!(value.form, ExprKind::Bool(_));
            return if is_flag || is_unsure && value.is_literal() { value.thawed() } else { value };
        }
        if written.means(Meaning::Partial) {
            return Expr::of(ExprKind::Call, [vec![callee], given].concat());
        }
        if let Some(value) = self.list_call(written, receiver.as_ref(), &given) {
            return value;
        }
        if let Some(receiver) = &receiver
            && is_statement
            && self.change_list(written, receiver, &given)
        {
            return Expr::leaf(ExprKind::Other);
        }
        // Go's `delete(rows, "empty")`
        if let ([variable, _], [list, key], None) = (arguments, &given[..], &receiver)
            && written.means(Meaning::Pop)
            && self.remove_row(variable, list, key)
        {
            return Expr::leaf(ExprKind::Other);
        }
        if replaces_code(written, arguments)
            || is_statement
                && chain.links.len() == 3
                && chain.links[0].name.means(Meaning::Mock)
                && chain.links[0].arguments.is_some()
        {
            self.note_mock(&chain);
        }
        self.note_anonymous_subclass(written, arguments);
        let mut parts = self.hand_over(written, receiver.as_ref(), arguments, &given);
        for (argument, value) in arguments.iter().zip(&given) {
            if value.is_list() && !is_size(&written.text)
                || matches!(argument.form, ExprKind::Reference)
            {
                self.thaw(argument);
            }
        }
        let list = receiver.filter(|it| it.is_list());
        if list.is_some() {
            self.thaw(written);
        }
        parts.insert(0, callee);
        let made = Expr::new(ExprKind::Call, "", parts).at(self.effects.len() as u32);
        let is_on_table = list.is_some_and(|it| is_table(&it));
        if is_on_table && is_statement && may_drop_rows(&written.text) {
            self.replace(&written.parts[0], made.clone());
        }
        let is_inert = is_handler
            || is_on_table
            || written.meanings.has_any(&[Meaning::Inert, Meaning::HandsOver]);
        // `const tidy = (text) => slug(text).replace(...)` is there for its result.
        let is_result = self.is_result_used
            && self.flow.routine.as_ref().is_some_and(|it| it.body().parts.len() == 1)
            && !self.is_in_own_body();
        self.note_step(&made, is_statement && !is_inert && !is_result);
        self.stored.clear();
        self.has_forgotten = written.means(Meaning::Forgets);
        self.has_fresh_constant = false;
        if is_statement {
            self.effects.push(made.clone());
            self.checks_before_effect = self.test.assertions.len();
        }
        made
    }

    pub fn unreached(&mut self, work: impl FnOnce(&mut Self) -> ExprRef<'a>) -> ExprRef<'a> {
        let branch = std::mem::replace(&mut self.flow.branch, Liveness::Never);
        let value = work(self);
        self.flow.branch = branch;
        value
    }

    fn callee(
        &mut self,
        written: &ExprRef<'a>,
        receiver: Option<&ExprRef<'a>>,
        arguments: usize,
    ) -> ExprRef<'a> {
        let Some(receiver) = receiver else {
            let defined = |it: &mut Self| {
                it.variable(&written.text).or_else(|| it.definition(&written.text, Some(arguments)))
            };
            return if written.is_name() {
                let defined = defined(self).filter(|it| !matches!(it.form, ExprKind::Macro));
                defined.unwrap_or_else(|| written.clone())
            } else {
                self.evaluate(written)
            };
        };
        // Java's `check.run()`
        if receiver.routine().is_some() && written.means(Meaning::Callable) {
            return receiver.clone();
        }
        let own = match self.is_own_object(&written.parts[0]) {
            true => self
                .definition(&written.text, Some(arguments))
                .or_else(|| self.field(&written.text)),
            false => self.member_of(receiver, written),
        };
        own.or_else(|| self.method(receiver, written))
            .unwrap_or_else(|| Expr::with_object(written, receiver.clone()))
    }

    pub fn call_test_code(
        &mut self,
        callee: &ExprRef<'a>,
        given: &[ExprRef<'a>],
        position: u32,
    ) -> Option<ExprRef<'a>> {
        match &callee.form {
            ExprKind::Closure(..)
                if self.helper_depth() >= MAX_SETUP_DEPTH && !callee.reports_failure() =>
            {
                None
            }
            ExprKind::Closure(routine, _)
                if self.may_enter(routine)
                    && let [given @ .., block] = given
                    && block.routine().is_some()
                    && routine.meanings().has(Meaning::RunsBlock) =>
            {
                self.invoke(callee, Some(given), position);
                self.run_callbacks(block)
            }
            ExprKind::Closure(routine, _) if self.may_enter(routine) => {
                let checks = self.test.assertions.len();
                let value = self.invoke(callee, Some(given), position);
                if self.test.assertions.len() == checks {
                    self.run_callbacks_that_went_on(routine, given);
                }
                Some(value)
            }
            ExprKind::Call if callee.parts[0].means(Meaning::Partial) && callee.parts.len() > 1 => {
                let (function, given) = (&callee.parts[1], [&callee.parts[2..], given].concat());
                let unread =
                    || Expr::of(ExprKind::Call, [std::slice::from_ref(function), &given].concat());
                Some(self.call_test_code(function, &given, position).unwrap_or_else(unread))
            }
            ExprKind::List => self.run_method(callee, Meaning::Callable, given, position),
            ExprKind::Class if let Some(method) = lenient_method(callee) => {
                Some(Expr::new(ExprKind::Name, "", Vec::new()).meaning(method.meanings).at(0))
            }
            ExprKind::Class => Some(self.construct(callee, given, position)),
            _ => None,
        }
    }

    pub fn note_step(&mut self, call: &ExprRef<'a>, may_check: bool) {
        if let Some((callee, _)) =
            call.call().filter(|_| self.flow.reach() != Liveness::Never && !self.is_brief)
            && self.noted_steps.insert(call.digest ^ u64::from(may_check))
        {
            // `total.equals(5)` and `fmt.Errorf(...)` give a value, as does what a helper works with.
            let only_gives = || {
                matches!(
                    MatcherWords::of(&callee.text).demand(),
                    Some(Demand::Equal | Demand::Part)
                ) && !(self.is_returning && self.is_result_used)
                    || callee.means(Meaning::Fail)
                    || is_size(&callee.text)
                    || self.running.iter().any(|&(_, position)| position > 0) && !self.is_returning
            };
            let is_inert =
                callee.meanings.has_any(&[Meaning::Inert, Meaning::Swallow, Meaning::HandsOver])
                    || !may_check && only_gives();
            let (line, is_idle) = (self.line(), callee.means(Meaning::Inert));
            let callee = key_of(&callee.text);
            self.test.steps.push(TestStep {
                line,
                callee,
                may_check,
                is_inert,
                is_idle,
                contents: contents_of(std::slice::from_ref(call)),
            });
        }
    }
}

/// `expected` or `Some(expected)`, with no guard that could look at it.
fn binds_a_name(pattern: &ExprRef) -> bool {
    match pattern.call() {
        Some((maker, [inner])) if maker.means(Meaning::Wrapper) => binds_a_name(inner),
        _ => {
            pattern.is_name()
                && pattern.text.trim_start_matches('_').starts_with(char::is_lowercase)
        }
    }
}

/// Whether a call of it runs nothing until the result is used: a generator, or a coroutine.
fn is_lazy(function: &ExprRef) -> bool {
    function.routine().is_some_and(|routine| {
        let is_plain = function.parts.iter().all(|mark| mark.means(Meaning::Async));
        is_plain
            && (!function.parts.is_empty()
                || routine.meanings().has(Meaning::Yield)
                    && routine.body().holds(|it| matches!(it.form, ExprKind::Yield)))
    })
}
