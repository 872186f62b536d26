//! The matchers that a project adds to its runner.

use super::Tracer;
use super::conditions::Expectation;
use super::matchers::{MatcherWords, WordCue};
use super::objects::RECEIVER;
use crate::scanner::testing::syntax::{Chain, Expr, ExprKind, ExprRef, Link};
use crate::scanner::testing::table::Meaning;

/// The field of `$this` that has the subject of a matcher which takes none as an argument.
const SUBJECT: &str = "value";

impl<'a> Tracer<'_, 'a> {
    /// Notes what the matcher of `link` demands. Returns whether it is one that could be followed.
    pub fn run_own_matcher(
        &mut self,
        node: &ExprRef<'a>,
        link: Link<'_, 'a>,
        subject: &[ExprRef<'a>],
        is_negated: bool,
    ) -> bool {
        let found = self.seen_from(self.frames[self.frame].file, &link.name.text);
        let is_matcher =
            found.is_some_and(|(_, nodes)| nodes.iter().any(|it| it.means(Meaning::AddsMatchers)));
        let ([subject], true) = (subject, is_matcher) else { return false };
        let Some(mut matcher) = self.definition(&link.name.text, None) else { return false };
        let Some(routine) = matcher.routine().filter(|it| self.may_enter(it)) else { return false };
        let gives_verdict = routine.meanings().has(Meaning::Lenient);
        if is_negated && !gives_verdict {
            return false;
        }
        let mut given = self.evaluate_all(link.given());
        if gives_verdict {
            given.insert(0, subject.clone());
        } else {
            let field = Expr::of(ExprKind::Pair, vec![Expr::string(SUBJECT), subject.clone()]);
            matcher = self.with_variable(&matcher, RECEIVER, Expr::of(ExprKind::List, vec![field]));
        }
        let count = self.test.assertions.len();
        let result = self.invoke(&matcher, Some(&given), link.name.position);
        // A matcher that passes unless it throws has its checks in its body.
        if self.test.assertions.len() == count {
            self.has_fresh_constant = true;
            let checks = verdict(&result).map(|it| Expectation::of_condition(&it, is_negated));
            for (ordinal, check) in checks.into_iter().flatten().enumerate() {
                self.note(node, check, ordinal);
            }
        }
        self.test.assertions.len() > count
    }

    /// The subject of `$this->toBeString()`, within a matcher.
    pub fn subject_of_matcher(&self, chain: &Chain<'_, 'a>) -> Option<ExprRef<'a>> {
        let [this, _, ..] = &chain.links[..] else { return None };
        let receiver = this.name.means(Meaning::This).then(|| self.variable(RECEIVER))??;
        let (key, subject) = receiver.parts.first()?.pair()?;
        let has_matcher =
            chain.links.iter().any(|it| MatcherWords::of(&it.name.text).has(WordCue::Lead));
        (key.text == SUBJECT && has_matcher).then(|| subject.clone())
    }
}

/// The `pass` of what a matcher returns.
fn verdict<'a>(result: &ExprRef<'a>) -> Option<ExprRef<'a>> {
    match (&result.form, &result.parts[..]) {
        (ExprKind::If, [guard, first, second]) => {
            Some(result.with_parts(vec![guard.clone(), verdict(first)?, verdict(second)?]))
        }
        (ExprKind::List, fields) => {
            let mut fields = fields.iter().filter_map(|it| it.pair());
            fields.find(|(key, _)| key.means(Meaning::Lenient)).map(|(_, value)| value.clone())
        }
        _ => None,
    }
}
