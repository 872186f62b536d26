//! Runs statements and evaluates expressions.

use std::sync::Arc;

use super::calls::lenient_method;
use super::folding::{self, entry, item_at, truth};
use super::{MAX_NESTING, Reach, Tracer};
use crate::scanner::testing::model::Skip;
use crate::scanner::testing::syntax::{Chain, Form, Node, Routine, Term};
use crate::scanner::testing::table::{Meaning, SyntaxTrait};

impl<'a> Tracer<'_, 'a> {
    /// Returns the value of the last statement.
    pub fn run(&mut self, block: &Node<'a>) -> Node<'a> {
        let statements = if matches!(block.form, Form::Block) {
            &block.parts[..]
        } else {
            std::slice::from_ref(block)
        };
        let mut last = Term::leaf(Form::Other);
        for statement in statements {
            if self.frames[self.frame].file == self.test.file
                && self.is_in_own_body()
                && statement.position > 0
            {
                self.anchor = statement.position;
            }
            last = match statement.form {
                Form::Name if statement.meanings.has_any(&[Meaning::Skip, Meaning::Fail]) => {
                    self.evaluate(&Term::of(Form::Call, vec![statement.clone()]))
                }
                Form::Call | Form::Member => self.descend(statement, |it| it.call(statement, true)),
                _ => self.evaluate(statement),
            };
            if matches!(statement.form, Form::Function(_) | Form::Class)
                && !statement.text.is_empty()
            {
                self.bind(&Term::new(Form::Name, statement.text.clone(), Vec::new()).at(0), last);
                last = Term::leaf(Form::Other);
            }
        }
        last
    }

    /// A callback has no position of call, so its statements count as the test's own.
    pub fn is_in_own_body(&self) -> bool {
        self.running.iter().skip(1).all(|&(_, position)| position == 0)
    }

    pub fn evaluate(&mut self, node: &Node<'a>) -> Node<'a> {
        if node.is_constant
            && (node.is_literal() || !node.holds(|it| !it.is_literal() && !it.is_list()))
        {
            return node.clone();
        }
        self.descend(node, |tracer| tracer.value_of(node))
    }

    fn descend(&mut self, node: &Node<'a>, work: impl FnOnce(&mut Self) -> Node<'a>) -> Node<'a> {
        self.fuel = if self.nesting < MAX_NESTING { self.fuel.saturating_sub(1) } else { 0 };
        if self.fuel == 0 {
            return node.thawed();
        }
        self.nesting += 1;
        let value = work(self);
        self.nesting -= 1;
        value
    }

    fn value_of(&mut self, node: &Node<'a>) -> Node<'a> {
        let nothing = || Term::leaf(Form::Other);
        match node.form {
            Form::Name => self.name(node),
            Form::Member => self.member(node),
            Form::Call => self.call(node, false),
            Form::Function(_) => self.closure(node, self.frame),
            Form::Class => node.clone(),
            Form::Template => folding::interpolate(node, |name| self.look_up(name)),
            Form::List => node.with_parts(self.evaluate_all(&node.parts)),
            Form::Pair => {
                node.with_parts(vec![node.parts[0].clone(), self.evaluate(&node.parts[1])])
            }
            Form::Reference => self.evaluate(&node.parts[0]),
            Form::Index => folding::index(self.with_values(node)),
            Form::Binary => folding::arithmetic(self.with_values(node)),
            Form::Block => self.run(node),
            Form::If => self.branch(node),
            Form::Loop | Form::Comprehension => self.repeat(node),
            Form::Try => self.attempt(node),
            Form::With => self.enter(node),
            Form::Assign => {
                let value = self.evaluate(&node.parts[1]);
                self.assign(&node.parts[0], value);
                nothing()
            }
            Form::Return | Form::Yield | Form::Throw | Form::Continue | Form::Break => {
                self.jump(node);
                nothing()
            }
            _ => self.with_values(node),
        }
    }

    fn with_values(&mut self, node: &Node<'a>) -> Node<'a> {
        node.with_parts(node.parts.iter().map(|part| self.evaluate(part)).collect())
    }

    /// With the items of each list that is spread.
    pub fn evaluate_all(&mut self, nodes: &[Node<'a>]) -> Vec<Node<'a>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            let value = self.evaluate(node);
            match value
                .parts
                .first()
                .filter(|it| matches!(value.form, Form::Spread) && it.is_list())
            {
                Some(list) => values.extend(list.parts.iter().take(self.fuel).cloned()),
                None => values.push(value),
            }
        }
        self.fuel = self.fuel.saturating_sub(values.len().saturating_sub(nodes.len()));
        values
    }

    fn name(&mut self, name: &Node<'a>) -> Node<'a> {
        let implicit = self.variable("").filter(|_| name.means(Meaning::Implicit));
        let value = self.look_up(&name.text).or(implicit).unwrap_or_else(|| name.clone());
        // Where a call needs no parentheses, the bare name of a function is one.
        let is_call = |it: &&Arc<Routine<'a>>| {
            it.tokens.table.has(SyntaxTrait::Commands)
                && !value.text.is_empty()
                && self.may_enter(it)
        };
        match value.routine().filter(is_call) {
            Some(_) => self.invoke(&value, Some(&[]), name.position),
            None => value,
        }
    }

    pub fn member(&mut self, member: &Node<'a>) -> Node<'a> {
        if member.parts[0].means(Meaning::This) {
            return self.field(&member.text).unwrap_or_else(|| member.clone());
        }
        let object = self.evaluate(&member.parts[0]);
        self.member_of(&object, member).unwrap_or_else(|| member.with_parts(vec![object]))
    }

    pub fn member_of(&mut self, object: &Node<'a>, member: &Node<'a>) -> Option<Node<'a>> {
        match object.form {
            Form::List if member.means(Meaning::Row) => Some(item_at(object, 0)),
            Form::List => entry(object, &member.text)
                .or_else(|| Some(item_at(object, member.text.parse().ok()?))),
            Form::Class => self.definition(&member.text, None),
            // `helpers.EXPECTED`, of a file `helpers`.
            Form::Name => {
                let (file, _) = self.library.find(self.frames[self.frame].file, 0, &member.text)?;
                (self.library.stem(file) == object.text)
                    .then(|| self.definition(&member.text, None))?
            }
            _ => None,
        }
    }

    fn branch(&mut self, branch: &Node<'a>) -> Node<'a> {
        let condition = self.evaluate(&branch.parts[0]);
        let (outer, guard) = (self.flow.branch, self.flow.guard.clone());
        let first = self.test.assertions.len();
        let (mut values, mut checking_branches) = (Vec::new(), 0);
        for (body, condition) in
            branch.parts[1..].iter().zip([condition.clone(), Term::not(condition.clone())])
        {
            let reach = match truth(&condition) {
                Some(true) => Reach::Always,
                Some(false) => Reach::Never,
                None => Reach::Maybe,
            };
            let (count, before) = (self.test.assertions.len(), self.flow.clone_exits());
            (self.flow.branch, self.flow.guard) = (outer.max(reach), Some((condition, outer)));
            values.push(self.run(body));
            // After `t.Error(...); return`, the test has failed, and has not left early.
            if self.test.assertions.len() > count && reach == Reach::Maybe {
                self.flow.restore_exits(before);
                checking_branches += 1;
            }
        }
        (self.flow.branch, self.flow.guard) = (outer, guard);
        if checking_branches == 2 && self.flow.reach() == Reach::Always {
            self.settle_conditions(first);
        }
        match truth(&condition).and_then(|holds| values.get(usize::from(!holds))) {
            Some(value) => value.clone(),
            None => Term::of(Form::If, [vec![condition], values].concat()),
        }
    }

    fn jump(&mut self, jump: &Node<'a>) {
        let value = jump.parts.first().map(|value| self.evaluate(value));
        let reach = self.flow.within_function();
        // Code after a jump that always happens never runs, and the other way round.
        let after = match reach {
            Reach::Always => Reach::Never,
            Reach::Maybe if self.flow.branch == Reach::Always => Reach::Never,
            Reach::Maybe => Reach::Maybe,
            Reach::Never => return,
        };
        let exit = match jump.form {
            Form::Throw => return self.throw(jump),
            Form::Yield => return self.flow.yields.extend(value),
            Form::Continue => &mut self.flow.after_continue,
            Form::Break => &mut self.flow.after_break,
            _ => &mut self.flow.after_return,
        };
        *exit = after.max(*exit);
        self.flow.exit_guard = self.flow.guard.clone().map(|(condition, _)| condition);
        if matches!(jump.form, Form::Return) {
            self.flow.results.extend(value);
        }
    }

    fn throw(&mut self, throw: &Node<'a>) {
        if throw.holds(|it| it.means(Meaning::Skip)) {
            self.skip(Skip::Always);
        } else if self.flow.guard.is_some()
            || self.flow.exit_guard.is_some()
            || throw.holds(|it| it.means(Meaning::Failure))
        {
            self.fail(throw, false);
        }
    }

    fn attempt(&mut self, attempt: &Node<'a>) -> Node<'a> {
        let swallows = self.swallows_failures(attempt);
        let effects = self.effects.len();
        let value = self.with(|it| &mut it.is_caught, swallows, |it| it.run(&attempt.parts[0]));
        for (types, body) in attempt.parts[1..].iter().filter_map(|it| it.pair()) {
            let (exits, branch, guard) =
                (self.flow.clone_exits(), self.flow.branch, self.flow.guard.take());
            // To return from the handler, and to fail after it, is to expect the error.
            let raised = Term::of(
                Form::Throw,
                [
                    &types.parts[..types.parts.len().min(1)],
                    &self.effects[effects.min(self.effects.len())..],
                ]
                .concat(),
            );
            self.flow.guard = Some((raised.clone(), branch));
            self.flow.branch = branch.max(Reach::Maybe);
            let first = self.test.assertions.len();
            self.run(body);
            (self.flow.branch, self.flow.guard) = (branch, guard);
            self.flow.restore_exits(exits);
            self.flow.exit_guard = Some(raised);
            self.settle_conditions(first);
        }
        value
    }

    /// Whether a handler of a `try` takes in a failed assertion, and tells nobody.
    fn swallows_failures(&self, attempt: &Term) -> bool {
        use Meaning::*;
        let tokens = self.library.module(self.frames[self.frame].file).tokens;
        let takes_any = tokens.table.lists(Failure).next().is_none();
        // `errors.append(error)` tells only if somebody looks at `errors` afterwards.
        let is_read_later = |list: &Term| {
            let mut words = self
                .flow
                .tokens
                .clone()
                .unwrap_or_default()
                .filter(|&at| tokens.word(at) == Some(&list.text));
            !list.is_name() || words.any(|at| tokens.position(at) > list.position)
        };
        let passes_on = |it: &Term| match it.call() {
            Some((callee, _)) if callee.means(Append) => {
                callee.parts.first().is_none_or(|list| is_read_later(list))
            }
            Some((callee, _)) => {
                callee.is_name() && !callee.meanings.has_any(&[Inert, Meaning::Skip])
            }
            None => {
                matches!(it.form, Form::Throw | Form::Assign)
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
        let swallows = |it: &Term| {
            matches!(it.form, Form::Try)
                && it.parts[0].holds(|it| matches!(it.form, Form::Yield))
                && self.swallows_failures(it)
        };
        lenient_method(&manager).is_some()
            || manager.routine().is_some_and(|it| it.body().holds(swallows))
    }

    /// `with raises(Error):`, `with suppress(Error):` or any other block with a header.
    fn enter(&mut self, with: &Node<'a>) -> Node<'a> {
        let (header, body) = (&with.parts[0], &with.parts[1]);
        let (mut expectation, mut swallows) = (None, false);
        for resource in &header.parts {
            let call =
                if matches!(resource.form, Form::Assign) { &resource.parts[1] } else { resource };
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
                expectation = Some(call);
            } else {
                self.run(resource);
            }
        }
        let (effects, assertions) = (self.effects.len(), self.test.assertions.len());
        let value = self.with(|it| &mut it.is_caught, swallows, |it| it.run(body));
        // `raises(AssertionError)` around an assertion checks nothing but that it fails.
        if let Some(call) =
            expectation.filter(|_| !swallows || self.test.assertions.len() == assertions)
        {
            let made = self.effects.get(effects..).unwrap_or_default().to_vec();
            self.expect_of_block(call, made);
        }
        value
    }
}

impl<'a> super::Flow<'a> {
    fn clone_exits(&self) -> ([Reach; 3], Option<Node<'a>>) {
        ([self.after_return, self.after_continue, self.after_break], self.exit_guard.clone())
    }

    fn restore_exits(&mut self, (exits, guard): ([Reach; 3], Option<Node<'a>>)) {
        ([self.after_return, self.after_continue, self.after_break], self.exit_guard) =
            (exits, guard);
    }
}
