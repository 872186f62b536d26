//! Runs statements, branches and jumps.

use super::folding::truth;
use super::{Liveness, Tracer};
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, GENERATOR, Routine};
use crate::scanner::testing::table::{Meaning, SyntaxTrait};

impl<'a> Tracer<'_, 'a> {
    /// Returns the value of the last statement.
    pub fn run(&mut self, block: &ExprRef<'a>) -> ExprRef<'a> {
        let statements = if matches!(block.form, ExprKind::Block) {
            &block.parts[..]
        } else {
            std::slice::from_ref(block)
        };
        let mut last = self.nothing.clone();
        for statement in statements {
            if self.fuel == 0 {
                break;
            }
            if self.frames[self.frame].file == self.test.file
                && self.is_in_own_body()
                && statement.position > 0
            {
                (self.anchor, self.statement) = (statement.position, Some(statement.clone()));
            }
            last = match statement.form {
                ExprKind::Name
                    if statement.meanings.has_any(&[Meaning::Skip, Meaning::Fail])
                        && self.table().has(SyntaxTrait::Commands) =>
                {
                    self.evaluate(&Expr::of(ExprKind::Call, vec![statement.clone()]))
                }
                // `(check(row) for row in rows)` runs only if something takes its items.
                ExprKind::Comprehension
                    if statement.text == GENERATOR && matches!(block.form, ExprKind::Block) =>
                {
                    self.unreached(|it| it.evaluate(statement))
                }
                ExprKind::Call | ExprKind::Assign if self.leaves_map_unread(statement, block) => {
                    self.unreached(|it| it.evaluate(statement))
                }
                // Kotlin's `cart costs 5`
                ExprKind::Other
                    if let [receiver, name, argument] = &statement.parts[..]
                        && name.is_name()
                        && self.table().has(SyntaxTrait::LambdaBraces)
                        && self
                            .library
                            .find(self.frames[self.frame].file, 0, &name.text)
                            .is_some() =>
                {
                    let method =
                        Expr::new(ExprKind::Member, name.text.clone(), vec![receiver.clone()]);
                    let call =
                        Expr::of(ExprKind::Call, vec![method.at(name.position), argument.clone()]);
                    self.run(&call)
                }
                ExprKind::Call | ExprKind::Member => {
                    let is_left = self.is_left_running(statement);
                    let call = |it: &mut Self| it.descend(statement, |it| it.call(statement, true));
                    self.with(|it| &mut it.is_unawaited, is_left, call)
                }
                // `ready && expect(total).toBe(5)`
                ExprKind::Binary
                    if statement.meanings.has_any(&[
                        Meaning::And,
                        Meaning::Or,
                        Meaning::Fallback,
                    ]) && let chain = Chain::of(&statement.parts[1])
                        && (chain.means(Meaning::Subject) || chain.means(Meaning::Assert)) =>
                {
                    let mut parts = statement.parts.clone();
                    if !statement.means(Meaning::And) {
                        parts[0] = Expr::not(parts[0].clone());
                    }
                    self.evaluate(&Expr::of(ExprKind::If, parts))
                }
                _ => self.evaluate(statement),
            };
            if matches!(statement.form, ExprKind::Function(_) | ExprKind::Class)
                && !statement.text.is_empty()
            {
                self.bind(
                    &Expr::new(ExprKind::Name, statement.text.clone(), Vec::new()).at(0),
                    last.clone(),
                );
                self.run_if_handed_over(&last);
                last = Expr::leaf(ExprKind::Other);
            }
        }
        last
    }

    /// `expect(load()).resolves.toBe(5);` in the test's own body, without `await` or `return`.
    fn is_left_running(&self, statement: &ExprRef<'a>) -> bool {
        self.ends_with_body
            && self.running.len() == 1
            && !statement.means(Meaning::Await)
            && (Chain::of(statement).means(Meaning::Deferred) || leaves_turns_running(statement))
    }

    /// `rows.iter().map(|row| assert!(...));`, with nobody to take its items.
    fn leaves_map_unread(&self, statement: &ExprRef<'a>, block: &Expr<'a>) -> bool {
        let (target, value) = match (&statement.form, &statement.parts[..]) {
            (ExprKind::Assign, [target, value]) => (Some(target), value),
            _ => (None, statement),
        };
        let Some((callee, given)) = value.call().filter(|(it, _)| it.means(Meaning::Map)) else {
            return false;
        };
        let chain = Chain::of(value);
        self.table().has(SyntaxTrait::LazyMaps)
            && matches!(block.form, ExprKind::Block)
            && (callee.is_name() || chain.means(Meaning::SameItems) || chain.means(Meaning::ListOf))
            && given.iter().any(|it| it.routine().is_some())
            && match target {
                Some(target) => target.means(Meaning::Wildcard) || !self.is_read_later(target),
                // The last expression of a function may be its result.
                None => {
                    self.is_in_own_body()
                        || !std::ptr::eq(statement, &block.parts[block.parts.len() - 1])
                }
            }
    }

    /// Other code calls a function under `@app.route("/")`, and the methods of a local class.
    fn run_if_handed_over(&mut self, definition: &ExprRef<'a>) {
        let functions = match (&definition.form, definition.parts.get(2)) {
            (ExprKind::Class, Some(members)) => members.parts.clone(),
            _ if self.is_repeating || definition.parts.iter().any(|mark| mark.call().is_some()) => {
                vec![definition.clone()]
            }
            _ => Vec::new(),
        };
        for function in functions.iter().filter(|it| it.reports_failure()) {
            self.run_callbacks(&self.closure(function, self.frame));
        }
    }

    /// A callback has no position of call, so its statements count as the test's own.
    pub fn is_in_own_body(&self) -> bool {
        self.running.iter().skip(1).all(|&(_, position)| position == 0)
    }

    pub fn branch(&mut self, branch: &ExprRef<'a>) -> ExprRef<'a> {
        let condition = self.evaluate(&branch.parts[0]);
        let (outer, guard) = (self.flow.branch, self.flow.guard.clone());
        let first = self.test.assertions.len();
        let (mut values, mut checking_branches) = (Vec::new(), 0);
        // `if queue.Len() != 0 { t.Fatal() }` may stand twice, and checks anew each time.
        let checks = |arm: &ExprRef| {
            arm.holds(|it| {
                it.meanings.has_any(&[Meaning::Fail, Meaning::Assert, Meaning::Subject])
                    || matches!(it.form, ExprKind::Throw)
            })
        };
        let fails = |arm: &ExprRef| arm.holds(|it| it.means(Meaning::Fail));
        let asserted =
            (self.asserted_truth(&condition).or_else(|| passing_truth(&branch.parts[0])))
                .filter(|_| !branch.parts[1..].iter().any(fails))
                .filter(|&holds| !branch.parts.get(1 + usize::from(holds)).is_some_and(checks));
        let arms =
            [(condition.clone(), asserted), (Expr::not(condition.clone()), asserted.map(|it| !it))];
        for (body, (condition, asserted)) in branch.parts[1..].iter().zip(arms) {
            let reach = match truth(&condition).or(asserted) {
                Some(true) => Liveness::Always,
                Some(false) => Liveness::Never,
                None => Liveness::Maybe,
            };
            let (count, before) = (self.test.assertions.len(), self.flow.clone_exits());
            (self.flow.branch, self.flow.guard) = (outer.max(reach), Some((condition, outer)));
            values.push(self.run(body));
            // After `t.Error(...); return`, the test has failed, and has not left early.
            let has_failed = self.test.assertions.len() > count || hands_on(body, &branch.parts[0]);
            if has_failed && reach == Liveness::Maybe {
                self.flow.restore_exits(before);
                checking_branches += 1;
            }
        }
        (self.flow.branch, self.flow.guard) = (outer, guard);
        if checking_branches == 2 && self.flow.reach() == Liveness::Always {
            self.settle_conditions(first);
        }
        match truth(&condition).and_then(|holds| values.get(usize::from(!holds))) {
            Some(value) => value.clone(),
            None => Expr::of(ExprKind::If, [vec![condition], values].concat()),
        }
    }

    /// The arms are not told apart, so none is taken to hold back its assertions or the next arm.
    pub fn switch(&mut self, switch: &ExprRef<'a>) -> ExprRef<'a> {
        let (first, outer) = (self.test.assertions.len(), self.flow.branch);
        let (exits, is_certain) = (self.flow.clone_exits(), self.flow.reach() == Liveness::Always);
        self.flow.branch = outer.max(Liveness::Maybe);
        let value = self.enter(switch);
        self.flow.branch = outer;
        self.flow.restore_exits(exits);
        if is_certain {
            self.settle_conditions(first);
        }
        value
    }

    pub fn jump(&mut self, jump: &ExprRef<'a>) {
        let evaluate = |it: &mut Self| jump.parts.first().map(|value| it.evaluate(value));
        let value = self.with(|it| &mut it.is_returning, true, evaluate);
        let reach = self.flow.within_function();
        // Code after a jump that always happens never runs, and the other way round.
        let after = match reach {
            Liveness::Always => Liveness::Never,
            Liveness::Maybe if self.flow.branch == Liveness::Always => Liveness::Never,
            Liveness::Maybe => Liveness::Maybe,
            Liveness::Never => return,
        };
        let exit = match jump.form {
            ExprKind::Throw => return self.throw(jump),
            ExprKind::Yield => {
                self.flow.yields.extend(value);
                return self.run_waiting_block();
            }
            ExprKind::Continue => &mut self.flow.after_continue,
            ExprKind::Break => &mut self.flow.after_break,
            _ => &mut self.flow.after_return,
        };
        *exit = after.max(*exit);
        self.flow.exit_guard = self.flow.guard.clone().map(|(condition, _)| condition);
        if let (ExprKind::Return, Some(value)) = (&jump.form, value) {
            self.flow.results.push(value);
            self.flow.result_guards.push(self.flow.exit_guard.clone());
        }
    }
}

/// `if (error) return done(error)`
fn hands_on(arm: &Expr, condition: &Expr) -> bool {
    let is_given_it = |(callee, given): (&ExprRef, &[ExprRef])| {
        callee.is_name()
            && !callee.means(Meaning::Inert)
            && matches!(given, [only] if only.digest == condition.digest)
    };
    condition.is_name() && arm.holds(|it| it.call().is_some_and(is_given_it))
}

/// Where `if assert.NoError(t, err) { ... }` passes over its arm, the test has failed already.
fn passing_truth(condition: &ExprRef) -> Option<bool> {
    match (&condition.form, &condition.parts[..]) {
        (ExprKind::Not, [inner]) => passing_truth(inner).map(|holds| !holds),
        (ExprKind::Call, _) => Chain::of(condition).means(Meaning::Assert).then_some(true),
        _ => None,
    }
}

/// `rows.forEach(async (row) => { await ... })` waits for no turn.
fn leaves_turns_running(statement: &Expr) -> bool {
    let awaits = |it: &Routine| {
        it.body_tokens.clone().any(|at| {
            it.tokens.meanings(at).has(Meaning::Await)
                && it.tokens.meanings(at).has(Meaning::Modifier)
        })
    };
    statement.call().is_some_and(|(callee, given)| {
        callee.means(Meaning::Each)
            && given.iter().any(|it| it.routine().is_some_and(|it| awaits(it)))
    })
}
