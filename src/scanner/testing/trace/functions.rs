//! Runs the functions of the test code.

use std::sync::Arc;

use super::folding::either_of;
use super::{Flow, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, KEYED, Routine};
use crate::scanner::testing::table::Meaning;

/// The most helpers that call each other.
const MAX_CALL_DEPTH: usize = 12;

impl<'a> Tracer<'_, 'a> {
    pub fn helper_depth(&self) -> usize {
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
        let Flow { mut results, result_guards, yields, .. } =
            std::mem::replace(&mut self.flow, saved.1);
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
            _ => either_of(results, result_guards),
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
