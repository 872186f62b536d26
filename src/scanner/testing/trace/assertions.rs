//! Reads an assertion from a chain of calls, in any framework's style.

use super::conditions::Expectation;
use super::demands::{checks_of, raises};
use super::matchers::{Demand, MatcherWords, WordCue, names_a_check};
use super::{Liveness, Tracer};
use crate::scanner::testing::model::Relation;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use crate::scanner::testing::table::{Meaning, Meanings, SyntaxTrait};

/// The text of a subject that waits for its matcher after a `not`.
const NEGATED: &str = "not";

impl<'a> Tracer<'_, 'a> {
    /// Notes the assertions of a chain. Nothing if it has none.
    pub fn assertion(
        &mut self,
        node: &ExprRef<'a>,
        chain: &Chain<'_, 'a>,
        is_statement: bool,
    ) -> Option<ExprRef<'a>> {
        let asserts = |index: usize| {
            let meanings = chain.links[index].name.meanings;
            let is_on_handle = index > 0 && chain.is_on_runner(index);
            meanings.has_any(&[Meaning::Assert, Meaning::Subject])
                || is_statement
                    && index + 1 == chain.links.len()
                    && chain.is_on_runner(index)
                    && names_a_check(&chain.links[index].name.text)
                || meanings.has(Meaning::HandleAssert) && is_statement && is_on_handle
        };
        let stored = self.stored_subject(chain);
        let own_subject =
            self.subject_of_matcher(chain).or_else(|| stored.as_ref()?.parts.first().cloned());
        let first = (0..chain.links.len()).find(|&index| asserts(index));
        let first = own_subject.as_ref().map(|_| 1).or(first);
        let first = first.or_else(|| (is_statement && self.is_on_asserter(chain)).then_some(0))?;
        if first + 1 == chain.links.len() && self.is_helper(chain, first) {
            return None;
        }
        let start = &chain.links[first];
        // AVA's `t.is.skip(a, b)`
        let is_skipped = chain.links[first + 1..].iter().any(|it| it.name.means(Meaning::Skip))
            && start.name.means(Meaning::HandleAssert);
        if is_skipped || chain.means(Meaning::Logger) || first == 0 && self.is_idle_stand_in(start)
        {
            return Some(Expr::leaf(ExprKind::Other));
        }
        // `$this->expectException(Refused::class)` is given no code.
        if start.name.means(Meaning::ExpectsError) && is_statement && start.given().len() == 1 {
            self.must_raise_since.get_or_insert(self.effects.len());
        }
        // `expect.any(Number)` is a value.
        if start.arguments.is_none()
            && start.name.means(Meaning::Subject)
            && !is_statement
            && chain.links.len() == first + 2
        {
            return None;
        }
        // `assert := assert.New(t)`
        if !is_statement && chain.arguments().count() == 1 && chain.arguments().all(is_runner) {
            return None;
        }
        // The receiver is the subject in `total.should.equal(5)`, and not in `Check.assertEqual(a, b)`.
        let receiver = start
            .receiver()
            .filter(|_| !chain.is_on_runner(first) && own_subject.is_none())
            .map(|it| self.evaluate(it));
        let is_of_mock = MatcherWords::of(&start.name.text).demand() == Some(Demand::Called);
        // `send.assert_called_once` is a method that nobody calls.
        if is_of_mock && start.arguments.is_none() {
            return None;
        }
        let is_qualifier = |it: &ExprRef| it.is_name() && start.given().len() > 1 && !is_of_mock;
        let mut subject: Vec<_> = receiver.into_iter().filter(|it| !is_qualifier(it)).collect();
        let is_postfix = !subject.is_empty();
        subject.extend(own_subject);
        let (mut links, mut phrase, mut count) =
            (chain.links[first..].to_vec(), MatcherWords::default(), 0);
        phrase.is_negated = stored.is_some_and(|it| it.text == NEGATED);
        let (mut index, earlier) = (0, self.test.assertions.len());
        while let Some(&link) = links.get(index) {
            index += 1;
            phrase = phrase.and(MatcherWords::of(&link.name.text));
            let is_last = index == links.len();
            // `.as("why")` demands nothing.
            if link.name.means(Meaning::Inert)
                && link.arguments.is_some()
                && !subject.is_empty()
                && phrase.demand().is_none()
            {
                phrase = MatcherWords::default();
                continue;
            }
            // `.toBeTruthy` is a method that nobody calls, and Chai's `.ok` a property.
            let is_uncalled = || {
                MatcherWords::of(&link.name.text).has(WordCue::Lead)
                    && !self.table().has(SyntaxTrait::Commands)
            };
            if link.arguments.is_none() && (!is_last || is_uncalled()) {
                continue;
            }
            if phrase.is_custom && self.run_own_matcher(node, link, &subject, phrase.is_negated) {
                phrase = MatcherWords::default();
                continue;
            }
            let mut written = without_handle(link.given());
            // `assertThat(total, is(5))` and `expect(total).to eq(5)`.
            // In `assertWithMessage("why").that(isOpen()).isTrue()`, the matcher comes later.
            let has_room = written.len() + usize::from(is_last && !subject.is_empty()) > 1;
            if let Some(matcher) =
                written.last().filter(|it| has_room && phrase.is_filler() && is_matcher(it, phrase))
            {
                // `Catch::Matchers::EndsWith("z")`
                let is_path = |it: &Link| it.name.means(Meaning::Handle) && it.arguments.is_none();
                links
                    .splice(index..index, Chain::of(matcher).links.into_iter().skip_while(is_path));
                written = &written[..written.len() - 1];
            }
            let written = without_message(written, phrase);
            // `assert check` does not call it.
            let mut given = if link.name.means(Meaning::Command) {
                self.evaluate_all(written)
            } else {
                let fork = self.may_leave_out(link.name, None, written).then_some(link.name);
                self.perhaps(fork, |it| it.operands(written))
            };
            if link.name.means(Meaning::Perhaps) && written.iter().any(|it| it.routine().is_some())
            {
                continue;
            }
            if link.name.means(Meaning::AnyError) && phrase.demand() == Some(Demand::Raises) {
                given.push(
                    Expr::new(ExprKind::Name, "", Vec::new()).meaning(link.name.meanings).at(0),
                );
            }
            // `Is.EqualTo(5).Within(3)`
            if let Some(next) = links.get(index).filter(|_| phrase.demand() == Some(Demand::Equal))
                && let (true, [tolerance]) =
                    (MatcherWords::of(&next.name.text).has(WordCue::Tolerance), next.given())
            {
                given.push(Expr::of(
                    ExprKind::Pair,
                    vec![next.name.clone(), self.evaluate(tolerance)],
                ));
                index += 1;
            }
            let leads_on = index < links.len();
            // `.overridingErrorMessage("why")` is about no error of the subject.
            if leads_on
                && phrase.is_custom
                && phrase.demand() == Some(Demand::Present)
                && given.first().is_some_and(|it| it.is_text())
            {
                phrase = MatcherWords::default();
                continue;
            }
            if is_postfix && link.name.means(Meaning::Subject) {
                // Each `.expect(200)` after a request is a check of its own.
                self.note(
                    node,
                    Expectation::new(Relation::Unknown, false, [subject.clone(), given].concat()),
                    count,
                );
            } else if leads_on
                && (subject.is_empty() || phrase.is_filler() && given.is_empty())
                && phrase.demand().is_none()
            {
                // `expect(total, "why")`
                let has_message = link.name.means(Meaning::Subject)
                    && matches!(&given[..], [first, last] if last.is_text() && !first.is_text());
                subject.extend(given.into_iter().take(if has_message { 1 } else { usize::MAX }));
                phrase = if phrase.is_filler() { phrase } else { MatcherWords::default() };
                continue;
            } else if leads_on && phrase.demand().is_none() && !phrase.is_copula() {
                // `.extracting("name")` leads to another subject, and `.as("why")` to the same.
                subject = if link.name.means(Meaning::Subject) || phrase.is_filler() {
                    given
                } else {
                    subject
                };
                phrase = MatcherWords::default();
                continue;
            } else if subject.is_empty()
                && written.len() == 1
                && link.given().len() == 1
                && link.name.means(Meaning::Subject)
                && phrase.is_filler()
            {
                subject = given;
            // `require.Eventually(t, isReady, ...)` needs no matcher.
            } else if (leads_on
                || !link.name.means(Meaning::Subject)
                || written.len() < link.given().len())
                && (count == 0 || !is_postfix || phrase.demand().is_some())
            {
                count += self.demand(
                    node,
                    phrase,
                    subject.clone(),
                    given,
                    link.arguments.is_some(),
                    count,
                );
            }
            count += 1;
            phrase = MatcherWords::default();
        }
        if self.test.assertions.len() > earlier || !start.name.means(Meaning::Subject) {
            return Some(Expr::of(ExprKind::Other, subject));
        }
        // `const check = expect(total).not` waits for its matcher.
        self.test.idle_subjects += usize::from(is_statement);
        let is_negated = chain.links.iter().any(|it| MatcherWords::of(&it.name.text).is_negated);
        let waiting = Expr::new(ExprKind::Other, if is_negated { NEGATED } else { "" }, subject);
        Some(waiting.meaning(Meanings::of(Meaning::Subject)).at(0))
    }

    /// The value of `check` in `check.toBe(5)`, after `check = expect(total)`.
    fn stored_subject(&self, chain: &Chain<'_, 'a>) -> Option<ExprRef<'a>> {
        let [Link { name, arguments: None }, _, ..] = chain.links[..] else { return None };
        self.variable(&name.text)
            .filter(|it| matches!(it.form, ExprKind::Other) && it.means(Meaning::Subject))
    }

    /// `check.NoError(err)`, after `check := require.New(t)`.
    fn is_on_asserter(&mut self, chain: &Chain<'_, 'a>) -> bool {
        let [Link { name, arguments: None }, _] = chain.links[..] else { return false };
        self.variable(&name.text).is_some_and(|value| {
            matches!(value.call(), Some((_, [given])) if is_runner(given))
                && Chain::of(&value).means(Meaning::Assert)
        })
    }

    /// `const expect = () => ({ toBe() {} })`
    fn is_idle_stand_in(&mut self, link: &Link<'_, 'a>) -> bool {
        let own = self.library.module(self.test.file).definitions.get(&*link.name.text);
        link.name.means(Meaning::Subject)
            && own.is_some_and(|it| {
                it.iter().all(|(_, node)| node.routine().is_some_and(|it| it.is_idle()))
            })
    }

    fn operands(&mut self, written: &[ExprRef<'a>]) -> Vec<ExprRef<'a>> {
        let values = self.evaluate_all(written);
        values.into_iter().map(|value| self.run_callbacks(&value).unwrap_or(value)).collect()
    }

    /// `with raises(Error, match="x"):` around the calls in `made`.
    pub fn expect_of_block(&mut self, call: &ExprRef<'a>, made: Vec<ExprRef<'a>>) {
        let (callee, written) = call.call().expect("an expectation is a call");
        let (given, made) = (self.operands(written), made.last().cloned());
        self.demand(
            call,
            MatcherWords::of(&callee.text),
            made.into_iter().collect(),
            given,
            true,
            0,
        );
    }

    /// For a mark by which the whole test must raise.
    pub fn expect_error(&mut self, error: &ExprRef<'a>, last_call: Option<ExprRef<'a>>) {
        self.note(
            error,
            raises(false, last_call.into_iter().chain(error.parts.iter().cloned()).collect()),
            0,
        );
    }

    /// Notes what one matcher demands. Returns how many checks that makes, beyond the first.
    fn demand(
        &mut self,
        node: &ExprRef<'a>,
        phrase: MatcherWords,
        subject: Vec<ExprRef<'a>>,
        given: Vec<ExprRef<'a>>,
        is_called: bool,
        count: usize,
    ) -> usize {
        let is_negated = phrase.is_negated;
        let is_plain = phrase.is_filler() && (subject.is_empty() || given.is_empty());
        let demand = match phrase.demand() {
            // PHP's `assertsame([1, 2], $rows)` is no `assert` with a message.
            None if is_plain
                && given.len() > 1
                && given[0].is_constant
                && !given.iter().any(|it| it.holds(Expr::is_text) && !it.is_list()) =>
            {
                None
            }
            // `REQUIRE_THAT(text, StartsWith("a") && EndsWith("z"))`
            None if is_plain
                && phrase.has(WordCue::Lead)
                && given.len() > 1
                && !given.iter().any(|it| it.is_text()) =>
            {
                None
            }
            // `t.not(level, 50)` has no message either.
            None if is_plain
                && is_negated
                && matches!(&given[..], [_, last] if last.is_constant && !last.is_text()) =>
            {
                Some(Demand::Equal)
            }
            None if is_plain && !(phrase.is_copula() && given.len() > 1) => Some(Demand::True),
            None if phrase.is_copula() => Some(Demand::Equal),
            // `ErrorIs(err, ErrClosed)`
            Some(Demand::Present) if phrase.has(WordCue::Copula) && given.len() > 1 => {
                Some(Demand::Equal)
            }
            demand => demand,
        };
        // `expect(total).toBe;` checks nothing.
        if !is_called
            && matches!(demand, Some(Demand::Equal | Demand::True))
            && phrase.demand() != Some(Demand::True)
        {
            return 0;
        }
        let checks = checks_of(demand, phrase, is_negated, subject, given);
        let more = checks.len().saturating_sub(1);
        for (ordinal, check) in checks.into_iter().enumerate() {
            self.note(node, check, count + ordinal);
        }
        more
    }

    /// `t.Error(...)` or `raise`: the condition that leads to it must not hold.
    pub fn fail(&mut self, node: &ExprRef<'a>, is_call: bool) {
        let saved = self.flow.clone();
        let mut checks = Vec::new();
        if let Some((condition, around)) = self.flow.guard.clone() {
            let is_dead = self.flow.branch == Liveness::Never && !condition.is_constant;
            self.flow.branch = if is_dead { Liveness::Never } else { around };
            checks = Expectation::of_condition(&condition, true);
        } else if let Some(condition) = self.flow.exit_guard.clone() {
            (self.flow.after_return, self.flow.after_continue) =
                (Liveness::Always, Liveness::Always);
            checks = Expectation::of_condition(&condition, false);
        } else if let (true, Some(last)) = (is_call || self.is_caught, self.effects.last()) {
            // `try { parse(""); fail() } catch ...`
            checks.push(Expectation::new(Relation::Unknown, false, vec![last.clone()]));
        } else if is_call {
            checks.push(Expectation::new(Relation::Unknown, false, Vec::new()));
        }
        let was_caught = self.is_caught;
        self.is_caught &= self.flow.guard.is_some();
        for (ordinal, check) in checks.into_iter().enumerate() {
            self.note(node, check, ordinal);
        }
        (self.flow, self.is_caught) = (saved, was_caught);
    }
}

/// `t`, or `new(testing.T)`.
fn is_runner(value: &ExprRef) -> bool {
    value.means(Meaning::Runner)
        || matches!(value.call(), Some((_, [kind])) if kind.means(Meaning::Runner) && !kind.is_name())
}

/// Go passes the test itself first: `assert.Equal(t, want, got)`.
fn without_handle<'t, 'a>(given: &'t [ExprRef<'a>]) -> &'t [ExprRef<'a>] {
    let is_handle = |it: &ExprRef| is_runner(it) || it.callee_or_self().means(Meaning::Runner);
    if given.len() > 1 && is_handle(&given[0]) { &given[1..] } else { given }
}

/// The text of `assertThrows(Error.class, () -> parse(""), "why")` is its message. JUnit 4 has it first.
fn without_message<'t, 'a>(given: &'t [ExprRef<'a>], phrase: MatcherWords) -> &'t [ExprRef<'a>] {
    match given {
        [_, function, message] if function.routine().is_some() && message.is_text() => &given[..2],
        [message, _, function]
            if function.routine().is_some()
                && message.holds(Expr::is_text)
                && phrase.demand() == Some(Demand::Raises) =>
        {
            &given[1..]
        }
        _ => given,
    }
}

fn is_matcher(argument: &ExprRef, lead: MatcherWords) -> bool {
    let chain = Chain::of(argument);
    let demands = |link: &Link| {
        let phrase = MatcherWords::of(&link.name.text);
        phrase.demand().is_some() || phrase.is_copula()
    };
    chain.root.is_none()
        && !chain.links.is_empty()
        && lead.has(WordCue::Lead)
        && !lead.is_copula()
        && (chain.links.iter().any(demands) || argument.call().is_some())
}
