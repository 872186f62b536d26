//! Evaluates expressions.

use std::sync::Arc;

use super::folding::{self, entry, item_at};
use super::objects::RECEIVER;
use super::{MAX_NESTING, Tracer};
use crate::scanner::testing::syntax::{Expr, ExprKind, ExprRef, Routine, SWITCH};
use crate::scanner::testing::table::{Meaning, SyntaxTrait};

impl<'a> Tracer<'_, 'a> {
    pub fn evaluate(&mut self, node: &ExprRef<'a>) -> ExprRef<'a> {
        if node.is_constant
            && (node.is_literal() || !node.holds(|it| !it.is_literal() && !it.is_list()))
        {
            return node.clone();
        }
        self.descend(node, |tracer| tracer.value_of(node))
    }

    pub fn descend(
        &mut self,
        node: &ExprRef<'a>,
        work: impl FnOnce(&mut Self) -> ExprRef<'a>,
    ) -> ExprRef<'a> {
        self.fuel = if self.nesting < MAX_NESTING { self.fuel.saturating_sub(1) } else { 0 };
        if self.fuel == 0 {
            return node.thawed();
        }
        self.nesting += 1;
        let value = work(self);
        self.nesting -= 1;
        value
    }

    fn value_of(&mut self, node: &ExprRef<'a>) -> ExprRef<'a> {
        self.test.forks.extend(fork_of(node).filter(|_| !self.is_brief));
        match node.form {
            ExprKind::Name => self.name(node),
            ExprKind::Member => self.member(node),
            ExprKind::Call => self.call(node, false),
            ExprKind::Function(_) => self.closure(node, self.frame),
            ExprKind::Class | ExprKind::Macro => node.clone(),
            ExprKind::Template => folding::interpolate(node, |name| self.look_up(name)),
            ExprKind::List => {
                node.with_parts(folding::last_of_each_key(self.evaluate_all(&node.parts)))
            }
            ExprKind::Pair => {
                node.with_parts(vec![node.parts[0].clone(), self.evaluate(&node.parts[1])])
            }
            ExprKind::Reference => self.evaluate(&node.parts[0]),
            ExprKind::Index => folding::index(self.with_values(node)),
            ExprKind::Binary => folding::arithmetic(self.with_values(node)),
            ExprKind::Block => self.run(node),
            ExprKind::If => self.branch(node),
            ExprKind::Loop | ExprKind::Comprehension => self.repeat(node),
            ExprKind::Try => self.attempt(node),
            ExprKind::With if node.text == SWITCH => self.switch(node),
            ExprKind::With => self.enter(node),
            ExprKind::Assign => {
                let value = self.evaluate(&node.parts[1]);
                self.assign(&node.parts[0], value);
                self.nothing.clone()
            }
            ExprKind::Return
            | ExprKind::Yield
            | ExprKind::Throw
            | ExprKind::Continue
            | ExprKind::Break => {
                self.jump(node);
                self.nothing.clone()
            }
            _ => self.with_values(node),
        }
    }

    fn with_values(&mut self, node: &ExprRef<'a>) -> ExprRef<'a> {
        node.with_parts(node.parts.iter().map(|part| self.evaluate(part)).collect())
    }

    /// With the items of each list that is spread.
    pub fn evaluate_all(&mut self, nodes: &[ExprRef<'a>]) -> Vec<ExprRef<'a>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            let value = self.evaluate(node);
            match value
                .parts
                .first()
                .filter(|it| matches!(value.form, ExprKind::Spread) && it.is_list())
            {
                Some(list) => values.extend(list.parts.iter().take(self.fuel).cloned()),
                None => values.push(value),
            }
        }
        self.fuel = self.fuel.saturating_sub(values.len().saturating_sub(nodes.len()));
        values
    }

    fn name(&mut self, name: &ExprRef<'a>) -> ExprRef<'a> {
        let implicit = name.means(Meaning::Implicit).then(|| self.variable("")).flatten();
        let implicit =
            implicit.or_else(|| name.means(Meaning::This).then(|| self.variable(RECEIVER))?);
        // Within `let client = async { client::connect() }`, that name is not the block itself.
        let value =
            self.look_up(&name.text).filter(|it| it.routine().is_none_or(|it| self.may_enter(it)));
        let value = value.or(implicit).unwrap_or_else(|| name.clone());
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

    pub fn member(&mut self, member: &ExprRef<'a>) -> ExprRef<'a> {
        // `Boolean.TRUE`
        if member.meanings.has_any(&[Meaning::True, Meaning::False])
            && member.parts[0].is_name()
            && member.text.chars().all(char::is_uppercase)
        {
            return Expr::leaf(ExprKind::Bool(member.means(Meaning::True)));
        }
        if self.is_own_object(&member.parts[0]) {
            return self.field(&member.text).unwrap_or_else(|| member.clone());
        }
        let object = self.evaluate(&member.parts[0]);
        // `let check = async { ... }; check.await`
        if member.means(Meaning::Await) && object.routine().is_some() {
            return self.run_callbacks(&object).unwrap_or(object);
        }
        self.member_of(&object, member).unwrap_or_else(|| Expr::with_object(member, object))
    }

    pub fn member_of(&mut self, object: &ExprRef<'a>, member: &ExprRef<'a>) -> Option<ExprRef<'a>> {
        match object.form {
            ExprKind::List if member.means(Meaning::Row) => Some(item_at(object, 0)),
            ExprKind::List => entry(object, &member.text)
                .or_else(|| Some(item_at(object, member.text.parse().ok()?))),
            ExprKind::Class => self.definition(&member.text, None),
            // `helpers.EXPECTED`, of a file `helpers`.
            ExprKind::Name => {
                let (file, _) = self.library.find(self.frames[self.frame].file, 0, &member.text)?;
                (self.library.stem(file) == object.text)
                    .then(|| self.definition(&member.text, None))?
            }
            _ => None,
        }
    }
}

/// The code by which a statement decides what runs.
fn fork_of(node: &Expr) -> Option<u64> {
    match node.form {
        ExprKind::If | ExprKind::With => Some(node.parts[0].digest),
        ExprKind::Loop | ExprKind::Comprehension => node.parts.get(1).map(|items| items.digest),
        ExprKind::Try => Some(node.digest),
        _ => None,
    }
}
