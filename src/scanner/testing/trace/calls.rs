//! Calls: of the runner, of helpers, and of code that is not read.

use std::sync::Arc;

use super::contents::contents_of;
use super::matchers::is_size;
use super::objects::lenient_method;
use super::{Flow, Liveness, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::TestStep;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, KEYED, Routine};
use crate::scanner::testing::table::Meaning;

/// The most helpers that call each other.
const MAX_CALL_DEPTH: usize = 12;
/// Below so many, only a helper that checks is followed. Others lead into a whole fake of a server.
const MAX_SETUP_DEPTH: usize = 3;
/// In tokens. So does a longer callback of a helper.
const LONGEST_SETUP_CALLBACK: usize = 200;

impl<'a> Tracer<'_, 'a> {
    /// `node` is a call, or as a statement any chain: `expect(done).to.be.true`.
    pub fn call(&mut self, node: &ExprRef<'a>, is_statement: bool) -> ExprRef<'a> {
        let chain = Chain::of(node);
        // `expect(load()).resolves.toBe(5).catch(...)` has its assertion in the receiver.
        let is_handler = node
            .call()
            .is_some_and(|(callee, _)| callee.means(Meaning::Swallow) && !callee.is_name());
        if !is_handler && let Some(value) = self.runner_call(node, &chain, is_statement) {
            return value;
        }
        let Some((written, arguments)) = node.call() else {
            return self.member(node);
        };
        // In `promise.catch(handler)`, the handler may pass the failure on.
        let swallows = written.means(Meaning::Swallow)
            && (written.is_name() || !arguments.iter().any(may_report));
        let receiver = written.parts.first().filter(|_| matches!(written.form, ExprKind::Member));
        let receiver = receiver.map(|receiver| {
            self.with(|it| &mut it.is_caught, swallows, |it| it.evaluate(receiver))
        });
        let given = self.evaluate_all(arguments);
        let callee = self.callee(written, receiver.as_ref(), given.len());
        if is_statement && is_lazy(&callee) && !node.means(Meaning::Await) {
            return self.unreached(|it| it.invoke(&callee, Some(&given), node.position));
        }
        if let Some(value) = self.call_test_code(&callee, &given, node.position) {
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
        if written.means(Meaning::Mock)
            || is_statement && chain.links.len() == 3 && chain.links[0].name.means(Meaning::Mock)
        {
            self.note_mock(&chain);
        }
        let run = |it: &mut Self| {
            given
                .iter()
                .map(|value| it.run_callbacks(value).unwrap_or_else(|| value.clone()))
                .collect()
        };
        let is_remote = self.helper_depth() > 0
            && !written.meanings.has_any(&[Meaning::Each, Meaning::Deferred])
            && arguments.iter().any(|it| it.routine().is_some() || !it.is_name());
        let run = |it: &mut Self| it.with(|it| &mut it.is_remote, is_remote, run);
        // Nothing notices if the handler of `load().catch(...)` never runs.
        let branch = self.flow.branch;
        if is_handler && !swallows && self.ends_with_body && !self.insists_on_error() {
            self.flow.branch = branch.max(Liveness::Maybe);
            self.test.forks.insert(written.digest);
        }
        let mut parts: Vec<_> = self.with(|it| &mut it.is_caught, swallows, run);
        self.flow.branch = branch;
        for (argument, value) in arguments.iter().zip(&given) {
            if value.is_list() && !is_size(&written.text)
                || matches!(argument.form, ExprKind::Reference)
            {
                self.thaw(argument);
            }
        }
        if receiver.is_some_and(|it| it.is_list()) {
            self.thaw(written);
        }
        parts.insert(0, callee);
        let made = Expr::new(ExprKind::Call, "", parts).at(self.effects.len() as u32);
        self.note_step(&made, is_statement && !is_handler && !written.means(Meaning::Inert));
        self.stored.clear();
        self.has_fresh_constant = false;
        if is_statement {
            self.effects.push(made.clone());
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
                defined(self).unwrap_or_else(|| written.clone())
            } else {
                self.evaluate(written)
            };
        };
        let own = match written.parts[0].means(Meaning::This) {
            true => self
                .definition(&written.text, Some(arguments))
                .or_else(|| self.field(&written.text)),
            false => self.member_of(receiver, written),
        };
        own.or_else(|| self.method(receiver, written))
            .unwrap_or_else(|| Expr::with_object(written, receiver.clone()))
    }

    fn call_test_code(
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
                Some(self.invoke(callee, Some(given), position))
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

    fn helper_depth(&self) -> usize {
        self.running.iter().skip(1).filter(|&&(_, position)| position > 0).count()
    }

    pub fn may_enter(&self, routine: &Arc<Routine<'a>>) -> bool {
        let address = Arc::as_ptr(routine) as usize;
        self.running.len() < MAX_CALL_DEPTH && self.running.iter().all(|&(own, _)| own != address)
    }

    /// Runs a function. Without arguments, its parameters are unknown. A callback has no `position`.
    pub fn invoke(
        &mut self,
        function: &ExprRef<'a>,
        given: Option<&[ExprRef<'a>]>,
        position: u32,
    ) -> ExprRef<'a> {
        let ExprKind::Closure(routine, outer) = &function.form else {
            return function.clone();
        };
        let frame = self.new_frame(*outer, self.frames[*outer].file);
        let flow =
            Flow { routine: Some(routine.clone()), outer: self.flow.reach(), ..Flow::default() };
        let saved =
            (std::mem::replace(&mut self.frame, frame), std::mem::replace(&mut self.flow, flow));
        self.running.push((Arc::as_ptr(routine) as usize, position));
        self.bind_parameters(routine, given);
        let last = self.run(routine.body());
        self.running.pop();
        self.frame = saved.0;
        let Flow { mut results, yields, .. } = std::mem::replace(&mut self.flow, saved.1);
        // A decorator may make anything of what a generator yields. A comment has no position.
        let is_decorator = |mark: &ExprRef| {
            mark.position > 0
                && !mark.holds(|it| it.meanings.has_any(&[Meaning::Fixture, Meaning::Async]))
        };
        match results.len() {
            _ if !yields.is_empty() && function.parts.iter().any(is_decorator) => {
                Expr::of(ExprKind::Other, yields)
            }
            _ if !yields.is_empty() => Expr::of(ExprKind::List, yields),
            0 => last,
            1 => results.remove(0),
            _ => Expr::of(ExprKind::Other, results),
        }
    }

    fn bind_parameters(&mut self, routine: &Routine<'a>, given: Option<&[ExprRef<'a>]>) {
        let (named, placed): (Vec<_>, Vec<_>) =
            given.unwrap_or_default().iter().partition(|it| it.pair().is_some());
        if let Some(first) = placed.first().filter(|_| routine.parameters().is_empty()) {
            self.frames[self.frame].variables.insert(key_of(""), (*first).clone());
        }
        let mut placed = placed.into_iter().cloned();
        let parameters = routine.parameters();
        for parameter in parameters.iter().filter(|it| !it.means(Meaning::This)) {
            let (pattern, default) =
                parameter.pair().map_or((parameter, None), |(it, default)| (it, Some(default)));
            let by_name =
                named.iter().filter_map(|it| it.pair()).find(|(key, _)| key.text == pattern.text);
            let value = match pattern.form {
                ExprKind::Spread if given.is_some() => {
                    let rest: Vec<_> = placed.by_ref().collect();
                    let is_last = std::ptr::eq(parameter, &parameters[parameters.len() - 1]);
                    Some(match rest.is_empty() && is_last {
                        true => other_keywords(&named, parameters),
                        false => Expr::of(ExprKind::List, rest),
                    })
                }
                _ => by_name.map(|(_, value)| value.clone()).or_else(|| placed.next()),
            };
            let value =
                value.or_else(|| default.filter(|_| given.is_some()).map(|it| self.evaluate(it)));
            self.bind(
                pattern,
                value.unwrap_or_else(|| {
                    if pattern.is_name() { pattern.clone() } else { Expr::leaf(ExprKind::Other) }
                }),
            );
        }
    }

    /// Runs the functions in a value that other code was given. Returns what they did, if it has any.
    pub fn run_callbacks(&mut self, value: &ExprRef<'a>) -> Option<ExprRef<'a>> {
        match &value.form {
            ExprKind::Closure(routine, _)
                if routine.body_tokens.len() > LONGEST_SETUP_CALLBACK
                    && self.helper_depth() > 0
                    && !value.reports_failure() =>
            {
                None
            }
            ExprKind::Closure(routine, _) if self.may_enter(routine) => {
                let effects = self.effects.len();
                let result =
                    self.with(|it| &mut it.is_repeating, true, |it| it.invoke(value, None, 0));
                let mut made = self.effects.get(effects..).unwrap_or_default().to_vec();
                if made.last().is_none_or(|last| last.digest != result.digest) {
                    made.push(result);
                }
                Some(if made.len() == 1 {
                    made.remove(0).thawed()
                } else {
                    Expr::of(ExprKind::Other, made)
                })
            }
            ExprKind::Call if value.parts[0].means(Meaning::Partial) => {
                self.call_test_code(value, &[], 0)
            }
            ExprKind::List | ExprKind::Pair if !value.is_constant && self.fuel > 0 => {
                self.fuel = self.fuel.saturating_sub(value.parts.len());
                let parts: Vec<_> =
                    value.parts.iter().map(|part| self.run_callbacks(part)).collect();
                parts.iter().any(Option::is_some).then(|| {
                    value.with_parts(
                        parts
                            .into_iter()
                            .zip(&value.parts)
                            .map(|(ran, part)| ran.unwrap_or_else(|| part.clone()))
                            .collect(),
                    )
                })
            }
            _ => None,
        }
    }

    pub fn note_step(&mut self, call: &ExprRef<'a>, may_check: bool) {
        if let Some((callee, _)) =
            call.call().filter(|_| self.flow.reach() != Liveness::Never && !self.is_brief)
            && self.noted_steps.insert(call.digest ^ u64::from(may_check))
        {
            let (line, is_inert) =
                (self.line(), callee.meanings.has_any(&[Meaning::Inert, Meaning::Swallow]));
            let callee = key_of(&callee.text);
            self.test.steps.push(TestStep {
                line,
                callee,
                may_check,
                is_inert,
                contents: contents_of(std::slice::from_ref(call)),
            });
        }
    }
}

/// What `**fields` takes: the named arguments that no parameter has.
fn other_keywords<'a>(named: &[&ExprRef<'a>], parameters: &[ExprRef<'a>]) -> ExprRef<'a> {
    let is_taken = |argument: &ExprRef| {
        let mut names = parameters.iter().map(|it| it.pair().map_or(it, |(name, _)| name));
        names.any(|name| name.text == argument.parts[0].text)
    };
    let others = named.iter().copied().filter(|it| !is_taken(it)).cloned();
    Arc::new(Expr::new(ExprKind::List, KEYED, others.collect()))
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

/// Whether a handler does anything but log: `(error) => done(error)`.
fn may_report(handler: &ExprRef) -> bool {
    let acts = |it: &Expr| {
        matches!(it.form, ExprKind::Throw | ExprKind::Assign)
            || it.call().is_some_and(|(callee, _)| !callee.means(Meaning::Inert))
    };
    handler.routine().map_or(handler.is_name(), |routine| routine.body().holds(acts))
}
