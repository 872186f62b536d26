//! Markdown for a pull request comment or a step summary.

use super::digest::{DigestLine, DigestMark, DigestView, Phrase, ShownSection, Span};
use super::wording::{self, clipped, counted, place};
use super::{Style, warnings};
use crate::verifier::{ClaimResult, PatchOutcome, Report, Verdict};

/// GitHub takes 65,536 characters in a comment. The rest is for headings and notes.
const ROOM: usize = 60_000;
/// No one name, reason or sentence may crowd out the others.
const LONGEST_TEXT: usize = 600;
/// What may follow a word.
const CLOSERS: [char; 8] = ['"', ',', '.', ':', ';', '!', '?', ')'];

pub fn render(report: &Report, style: &Style) -> String {
    let digest = DigestView::new(report, &Style { width: None, ..*style });
    let mut page = MarkdownPage { text: opening(report, &digest), room: ROOM };
    page.digest(&digest);
    if style.digest_only {
        return page.text;
    }
    let results = |verdict| report.with_verdict(verdict).map(judgement);

    let contradicted = report.count(Verdict::Contradicted);
    page.folded_list("Contradicted", contradicted, results(Verdict::Contradicted));
    page.warnings(report);
    let unverifiable = report.count(Verdict::Unverifiable);
    page.folded_list("Unverifiable", unverifiable, results(Verdict::Unverifiable));
    page.unexplained(report);
    let confirmed = report.count(Verdict::Confirmed);
    page.folded_list("Confirmed", confirmed, results(Verdict::Confirmed));
    page.files(report);
    if let Some(outcome) = &report.patch {
        page.patch(outcome);
    }
    page.text
}

fn opening(report: &Report, digest: &DigestView) -> String {
    let verdict = match report.passed() {
        false => "❌ nowreck failed",
        true if digest.earns_a_tick => "✅ nowreck passed",
        true if report.undisclosed().next().is_some() => "⚠️ nowreck passed",
        true => "ℹ️ nowreck passed",
    };
    let mut text = format!("## {verdict}: {}\n", digest.tally);
    if let Some(step) = wording::next_step(report) {
        text += &format!("\n**Next:** {step}\n");
    }
    let left_alone = report.sentences_left_alone.filter(|&count| count > 0);
    let left_alone = left_alone.map(|count| format!("{} left alone.", counted(count, "sentence")));
    let totals = report.overview.as_ref().map(|_| format!("{}.", phrase(&digest.totals)));
    match Vec::from_iter(totals.into_iter().chain(left_alone)).join(" ") {
        counts if counts.is_empty() => text,
        counts => format!("{text}\n{counts}\n"),
    }
}

fn digest_line(line: &DigestLine) -> String {
    let mark = match line.mark {
        DigestMark::Contradicted => "- ❌ ",
        DigestMark::Warning => "- ⚠️ ",
        DigestMark::Unverifiable => "- ❔ ",
        DigestMark::LeftOut => "- ❗ ",
        DigestMark::Confirmed | DigestMark::Plain => "- ",
        DigestMark::Continued => "  ",
    };
    format!("{mark}{}\n", phrase(&line.text))
}

fn phrase(phrase: &Phrase) -> String {
    let span = |span: &Span| match span {
        Span::Words(words) => words.clone(),
        Span::Name(name) => code(name),
        Span::Quoted(text) => prose(text),
    };
    phrase.0.iter().map(span).collect()
}

struct MarkdownPage {
    text: String,
    /// In bytes. Each section may take half of what is left, so the worst get the most.
    room: usize,
}

impl MarkdownPage {
    /// The first lines, as many as fit.
    fn fitting(&mut self, lines: impl Iterator<Item = String>) -> Vec<String> {
        let kept_for_later = self.room / 2;
        let fits = |line: &String| {
            let fits = line.len() + kept_for_later <= self.room;
            self.room -= if fits { line.len() } else { 0 };
            fits
        };
        lines.take_while(fits).collect()
    }

    fn note_left_out(&mut self, count: usize) {
        if count > 0 {
            self.text += &format!("\n{}\n", wording::left_out(count));
        }
    }

    fn list(&mut self, count: usize, items: impl Iterator<Item = String>) {
        let shown = self.fitting(items.map(|item| format!("- {item}\n")));
        self.text += &shown.concat();
        self.note_left_out(count - shown.len());
    }

    fn folded(&mut self, title: &str, content: impl FnOnce(&mut Self)) {
        self.text += &format!("\n<details>\n<summary>{title}</summary>\n\n");
        content(self);
        self.text += "\n</details>\n";
    }

    fn folded_list(&mut self, title: &str, count: usize, items: impl Iterator<Item = String>) {
        if count > 0 {
            self.folded(&format!("{title} ({count})"), |page| page.list(count, items));
        }
    }

    fn digest(&mut self, digest: &DigestView) {
        for ShownSection { title, lines } in &digest.sections {
            let shown = self.fitting(lines.iter().map(digest_line));
            self.text += &format!("\n### {}\n{}", phrase(title), shown.concat());
            self.note_left_out(lines.len() - shown.len());
        }
        self.text.extend(digest.cut_note.iter().map(|note| format!("\n{}\n", phrase(note))));
    }

