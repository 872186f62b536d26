//! What a test replaces: by a mock, or by a subclass of its own.

use super::{MOST_SEARCHED_TOKENS, Tracer};
use crate::scanner::testing::key_of;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use crate::scanner::testing::table::Meaning;

impl<'a> Tracer<'_, 'a> {
    /// The target of `patch("cart.total")`, `spyOn(cart, "total")` or `when(cart.total())`.
    pub fn note_mock(&mut self, chain: &Chain<'_, 'a>) {
        let Some(index) = chain.links.iter().position(|it| it.arguments.is_some()) else { return };
        let is_of_logger = chain.arguments().next().is_some_and(|it| it.means(Meaning::Logger));
        if is_of_logger || self.keeps_original(chain) {
            return;
        }
        self.test.mockings += 1;
        let (link, given) = (&chain.links[index], chain.links[index].given());
        let named = given.iter().take(2).find(|it| it.is_text());
        let first = given
            .first()
            .map(|it| it.routine().and_then(|it| it.body().parts.first()).unwrap_or(it));
        let called = first.and_then(|it| it.call()).map(|(callee, _)| callee);
        // In `total.mockReturnValue("five")`, the argument is the result.
        let receiver = link.receiver().filter(|_| link.name.means(Meaning::MockResult));
        // `doReturn(7).when(stock).left()`
        if let [_, Link { arguments: Some([object]), .. }, method] = &chain.links[index..]
            && link.name.means(Meaning::Mock)
            && !method.name.means(Meaning::Mock)
        {
            let method = method.name.with_parts(vec![self.evaluate(object)]);
            return self.mock_from_now([method.digest]);
        }
        // `when(channel.size())` says nothing of `filter.size()`.
        if let (None, Some(method)) = (receiver.or(named), called.filter(|it| !it.is_name())) {
            let method = self.evaluate(method);
            self.mock_from_now([method.digest]);
        } else if let [object, name, ..] = given
            && object.call().is_some()
            && name.is_text()
        {
            // `patch.object(backend(), "lookup")` says nothing of the function `lookup`.
            let method =
                Expr::new(ExprKind::Member, name.text.clone(), vec![self.evaluate(object)]);
            self.mock_from_now([method.at(0).digest]);
        } else if let Some(factory) =
            given.get(1).and_then(|it| it.routine()).filter(|it| it.meanings().has(Meaning::Spread))
        {
            // `mock("./page", () => ({ ...original, ratio: fake }))` replaces only what it names.
            let keys = factory.body_tokens.clone().filter(|&at| factory.tokens.text(at + 1) == ":");
            self.mock_from_now(keys.map(|at| key_of(factory.tokens.text(at))));
        } else if let Some(target) = receiver.or(named).or(called) {
            let count = if target.text.contains('/') { 2 } else { 1 };
            // `patch("subprocess.run")` says nothing of `Session().run()`.
            let mut path = target.text.rsplit('.').skip(1);
            let is_of_module =
                count == 1 && path.next().is_some_and(|it| it.starts_with(char::is_lowercase));
            let key = if is_of_module { key_of_function } else { key_of };
            self.mock_from_now(target.text.rsplit(['.', '/']).take(count).map(key));
        }
    }

    fn mock_from_now(&mut self, targets: impl IntoIterator<Item = u64>) {
        let now = self.effects.len() as u32;
        self.mocked.extend(targets.into_iter().map(|target| (target, now)));
    }

    /// `patch("cart.total", wraps=total)`, or `every { ... } answers { callOriginal() }`.
    fn keeps_original(&self, chain: &Chain<'_, 'a>) -> bool {
        let tokens = self.library.module(self.frames[self.frame].file).tokens;
        let calls_it =
            |at: usize| tokens.meanings(at).has(Meaning::Original) && tokens.text(at + 1) == "(";
        chain.arguments().any(|it| it.holds(asks_for_original))
            || self.flow.spells(&[Meaning::Original])
                && self.flow.tokens().unwrap_or_default().take(MOST_SEARCHED_TOKENS).any(calls_it)
    }

    /// `new Cart() { int total() { ... } }`
    pub fn note_anonymous_subclass(&mut self, base: &Expr, arguments: &[ExprRef<'a>]) {
        let is_class = base.text.starts_with(char::is_uppercase);
        if let Some(block) = arguments.last().and_then(|it| it.routine()).filter(|_| is_class) {
            self.note_overrides(base, block.body());
        }
    }

    /// `header` names the bases of a class.
    pub fn note_overrides(&mut self, header: &Expr, members: &Expr) {
        let methods = members.parts.iter().filter(|it| it.routine().is_some() && !passes_on(it));
        for method in methods {
            header.walk(&mut |base| {
                self.fuel = self.fuel.saturating_sub(1);
                self.test.overrides.push([base.text_key, method.text_key]);
                self.fuel > 0
            });
        }
    }
}

/// `patch("cart.total")`, or `patch.object(cart, "total")`.
pub fn replaces_code(callee: &Expr, arguments: &[ExprRef]) -> bool {
    let names_member =
        matches!(arguments, [object, name, ..] if !object.is_text() && name.is_text());
    // `mock.method(cart, "total")` only watches it.
    let only_watches = callee.means(Meaning::Callable) && arguments.len() == 2;
    callee.means(Meaning::Mock)
        || names_member
            && !only_watches
            && callee.parts.first().is_some_and(|it| it.means(Meaning::Mock))
}

/// The key of a mocked function that is no method.
pub fn key_of_function(name: &str) -> u64 {
    !key_of(name)
}

fn asks_for_original(option: &Expr) -> bool {
    option.pair().map_or(option, |(key, _)| key).means(Meaning::Original)
}

/// Whether a method gives what the one that it overrides does: `return super.total()`.
fn passes_on(method: &Expr) -> bool {
    let Some(body) = method.routine().map(|it| it.body()) else { return false };
    let is_return = |it: &Expr| matches!(it.form, ExprKind::Return);
    let value =
        body.parts.last().map(|it| it.parts.first().filter(|_| is_return(it)).unwrap_or(it));
    body.count(is_return) <= 1
        && value.and_then(|it| it.call()).is_some_and(|(callee, given)| {
            callee.text == method.text
                && given.iter().all(|it| it.is_name() || matches!(it.form, ExprKind::Spread))
        })
}

/// Whether the callee of `call` is a mock, or a method of one: `mock(Cart.class).total()`.
pub fn is_faked(call: &ExprRef) -> bool {
    let chain = Chain::of(call);
    let makers = &chain.links[..chain.links.len().saturating_sub(1)];
    let Some(made) = makers.iter().rposition(|it| it.arguments.is_some()) else { return false };
    let given = makers[made].given();
    // `vi.fn(total)` calls the real one.
    let runs_real = makers[made].name.means(Meaning::Callable)
        && given.last().is_some_and(|it| matches!(it.form, ExprKind::Name | ExprKind::Member));
    makers[made.saturating_sub(1)..=made].iter().any(|it| it.name.means(Meaning::MockMaker))
        && !runs_real
        // `stub(cart, "total").returns(5)` gives the mock, and nothing that the mock gives.
        && !chain.links.last().is_some_and(|it| it.name.means(Meaning::Mock))
        && !given.iter().any(|it| asks_for_original(it))
        && !chain.means(Meaning::Original)
}
