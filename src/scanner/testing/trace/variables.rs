//! Names and their values.

use std::ops::Range;
use std::sync::Arc;

use super::folding::{entry, item_at};
use super::{Liveness, TraceFrame, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef};
use crate::scanner::testing::table::Meaning;

impl<'m, 'a> Tracer<'m, 'a> {
    /// Opens a frame that sees the variables of `outer`, and returns its index.
    pub fn new_frame(&mut self, outer: usize, file: usize) -> usize {
        self.frames.push(TraceFrame { variables: Default::default(), outer: Some(outer), file });
        self.frames.len() - 1
    }

    /// The frame that has a variable, and its value.
    fn find_variable(&self, name: &str) -> Option<(usize, &ExprRef<'a>)> {
        let (key, mut frames) =
            (key_of(name), std::iter::successors(Some(self.frame), |&it| self.frames[it].outer));
        frames.find_map(|frame| Some((frame, self.frames[frame].variables.get(&key)?)))
    }

    fn frame_with(&self, name: &str) -> Option<usize> {
        self.find_variable(name).map(|(frame, _)| frame)
    }

    pub fn variable(&self, name: &str) -> Option<ExprRef<'a>> {
        self.find_variable(name).map(|(_, value)| value.clone())
    }

    /// A variable, or else a definition of the test code.
    pub fn look_up(&mut self, name: &str) -> Option<ExprRef<'a>> {
        self.variable(name).or_else(|| self.definition(name, None))
    }

    /// A member of the test's own object, whatever local variable has its name.
    pub fn field(&mut self, name: &str) -> Option<ExprRef<'a>> {
        let own = self.frames[0].variables.get(&key_of(name)).cloned();
        // A subclass may give a flag or a property another value.
        let may_differ = |it: &ExprRef| {
            matches!(it.form, ExprKind::Bool(_)) || it.routine().is_some() && !it.parts.is_empty()
        };
        let unknown = || Expr::new(ExprKind::Name, name.to_owned(), Vec::new()).at(0);
        own.or_else(|| {
            self.definition(name, None).map(|it| if may_differ(&it) { unknown() } else { it })
        })
    }

    /// Of several functions with one name, the last that takes so many arguments.
    pub fn definition(&mut self, name: &str, arguments: Option<usize>) -> Option<ExprRef<'a>> {
        let mut own_file = self.frames[self.frame].file;
        if own_file != self.test.file && self.is_overridden(own_file, name) {
            own_file = self.test.file;
        }
        let (file, nodes) = self.seen_from(own_file, name)?;
        let fits = |node: &&&ExprRef| {
            node.routine().is_some_and(|it| Some(it.parameters().len()) == arguments)
        };
        let node = *nodes.iter().rfind(|it| nodes.len() > 1 && fits(it)).or(nodes.last())?;
        if matches!(node.form, ExprKind::Class | ExprKind::Macro) {
            return Some(node.clone());
        }
        let frame = self.new_frame(0, file);
        if node.routine().is_some() {
            self.reached.insert(key_of(name));
            return Some(self.closure(node, frame));
        }
        let key = (file, key_of(name));
        if !self.known.contains_key(&key) {
            // A definition may name itself.
            self.known.insert(key, Expr::leaf(ExprKind::Other));
            let saved = (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.flow));
            let value = self.evaluate(node);
            (self.frame, self.flow) = saved;
            let value = self.unless_changed(name, value, file, 0..usize::MAX);
            self.known.insert(key, value);
        }
        self.known.get(&key).cloned()
    }

    /// The definitions of `name` for code in `file`. Only the test's own file has its suite.
    pub fn seen_from(&self, file: usize, name: &str) -> Option<(usize, Vec<&'m ExprRef<'a>>)> {
        self.library.find(file, if file == self.test.file { self.suite } else { 0 }, name)
    }

    /// Whether the test's class has its own version of a method of a base class in `file`.
    fn is_overridden(&self, file: usize, name: &str) -> bool {
        let suites = |file: usize| {
            let all = self.library.module(file).definitions.get(name).into_iter().flatten();
            all.filter(|(suite, node)| *suite != 0 && node.routine().is_some()).map(|it| it.0)
        };
        !self.library.module(self.test.file).bases.is_empty()
            && suites(file).next().is_some()
            && suites(self.test.file).any(|suite| suite == self.suite)
    }

    pub fn closure(&self, function: &ExprRef<'a>, frame: usize) -> ExprRef<'a> {
        match &function.form {
            ExprKind::Function(routine) => {
                let form = ExprKind::Closure(routine.clone(), frame);
                Arc::new(Expr::new(form, function.text.clone(), function.parts.clone()))
            }
            _ => function.clone(),
        }
    }

    /// The same function, which sees one more variable.
    pub fn with_variable(
        &mut self,
        function: &ExprRef<'a>,
        name: &str,
        value: ExprRef<'a>,
    ) -> ExprRef<'a> {
        let ExprKind::Closure(routine, outer) = &function.form else { return function.clone() };
        let frame = self.new_frame(*outer, self.frames[*outer].file);
        self.frames[frame].variables.insert(key_of(name), value);
        let form = ExprKind::Closure(routine.clone(), frame);
        Arc::new(Expr::new(form, function.text.clone(), function.parts.clone()))
    }

    /// Declares the names of a pattern in the running frame.
    pub fn bind(&mut self, pattern: &ExprRef<'a>, value: ExprRef<'a>) {
        self.destructure(pattern, value, |tracer, name, value| {
            tracer.frames[tracer.frame].variables.insert(key_of(&name.text), value);
        });
    }

    pub fn assign(&mut self, target: &ExprRef<'a>, value: ExprRef<'a>) {
        if self.flow.reach() != Liveness::Never {
            self.destructure(target, value, Self::store);
        }
    }

    fn store(&mut self, target: &ExprRef<'a>, value: ExprRef<'a>) {
        // A setter or a proxy may call a mock.
        self.has_forgotten = false;
        let object = target.parts.first();
        let is_field = object.is_some_and(|it| it.means(Meaning::This));
        if let (Some(object), false) = (object, is_field) {
            // `prices.RATE = 0` and `cart.total = lambda: 5`.
            let is_imported =
                self.table().redefines && object.is_name() && self.look_up(&object.text).is_none();
            // `app.send = (...args) => send(...args, log)` still runs the real one.
            let wraps =
                value.routine().is_some_and(|it| it.words().any(|word| word == target.text));
            if !wraps
                && (is_imported
                    || value.holds(|it| it.routine().is_some() || it.means(Meaning::Mock)))
            {
                self.test.mockings += 1;
                self.mocked.insert(key_of(&target.text), self.effects.len() as u32);
            }
            if object.is_name() && value.is_constant && self.flow.reach() == Liveness::Always {
                let member = self.evaluate(target);
                self.stored.retain(|&[own, _]| own != member.digest);
                self.stored.push([member.digest, value.digest]);
            }
            let step = Expr::of(ExprKind::Call, vec![target.clone(), value.clone()]);
            self.note_step(&step, false);
            self.thaw(object);
            return self.run_callbacks(&value).map_or((), drop);
        }
        self.has_fresh_constant |= value.is_constant;
        let frame = if is_field { Some(0) } else { self.frame_with(&target.text) };
        // After `on("end", () => { done = true })`, nobody knows what `done` is.
        let is_unsure = frame.is_some()
            && (self.is_repeating || self.flow.reach() == Liveness::Maybe)
            || self.flow.branch == Liveness::Maybe && value.is_literal();
        let scope = self.flow.tokens().unwrap_or(0..usize::MAX);
        // `got = fee(100)` and then `got = 5` is no flag that a callback sets.
        let is_overwritten = self.variable(&target.text).is_some_and(|old| old.call().is_some());
        let value = match (is_unsure, is_overwritten) {
            (true, _) => value.thawed(),
            (false, true) => value,
            (false, false) => {
                self.unless_changed(&target.text, value, self.frames[self.frame].file, scope)
            }
        };
        self.frames[frame.unwrap_or(self.frame)].variables.insert(key_of(&target.text), value);
    }

    /// A flag, a counter or an empty list may be changed by a callback that the reader never sees run.
    fn unless_changed(
        &self,
        name: &str,
        value: ExprRef<'a>,
        file: usize,
        scope: Range<usize>,
    ) -> ExprRef<'a> {
        let is_initial = value.is_constant && value.parts.is_empty();
        if is_initial && self.library.module(file).tokens.is_changed(name, scope) {
            value.thawed()
        } else {
            value
        }
    }

    fn destructure(
        &mut self,
        pattern: &ExprRef<'a>,
        value: ExprRef<'a>,
        store: fn(&mut Self, &ExprRef<'a>, ExprRef<'a>),
    ) {
        match pattern.form {
            ExprKind::Name | ExprKind::Member | ExprKind::Index => store(self, pattern, value),
            ExprKind::Pair | ExprKind::Spread => self.destructure(&pattern.parts[0], value, store),
            ExprKind::List => {
                self.test.unpacked.extend(value.call().map(|(callee, _)| key_of(&callee.text)));
                for (index, part) in pattern.parts.iter().enumerate() {
                    let name = part.pair().map_or(part, |(name, _)| name);
                    let item = match pattern.text == "{" {
                        // `{ slow, ...others } = rows`
                        true if matches!(part.form, ExprKind::Spread) && value.is_list() => {
                            let is_named =
                                |key: &Expr| pattern.parts.iter().any(|it| it.text == key.text);
                            let is_left =
                                |it: &&ExprRef| it.pair().is_none_or(|(key, _)| !is_named(key));
                            value.with_parts(value.parts.iter().filter(is_left).cloned().collect())
                        }
                        true => entry(&value, &name.text)
                            .or_else(|| {
                                let (_, default) =
                                    part.pair().filter(|_| value.is_list() && value.is_constant)?;
                                Some(self.evaluate(default))
                            })
                            .unwrap_or_else(|| {
                                Arc::new(Expr::new(
                                    ExprKind::Member,
                                    name.text.clone(),
                                    vec![value.clone()],
                                ))
                            }),
                        false => item_at(&value, index),
                    };
                    self.destructure(part, item, store);
                }
            }
            _ => {}
        }
    }

    /// Notes that the value of a variable may have changed, as a list does that is being sorted.
    pub fn thaw(&mut self, expression: &ExprRef<'a>) {
        let is_field = expression.parts.first().is_some_and(|it| it.means(Meaning::This));
        if !expression.is_name() && !is_field {
            return expression.parts.first().into_iter().for_each(|inner| self.thaw(inner));
        }
        let frame = self.frame_with(&expression.text).unwrap_or(0);
        if let Some(value) = self.look_up(&expression.text).filter(|it| it.is_constant) {
            self.frames[frame].variables.insert(key_of(&expression.text), value.thawed());
        }
    }

    /// Gives a variable another value, wherever it is defined.
    pub fn replace(&mut self, variable: &ExprRef<'a>, value: ExprRef<'a>) {
        let frame = self.frame_with(&variable.text).unwrap_or(0);
        self.frames[frame].variables.insert(key_of(&variable.text), value);
    }
}