    fn warnings(&mut self, report: &Report) {
        let lines = warnings::fold(report.undisclosed());
        let items = lines.iter().map(|line| {
            format!("{} in {}: {}", code(line.kind.into()), code(&line.place()), prose(&line.text))
        });
        if !lines.is_empty() {
            let title = format!("Warnings ({})", report.undisclosed().count());
            self.folded(&title, |page| page.list(lines.len(), items));
        }
    }

    fn unexplained(&mut self, report: &Report) {
        let listed = wording::folded(report, false);
        let changes = listed.iter().map(|&(change, inside)| {
            let title = code(&wording::fact_title(&change.fact));
            let place = code(&place(&change.fact.file_path, wording::line_of(change)));
            format!("{title} in {place}{}", wording::inside_note(inside))
        });
        if !listed.is_empty() {
            let title = format!("Unexplained changes ({})", report.unexplained.len());
            self.folded(&title, |page| page.list(listed.len(), changes));
        }
    }

    fn files(&mut self, report: &Report) {
        let errors = Vec::from_iter(wording::doubtful_syntax(report)).into_iter();
        let places =
            errors.map(|error| format!("{} {}", code(&error.to_string()), wording::SYNTAX_ERROR));
        self.folded_list("Syntax errors", places.len(), places);
        let files = report.not_analysed.iter().map(|file| {
            let why = prose(&wording::why_not_analysed(file));
            format!("{} {why}", code(&file.file_path))
        });
        self.folded_list("Not analysed", files.len(), files);
    }

    fn patch(&mut self, outcome: &PatchOutcome) {
        let lines = || wording::patch_lines(outcome);
        // In a quote, no line of the patch can start a workflow command.
        let quoted = |line: String| format!("> {}\n", clipped(&line, LONGEST_TEXT));
        let shown = self.fitting(lines().map(quoted));
        let patch = shown.concat();
        let fence = fence_for(&patch, 3);
        self.folded("Patch", |page| {
            page.text += &format!("> {fence}diff\n{patch}> {fence}\n");
            page.note_left_out(lines().count() - shown.len());
        });
    }
}

fn judgement(result: &ClaimResult) -> String {
    let mut item = code(&wording::claim_title(&result.claim));
    if !result.claim.file_path.is_empty() {
        item += &format!(" in {}", code(&result.claim.file_path));
    }
    item += &format!(": {}", prose(&result.reason.to_string()));
    if let Some(quotation) = wording::quotation(result) {
        item += &format!("\n  > {}", prose(&quotation));
    }
    item
}

/// A code span, in which GitHub sees no markup, mention, link or emoji.
fn code(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    match fence_for(&text, 1).as_str() {
        "`" => format!("`{text}`"),
        fence => format!("{fence} {text} {fence}"),
    }
}

/// More backticks than the text has in a row.
fn fence_for(text: &str, at_least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest_run + 1))
}

/// Leaves plain words and names in backticks as they are, and makes code of every other word.
/// Backslashes would not do: GitHub finds mentions and references after it has read them.
fn prose(text: &str) -> String {
    let text = clipped(text, LONGEST_TEXT);
    let (mut safe, mut rest) = (String::new(), &*text);
    while !rest.is_empty() {
        let (open, body) =
            rest.split_at(rest.len() - rest.trim_start_matches([' ', '"', '(']).len());
        let word = body.split(' ').next().unwrap_or_default();
        let (core, is_plain) = match span_at(body) {
            Some(span) => (span, true),
            None => (without_closers(word), is_plain(word.trim_end_matches(CLOSERS))),
        };
        let after = &body[core.len()..];
        let close = after.split(' ').next().unwrap_or_default();
        safe.extend([open, &if is_plain { core.into() } else { code(core) }, close]);
        rest = &after[close.len()..];
    }
    safe
}

/// The name in backticks that a text begins with, if only punctuation follows it.
fn span_at(text: &str) -> Option<&str> {
    let (name, after) = text.strip_prefix('`')?.split_once('`')?;
    let after = after.strip_prefix("'s").unwrap_or(after);
    let ends_word = after.trim_start_matches(CLOSERS).chars().next().is_none_or(|next| next == ' ');
    (!name.is_empty() && ends_word).then(|| &text[..text.len() - after.len()])
}

/// `f()` keeps its parentheses, and `f(x),` all that it has.
fn without_closers(word: &str) -> &str {
    let bare = word.trim_end_matches(CLOSERS);
    let is_call = bare.ends_with('(') && word[bare.len()..].starts_with(')');
    let core = &word[..bare.len() + usize::from(is_call)];
    if core.replace("()", "").contains(['(', ')']) { word } else { core }
}

fn is_plain(word: &str) -> bool {
    let is_of_letters = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    word.bytes().all(|byte| byte.is_ascii_digit())
        || word.split(['\'', '’', '-']).all(is_of_letters)
}
