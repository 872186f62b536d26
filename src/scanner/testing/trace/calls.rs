//! Calls: of the runner, of helpers, and of code that is not read.

use std::sync::Arc;

use super::contents::contents_of;
use super::folding::truth;
use super::matchers::is_size;
use super::{Flow, Reach, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::model::{Repetition, Skip, Step, TestRole, TracedTest};
use crate::scanner::testing::syntax::{Chain, Form, Node, Routine, Term};
use crate::scanner::testing::table::Meaning;

/// The most helpers that call each other.
const MAX_CALL_DEPTH: usize = 12;

impl<'a> Tracer<'_, 'a> {
    /// `node` is a call, or as a statement any chain: `expect(done).to.be.true`.
    pub fn call(&mut self, node: &Node<'a>, is_statement: bool) -> Node<'a> {
        let chain = Chain::of(node);
        if let Some(value) = self.runner_call(node, &chain, is_statement) {
            return value;
        }
        let Some((written, arguments)) = node.call() else {
            return self.member(node);
        };
        // In `promise.catch(handler)`, the handler may pass the failure on.
        let swallows = written.means(Meaning::Swallow)
            && (written.is_name()
                || !arguments.iter().any(|it| it.is_name() || it.reports_failure()));
        let receiver = written.parts.first().filter(|_| matches!(written.form, Form::Member));
        let receiver = receiver.map(|receiver| {
            self.with(|it| &mut it.is_caught, swallows, |it| it.evaluate(receiver))
        });
        let given = self.evaluate_all(arguments);
        let callee = self.callee(written, receiver.as_ref(), given.len());
        if is_statement && is_lazy(&callee) && !node.means(Meaning::Await) {
            return self.unreached(|it| it.invoke(&callee, Some(&given), node.position));
        }
        if let Some(value) = self.call_test_code(&callee, &given, node.position) {
            return value;
        }
        if let Some(value) = self.list_call(written, receiver.as_ref(), &given) {
            return value;
        }
        if let Some(receiver) = &receiver
            && is_statement
            && self.change_list(written, receiver, &given)
        {
            return Term::leaf(Form::Other);
        }
        if written.means(Meaning::Mock) {
            self.note_mock(&chain);
        }
        let run = |it: &mut Self| {
            given
                .iter()
                .map(|value| it.run_callbacks(value).unwrap_or_else(|| value.clone()))
                .collect()
        };
        let values: Vec<_> = self.with(|it| &mut it.is_caught, swallows, run);
        for (argument, value) in arguments.iter().zip(&given) {
            if value.is_list() && !is_size(&written.text)
                || matches!(argument.form, Form::Reference)
            {
                self.thaw(argument);
            }
        }
        if receiver.is_some_and(|it| it.is_list()) {
            self.thaw(written);
        }
        let made = Term::new(Form::Call, "", [vec![callee], values].concat())
            .at(self.effects.len() as u32);
        self.note_step(&made, is_statement && !written.means(Meaning::Inert));
        if is_statement {
            self.effects.push(made.clone());
        }
        made
    }

    fn unreached(&mut self, work: impl FnOnce(&mut Self) -> Node<'a>) -> Node<'a> {
        let branch = std::mem::replace(&mut self.flow.branch, Reach::Never);
        let value = work(self);
        self.flow.branch = branch;
        value
    }

    fn callee(
        &mut self,
        written: &Node<'a>,
        receiver: Option<&Node<'a>>,
        arguments: usize,
    ) -> Node<'a> {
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
            .unwrap_or_else(|| written.with_parts(vec![receiver.clone()]))
    }

    /// A method of an object that the test code defines. Of any other object, it takes one that
    /// asserts: a fake's `total()` has the name of the real one, and `expectEmpty()` has not.
    fn method(&mut self, receiver: &Node<'a>, written: &Node<'a>) -> Option<Node<'a>> {
        self.library.find(self.frames[self.frame].file, 0, &written.text)?;
        let method = self.definition(&written.text, None).filter(|it| it.routine().is_some())?;
        let class =
            Some(receiver).filter(|it| it.is_list()).and_then(|it| self.definition(&it.text, None));
        if !class.is_some_and(|it| matches!(it.form, Form::Class)) {
            return method.reports_failure().then_some(method);
        }
        for (key, value) in receiver.parts.iter().filter_map(|it| it.pair()) {
            self.frames[0].variables.insert(key_of(&key.text), value.clone());
        }
        Some(method)
    }

    fn call_test_code(
        &mut self,
        callee: &Node<'a>,
        given: &[Node<'a>],
        position: u32,
    ) -> Option<Node<'a>> {
        match &callee.form {
            Form::Closure(routine, _) if self.may_enter(routine) => {
                Some(self.invoke(callee, Some(given), position))
            }
            Form::Class if let Some(method) = lenient_method(callee) => {
                Some(Term::new(Form::Name, "", Vec::new()).meaning(method.meanings).at(0))
            }
            Form::Class => Some(self.construct(callee, given, position)),
            _ => None,
        }
    }

    pub fn may_enter(&self, routine: &Arc<Routine<'a>>) -> bool {
        let address = Arc::as_ptr(routine) as usize;
        self.running.len() < MAX_CALL_DEPTH && self.running.iter().all(|&(own, _)| own != address)
    }

    /// An object is the list of its fields.
    fn construct(&mut self, class: &Node<'a>, given: &[Node<'a>], position: u32) -> Node<'a> {
        let members = &class.parts[2].parts;
        let pair =
            |name: &Node<'a>, value: Node<'a>| Term::of(Form::Pair, vec![name.clone(), value]);
        let is_constructor = |it: &&Node| {
            it.routine().is_some() && (it.means(Meaning::Constructor) || it.text == class.text)
        };
        let Some(constructor) = members.iter().find(is_constructor) else {
            let declared = members.iter().chain([&class.parts[1]]).chain(&class.parts[1].parts);
            let mut fields = declared
                .filter(|it| matches!(it.form, Form::Pair | Form::Assign))
                .map(|it| &it.parts[0]);
            let named =
                given.iter().map(|value| match fields.next().filter(|_| value.pair().is_none()) {
                    Some(field) => pair(field, value.clone()),
                    None => value.clone(),
                });
            return Term::new(Form::List, class.text.clone(), named.collect()).at(0);
        };
        let function = self.closure(constructor, self.frame);
        if constructor.routine().is_some_and(|it| self.may_enter(it)) {
            self.invoke(&function, Some(given), position);
        }
        let mut fields = Vec::new();
        constructor.routine().into_iter().for_each(|routine| {
            let targets = routine
                .body()
                .parts
                .iter()
                .filter(|it| matches!(it.form, Form::Assign))
                .map(|it| &it.parts[0]);
            fields.extend(targets.filter_map(|name| {
                Some(pair(name, self.frames[0].variables.get(&key_of(&name.text))?.clone()))
            }));
        });
        Term::new(Form::List, class.text.clone(), fields).thawed()
    }

    /// Runs a function. Without arguments, its parameters are unknown. A callback has no `position`.
    pub fn invoke(
        &mut self,
        function: &Node<'a>,
        given: Option<&[Node<'a>]>,
        position: u32,
    ) -> Node<'a> {
        let Form::Closure(routine, outer) = &function.form else {
            return function.clone();
        };
        let frame = self.new_frame(*outer, self.frames[*outer].file);
        let flow = Flow {
            tokens: Some(routine.body_tokens.clone()),
            outer: self.flow.reach(),
            ..Flow::default()
        };
        let saved =
            (std::mem::replace(&mut self.frame, frame), std::mem::replace(&mut self.flow, flow));
        self.running.push((Arc::as_ptr(routine) as usize, position));
        self.bind_parameters(routine, given);
        let last = self.run(routine.body());
        self.running.pop();
        self.frame = saved.0;
        let Flow { mut results, yields, .. } = std::mem::replace(&mut self.flow, saved.1);
        match results.len() {
            _ if !yields.is_empty() => Term::of(Form::List, yields),
            0 => last,
            1 => results.remove(0),
            _ => Term::of(Form::Other, results),
        }
    }

    fn bind_parameters(&mut self, routine: &Routine<'a>, given: Option<&[Node<'a>]>) {
        let (named, placed): (Vec<_>, Vec<_>) =
            given.unwrap_or_default().iter().partition(|it| it.pair().is_some());
        if let Some(first) = placed.first().filter(|_| routine.parameters().is_empty()) {
            self.frames[self.frame].variables.insert(key_of(""), (*first).clone());
        }
        let mut placed = placed.into_iter().cloned();
        for parameter in routine.parameters().iter().filter(|it| !it.means(Meaning::This)) {
            let (pattern, default) =
                parameter.pair().map_or((parameter, None), |(it, default)| (it, Some(default)));
            let by_name =
                named.iter().filter_map(|it| it.pair()).find(|(key, _)| key.text == pattern.text);
            let value = match pattern.form {
                Form::Spread if given.is_some() => {
                    Some(Term::of(Form::List, placed.by_ref().collect()))
                }
                _ => by_name.map(|(_, value)| value.clone()).or_else(|| placed.next()),
            };
            let value =
                value.or_else(|| default.filter(|_| given.is_some()).map(|it| self.evaluate(it)));
            self.bind(
                pattern,
                value.unwrap_or_else(|| {
                    if pattern.is_name() { pattern.clone() } else { Term::leaf(Form::Other) }
                }),
            );
        }
    }

    /// Runs the functions in a value that other code was given. Returns what they did, if it has any.
    pub fn run_callbacks(&mut self, value: &Node<'a>) -> Option<Node<'a>> {
        match &value.form {
            Form::Closure(routine, _) if self.may_enter(routine) => {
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
                    Term::of(Form::Other, made)
                })
            }
            Form::List | Form::Pair if !value.is_constant && self.fuel > 0 => {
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

    pub fn note_step(&mut self, call: &Node<'a>, may_check: bool) {
        if let Some((callee, _)) = call.call().filter(|_| self.flow.reach() != Reach::Never) {
            let (line, callee) = (self.line(), key_of(&callee.text));
            self.test.steps.push(Step {
                line,
                callee,
                may_check,
                contents: contents_of(std::slice::from_ref(call)),
            });
        }
    }

    /// The target of `patch("cart.total")`, `spyOn(cart, "total")` or `when(cart.total())`.
    pub fn note_mock(&mut self, chain: &Chain<'_, 'a>) {
        let Some(index) = chain.links.iter().position(|it| it.arguments.is_some()) else { return };
        let (link, given) = (&chain.links[index], chain.links[index].given());
        let named = given.iter().take(2).find(|it| it.is_text());
        let first = given
            .first()
            .map(|it| it.routine().and_then(|it| it.body().parts.first()).unwrap_or(it));
        let called = first.and_then(|it| it.call()).map(|(callee, _)| callee);
        // In `total.mockReturnValue("five")`, the argument is the result.
        let receiver = link.receiver().filter(|_| link.name.means(Meaning::MockResult));
        if let Some(target) = receiver.or(named).or(called) {
            self.mocked.extend(
                target
                    .text
                    .rsplit(['.', '/'])
                    .take(if target.text.contains('/') { 2 } else { 1 })
                    .map(key_of),
            );
        }
    }

    /// Skips, failures, subtests and assertions.
    fn runner_call(
        &mut self,
        node: &Node<'a>,
        chain: &Chain<'_, 'a>,
        is_statement: bool,
    ) -> Option<Node<'a>> {
        use Meaning::*;
        let last = chain.links.len().checked_sub(1)?;
        let link = &chain.links[last];
        let meanings = link.name.meanings;
        let is_known = meanings.has_any(&[Fail, Meaning::Skip, SkipIf, SkipUnless, Subtest]);
        if !is_known || !chain.is_on_runner(last) || self.is_helper(chain, last) {
            return self.assertion(node, chain, is_statement);
        }
        let given = self.evaluate_all(link.given());
        let function = given.iter().find(|it| it.routine().is_some());
        let condition = given.first().filter(|it| !it.is_text() && it.pair().is_none());
        match function {
            Some(function) if meanings.has(Subtest) => self.subtest(link.given(), function),
            _ if meanings.has(Fail) => self.fail(node, true),
            _ if meanings.has_any(&[SkipIf, SkipUnless]) => {
                self.skip_if(
                    condition.and_then(|it| truth(it)).map(|holds| holds == meanings.has(SkipIf)),
                );
            }
            // Playwright's `test.skip(isMobile, "why")`.
            _ if meanings.has(Meaning::Skip) => self
                .skip_if(condition.filter(|_| given.len() > 1).map_or(Some(true), |it| truth(it))),
            _ => return None,
        }
        Some(Term::leaf(Form::Other))
    }

    /// Whether the test code itself defines the link at `index`, which may look like the runner's.
    pub fn is_helper(&mut self, chain: &Chain<'_, 'a>, index: usize) -> bool {
        let link = &chain.links[index];
        let defined = self.variable(&link.name.text).filter(|_| index == 0);
        let defined =
            defined.or_else(|| self.definition(&link.name.text, Some(link.given().len())));
        let is_on_handle = link
            .receiver()
            .is_some_and(|it| it.means(Meaning::Handle) && !link.name.means(Meaning::Assert));
        !is_on_handle && defined.is_some_and(|it| it.routine().is_some_and(|it| self.may_enter(it)))
    }

    pub fn skip_if(&mut self, holds: Option<bool>) {
        match holds {
            Some(true) => self.skip(Skip::Always),
            Some(false) => {}
            None => self.skip(Skip::OnCondition),
        }
    }

    pub fn skip(&mut self, skip: Skip) {
        let skip = match self.flow.reach() {
            Reach::Never => return,
            // One row of a table is skipped, and the others still run.
            Reach::Always if self.repetition > Repetition::Once && self.flow.guard.is_some() => {
                Skip::OnCondition
            }
            Reach::Always => skip,
            Reach::Maybe => Skip::OnCondition,
        };
        self.test.skip = self.test.skip.max(Some(skip));
    }

    /// A subtest with a title of its own is a test. One for each row of a table is a case.
    fn subtest(&mut self, written: &[Node<'a>], function: &Node<'a>) {
        let Some(title) = written.first().filter(|it| {
            matches!(it.form, Form::Text)
                && self.repetition == Repetition::Once
                && self.is_in_own_body()
        }) else {
            return drop(self.invoke(function, None, 0));
        };
        let subtest = TracedTest {
            suite: [&self.test.suite[..], std::slice::from_ref(&self.test.title)].concat(),
            title: title.text.to_string(),
            line: self.line(),
            role: TestRole::Subtest,
            file: self.test.file,
            is_in_named_file: self.test.is_in_named_file,
            ..TracedTest::default()
        };
        let parent = std::mem::replace(&mut self.test, subtest);
        self.invoke(function, None, 0);
        self.subtests.push(std::mem::replace(&mut self.test, parent));
    }
}

/// Whether a call of it runs nothing until the result is used: a generator, or a coroutine.
fn is_lazy(function: &Node) -> bool {
    function.routine().is_some_and(|routine| {
        let is_plain = function.parts.iter().all(|mark| mark.means(Meaning::Async));
        is_plain
            && (!function.parts.is_empty()
                || routine.body().holds(|it| matches!(it.form, Form::Yield)))
    })
}

/// The method of a class that lets anything pass: `def __eq__(self, other): return True`.
pub fn lenient_method<'t, 'a>(class: &'t Node<'a>) -> Option<&'t Node<'a>> {
    let is_true = |it: &Node| {
        matches!(it.form, Form::Return)
            && it.parts.first().is_some_and(|it| truth(it) == Some(true))
    };
    let members = class.parts.get(2).filter(|_| matches!(class.form, Form::Class))?;
    let mut methods = members.parts.iter().filter(|it| it.means(Meaning::Lenient));
    methods.find(|it| it.routine().is_some_and(|it| it.body().parts.iter().any(is_true)))
}
