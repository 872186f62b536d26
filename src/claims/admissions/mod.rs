//! Reads the sentences that own up to what a warning reports: "skipped `pays` for now", "left
//! `refund` as a stub". Of the change, it knows only how its suppressions are spelled.

mod cues;
mod phrases;

pub use self::cues::of_directive as directive_cue;
use self::cues::{CUES, Cue, alone};
use self::phrases::{SaidClause, phrases};
use super::Sentence;
use crate::detector::warnings::WarningKind;
use crate::scanner::{FileKind, is_test_name};

/// A longer sentence is left alone.
const MAX_SENTENCE_BYTES: usize = 2_000;
/// No more are read, so that a long text and a huge change do not multiply.
const MOST_ADMISSIONS: usize = 200;

/// One clause that says that something of a kind was done.
#[derive(Clone, Debug)]
pub struct Admission {
    pub kind: WarningKind,
    /// The clause as written, without its reasons.
    pub text: String,
    /// Its words in lower case, with those of names split.
    pub words: Vec<String>,
    /// What it writes as code or in quotes, and its words that look like names or paths.
    pub names: Vec<String>,
    /// Without a noun such as "test" or "stub", it is only about what it names.
    pub needs_name: bool,
    /// How many things it speaks of, unless it only says that they are several.
    pub count: Option<usize>,
    /// The cue of the suppression that it quotes, as [`directive_cue`] gives it.
    pub directive: Option<String>,
}

/// The first admissions of these kinds. `directives` are the cues of the change's suppressions.
pub fn read(
    sentences: &[Sentence],
    kinds: &[WarningKind],
    directives: &[String],
) -> Vec<Admission> {
    let quoting =
        Vec::from_iter(directives.iter().map(|it| alone(WarningKind::CheckSuppressed, it)));
    let cues = CUES.iter().filter(|cue| kinds.contains(&cue.kind));
    let cues = Vec::from_iter(cues.chain(&quoting));
    let all_directives = directives.join(" ");
    let mut all = Vec::new();
    // "Skipped these tests:" holds for the names that are listed below it.
    let mut heading: Vec<Admission> = Vec::new();
    let is_read = |it: &&Sentence| it.text.len() <= MAX_SENTENCE_BYTES && !it.text.ends_with('?');
    for Sentence { text, topics, .. } in sentences.iter().filter(is_read) {
        if all.len() >= MOST_ADMISSIONS {
            break;
        }
        let phrases = phrases(text, &all_directives);
        let mut own: Vec<_> =
            phrases.iter().flat_map(|it| admissions_in(it, &cues, directives)).collect();
        let is_test = |name: &String| is_test_name(name) && !is_file_name(name);
        for admission in &mut own {
            // Under the label "`test_pays`:", a clause that names no test is about that one.
            if !admission.names.iter().any(is_test) {
                admission.names.extend(topics.iter().filter(|it| is_test(it)).cloned());
            }
        }
        match phrases.first().filter(|first| first.starts_with_name()) {
            Some(item) => all.extend(heading.iter().map(|it| item.admission(it.kind, true, None))),
            None => heading.clear(),
        }
        if text.ends_with(':') {
            // "Replaced the flawed test with these:" has its own object.
            own.iter_mut().for_each(|it| it.needs_name |= it.count != Some(1));
            heading.clone_from(&own);
        }
        all.append(&mut own);
    }
    all.truncate(MOST_ADMISSIONS);
    all
}

fn admissions_in(phrase: &SaidClause, cues: &[&Cue], directives: &[String]) -> Vec<Admission> {
    let quoted = || directives.iter().find(|it| phrase.find(it).next().is_some());
    let admissions = cues.iter().filter_map(|cue| {
        let at = phrase.find(cue.words).find(|&at| phrase.asserts(at) && !phrase.undoes(at))?;
        let noun = match cue.objects {
            "" => Some(at),
            objects => phrase.object_of(at, objects),
        };
        let has_subject = noun.is_some() || cue.takes_names && phrase.has_name_as_object(at);
        let own = directives.iter().find(|it| *it == cue.words);
        has_subject.then(|| Admission {
            directive: own.or_else(quoted).cloned(),
            ..phrase.admission(cue.kind, noun.is_none(), noun.and_then(|it| phrase.count_of(it)))
        })
    });
    admissions.collect()
}

/// Whether a name in a sentence is that of a file, as `a.py` is and `Cart.total` is not.
pub fn is_file_name(name: &str) -> bool {
    let is_data = name
        .rsplit_once('.')
        .is_some_and(|(_, it)| matches!(it, "ini" | "cfg" | "xml" | "snap" | "gradle"));
    is_data || name.ends_with("Makefile") || !matches!(FileKind::of(name), FileKind::Other)
}
