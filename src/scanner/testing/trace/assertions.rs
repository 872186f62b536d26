//! Reads an assertion from a chain of calls, in any framework's style.

use super::conditions::Expectation;
use super::contents::size_of;
use super::matchers::{Demand, MatcherWords, WordCue, names_a_check};
use super::mock_calls::expect_calls;
use super::{Liveness, Tracer};
use crate::scanner::testing::model::Relation;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use crate::scanner::testing::table::Meaning;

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
        let first = (0..chain.links.len()).find(|&index| asserts(index));
        let first = first.or_else(|| (is_statement && self.is_on_asserter(chain)).then_some(0))?;
        if first + 1 == chain.links.len() && self.is_helper(chain, first) {
            return None;
        }
        let start = &chain.links[first];
        if chain.links[0].name.means(Meaning::Logger) || first == 0 && self.is_idle_stand_in(start)
        {
            return Some(Expr::leaf(ExprKind::Other));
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
        if !is_statement
            && chain.arguments().count() == 1
            && chain.arguments().all(|it| it.means(Meaning::Runner))
        {
            return None;
        }
        // The receiver is the subject in `total.should.equal(5)`, and not in `Check.assertEqual(a, b)`.
        let receiver =
            start.receiver().filter(|_| !chain.is_on_runner(first)).map(|it| self.evaluate(it));
        let is_of_mock = MatcherWords::of(&start.name.text).demand() == Some(Demand::Called);
        // `send.assert_called_once` is a method that nobody calls.
        if is_of_mock && start.arguments.is_none() {
            return None;
        }
        let is_qualifier = |it: &ExprRef| it.is_name() && start.given().len() > 1 && !is_of_mock;
        let mut subject: Vec<_> = receiver.into_iter().filter(|it| !is_qualifier(it)).collect();
        let is_postfix = !subject.is_empty();
        let (mut links, mut phrase, mut count) =
            (chain.links[first..].to_vec(), MatcherWords::default(), 0);
        let mut index = 0;
        while let Some(&link) = links.get(index) {
            index += 1;
            phrase = phrase.and(MatcherWords::of(&link.name.text));
            let is_last = index == links.len();
            if link.arguments.is_none() && !is_last {
                continue;
            }
            let mut written = without_handle(link.given());
            // `assertThat(total, is(5))` and `expect(total).to eq(5)`.
            // In `assertWithMessage("why").that(isOpen()).isTrue()`, the matcher comes later.
            let has_room = written.len() + usize::from(is_last && !subject.is_empty()) > 1;
            if let Some(matcher) =
                written.last().filter(|it| has_room && phrase.is_filler() && is_matcher(it, phrase))
            {
                links.splice(index..index, Chain::of(matcher).links);
                written = &written[..written.len() - 1];
            }
            // `assert check` does not call it.
            let mut given = if link.name.means(Meaning::Command) {
                self.evaluate_all(written)
            } else {
                self.operands(written)
            };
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
        Some(Expr::of(ExprKind::Other, subject))
    }

    /// `check.NoError(err)`, after `check := require.New(t)`.
    fn is_on_asserter(&mut self, chain: &Chain<'_, 'a>) -> bool {
        let [Link { name, arguments: None }, _] = chain.links[..] else { return false };
        self.variable(&name.text).is_some_and(|value| {
            matches!(value.call(), Some((_, [given])) if given.means(Meaning::Runner))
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

/// Go passes the test itself first: `assert.Equal(t, want, got)`.
fn without_handle<'t, 'a>(given: &'t [ExprRef<'a>]) -> &'t [ExprRef<'a>] {
    let is_runner = |it: &ExprRef| it.callee_or_self().means(Meaning::Runner);
    if given.len() > 1 && is_runner(&given[0]) { &given[1..] } else { given }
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

fn raises<'a>(is_negated: bool, operands: Vec<ExprRef<'a>>) -> Expectation<'a> {
    // `Exception`, or `Exception.class`.
    let is_any_error = operands.iter().any(|it| match it.form {
        ExprKind::Member => it.holds(|it| it.means(Meaning::AnyError)),
        _ => it.means(Meaning::AnyError),
    });
    Expectation::new(
        if is_any_error && operands.len() <= 2 { Relation::Vague } else { Relation::Raises },
        is_negated,
        operands,
    )
}

pub fn checks_of<'a>(
    demand: Option<Demand>,
    phrase: MatcherWords,
    is_negated: bool,
    subject: Vec<ExprRef<'a>>,
    given: Vec<ExprRef<'a>>,
) -> Vec<Expectation<'a>> {
    if demand == Some(Demand::Called) && !subject.is_empty() {
        return vec![expect_calls(phrase, is_negated, subject, given)];
    }
    let (options, placed): (Vec<_>, Vec<_>) =
        given.iter().cloned().partition(|it| it.pair().is_some());
    let is_fluent = !subject.is_empty();
    let mut operands = [subject, placed].concat();
    let arity = match demand {
        Some(Demand::Null | Demand::Present | Demand::Empty | Demand::Truthy | Demand::True) => 1,
        Some(Demand::Raises | Demand::Called | Demand::Snapshot) | None => usize::MAX,
        Some(Demand::Part | Demand::Equal) if is_fluent => usize::MAX,
        Some(_) => 2,
    };
    // A message stands last, or in JUnit 4 first.
    let is_message = |it: &ExprRef| it.holds(Expr::is_text) && it.call().is_none() && !it.is_list();
    if operands.len() > arity && operands[0].is_text() && !operands[arity..].iter().any(is_message)
    {
        operands.remove(0);
    }
    let extras = [operands.split_off(arity.min(operands.len())), options].concat();
    let slack = tolerance(phrase, &extras);
    let check = |relation, operands| vec![Expectation::new(relation, is_negated, operands)];
    let with = |expected| [&operands[..], &[expected]].concat();
    let Some(first) = operands.first() else {
        return check(Relation::Unknown, extras);
    };
    match (demand, &operands[1..]) {
        (Some(Demand::True), _) => Expectation::of_condition(first, is_negated),
        (Some(Demand::Truthy), _)
            if matches!(first.form, ExprKind::Binary | ExprKind::Not) || first.is_constant =>
        {
            Expectation::of_condition(first, is_negated)
        }
        (Some(Demand::Truthy), _) => check(Relation::Vague, operands.clone()),
        (Some(Demand::Null), _) => check(Relation::Equal, with(Expr::leaf(ExprKind::Null))),
        (Some(Demand::Present), _) => {
            vec![Expectation::new(Relation::Equal, !is_negated, with(Expr::leaf(ExprKind::Null)))]
        }
        (Some(Demand::Empty), _) => {
            Expectation::of_equality(first, &Expr::leaf(ExprKind::List), is_negated)
        }
        (Some(Demand::Size), [size]) => {
            Expectation::of_equality(&size_of(first.clone()), size, is_negated)
        }
        (Some(Demand::Equal), [second]) if slack.is_none() => {
            Expectation::of_equality(first, second, is_negated)
        }
        (Some(Demand::Equal), [_, _, ..]) => Expectation::of_equality(
            first,
            &Expr::of(ExprKind::List, operands[1..].to_vec()),
            is_negated,
        ),
        (Some(Demand::Equal | Demand::Near), [_]) => {
            vec![Expectation {
                slack,
                ..Expectation::new(Relation::Near, is_negated, operands.clone())
            }]
        }
        (Some(Demand::Below), [second]) => vec![Expectation::of_order(first, second, is_negated)],
        (Some(Demand::Above), [second]) => vec![Expectation::of_order(second, first, is_negated)],
        (Some(Demand::Part), _) => check(Relation::Part, operands.clone()),
        (Some(Demand::Type), _) | (Some(Demand::NamedType), []) => {
            check(Relation::Type, operands.clone())
        }
        (Some(Demand::Raises), _) => vec![raises(is_negated, [operands.clone(), extras].concat())],
        _ => check(Relation::Unknown, [operands.clone(), extras].concat()),
    }
}

/// The largest number among the extra arguments. `places=2` and `toBeCloseTo(x, 2)` count digits.
pub fn tolerance(phrase: MatcherWords, extras: &[ExprRef]) -> Option<f64> {
    let tolerances = extras.iter().filter_map(|extra| {
        let (key, value) = extra.pair().map_or(("", extra), |(key, value)| (&*key.text, value));
        let number = value.number().or_else(|| value.call()?.1.first()?.number())?;
        let counts_digits = match key {
            "" => phrase.has(WordCue::Digits) && value.is_literal() && number.fract() == 0.0,
            _ => MatcherWords::of(key).has(WordCue::Digits),
        };
        Some(if counts_digits { 10_f64.powf(-number) } else { number })
    });
    tolerances.reduce(f64::max)
}
