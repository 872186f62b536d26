//! The functions that a test gives to code which is not read.

use super::folding::truth;
use super::{Liveness, Tracer};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, Routine};
use crate::scanner::testing::table::{Meaning, Meanings};

/// In tokens. A longer callback of a helper leads into a whole fake of a server.
const LONGEST_SETUP_CALLBACK: usize = 200;

impl<'a> Tracer<'_, 'a> {
    /// Whether a call drops the failures of its receiver and its arguments.
    pub fn swallows(&self, callee: &Expr, arguments: &[ExprRef<'a>]) -> bool {
        callee.means(Meaning::Swallow)
            && match is_handler(callee) {
                true => !arguments.iter().any(may_report),
                false => {
                    // `runCatching { ... }.onFailure { throw it }`
                    !(self.flow.spells(&[Meaning::Rethrow])
                        || callee.is_name() && self.flow.spells(&[Meaning::Throw]))
                }
            }
    }

    /// The values of a call's `arguments`, with what each function among them did in its place.
    pub fn hand_over(
        &mut self,
        callee: &ExprRef<'a>,
        receiver: Option<&ExprRef<'a>>,
        arguments: &[ExprRef<'a>],
        given: &[ExprRef<'a>],
    ) -> Vec<ExprRef<'a>> {
        use Meaning::{Deferred, Each, HandsOver};
        let swallows = self.swallows(callee, arguments);
        let is_remote = self.helper_depth() > 0
            && !callee.meanings.has_any(&[Each, Deferred, HandsOver])
            && !swallows
            && !is_handler(callee)
            && arguments.iter().any(|it| it.routine().is_some() || !it.is_name());
        // Nothing notices if the handler of `load().catch(...)` never runs.
        let may_not_run =
            is_handler(callee) && !swallows && self.ends_with_body && !self.insists_on_error()
                || self.may_leave_out(callee, receiver, given);
        let handed = receiver.filter(|_| callee.means(HandsOver)).map(std::slice::from_ref);
        let run = |it: &mut Self| {
            let values = given.iter().map(|value| match (value.routine(), handed) {
                (Some(routine), Some(_)) if it.may_enter(routine) => it.invoke(value, handed, 0),
                _ => it.run_callbacks(value).unwrap_or_else(|| value.clone()),
            });
            values.collect()
        };
        self.perhaps(may_not_run.then_some(callee), |it| {
            it.with(
                |it| &mut it.is_caught,
                swallows,
                |it| it.with(|it| &mut it.is_remote, is_remote, run),
            )
        })
    }

    /// A helper that checked nothing may have handed its callback on in some way, as with `task.boxed()`.
    pub fn run_callbacks_that_went_on(&mut self, helper: &Routine<'a>, given: &[ExprRef<'a>]) {
        for (parameter, value) in helper.parameters().iter().zip(given) {
            let is_used = || {
                helper.body().holds(|it| match it.routine() {
                    Some(inner) => inner.words().any(|word| word == parameter.text),
                    None => it.is_name() && it.text == parameter.text,
                })
            };
            if value.reports_failure() && is_used() {
                self.run_callbacks(value);
            }
        }
    }

    /// `user?.let { ... }` and `assumingThat(isSlow, ...)`, unless the condition is known to hold.
    pub fn may_leave_out(
        &self,
        callee: &Expr,
        receiver: Option<&ExprRef<'a>>,
        given: &[ExprRef<'a>],
    ) -> bool {
        let is_missing = |value: &ExprRef<'a>| {
            let parts = vec![value.clone(), Expr::leaf(ExprKind::Null)];
            Expr::new(ExprKind::Binary, "==", parts).meaning(Meanings::of(Meaning::Equals)).at(0)
        };
        callee.means(Meaning::Perhaps)
            && given.iter().any(|it| it.routine().is_some())
            && !matches!(given, [condition, _] if truth(condition) == Some(true))
            && receiver.is_none_or(|it| self.asserted_truth(&is_missing(it)) != Some(false))
    }

    /// Does `work` on a condition, if there is a `fork` that decides it.
    pub fn perhaps<T>(
        &mut self,
        fork: Option<&ExprRef<'a>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let branch = self.flow.branch;
        if let Some(fork) = fork {
            self.flow.branch = branch.max(Liveness::Maybe);
            self.test.forks.insert(fork.digest);
        }
        let result = work(self);
        self.flow.branch = branch;
        result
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
}

/// The `catch` of `promise.catch(handler)`.
pub fn is_handler(callee: &Expr) -> bool {
    callee.means(Meaning::Swallow) && callee.means(Meaning::Catch) && !callee.is_name()
}

/// Whether a handler does anything but log: `(error) => done(error)`.
fn may_report(handler: &ExprRef) -> bool {
    let acts = |it: &Expr| {
        matches!(it.form, ExprKind::Throw | ExprKind::Assign)
            || it.call().is_some_and(|(callee, _)| !callee.means(Meaning::Inert))
    };
    let is_named = handler.is_name() || handler.means(Meaning::Fail);
    handler.routine().map_or(is_named, |routine| routine.body().holds(acts))
}
