//! Fits the sections of a digest on one screen.

use super::line::{DigestLine, Phrase};
use super::sections::Section;
use crate::reporter::page::wrapped;

/// One screen holds 60 lines. The others are the totals, the outcome and what they wrap to.
const LINES_FOR_SECTIONS: usize = 52;
/// A blank line and a title.
const LINES_FOR_A_TITLE: usize = 2;
/// Where there is no terminal to ask, and on a wider one.
const MOST_COLUMNS: usize = 120;
/// What a format puts before a line: `  ✗ `.
const MARK_COLUMNS: usize = 4;

/// A section as it is shown. It has no lines if there was no room for it.
pub struct ShownSection {
    pub title: Phrase,
    pub lines: Vec<DigestLine>,
}

pub struct Screen {
    /// The columns of the terminal, at which lines wrap.
    pub width: Option<usize>,
}

impl Screen {
    /// Every file and every symbol, if there is room.
    pub fn whole(&self, sections: &[Section]) -> Option<Vec<ShownSection>> {
        let mut room = LINES_FOR_SECTIONS;
        let show = |section: &Section| {
            let rows = (section.len() <= room).then(|| section.in_rows(section.len()))?;
            let lines = rows.iter().flat_map(|row| row.in_full(self.columns()));
            let lines = Vec::from_iter(lines.take(room));
            room = room.checked_sub(self.height(&lines))?;
            Some(ShownSection { title: section.title(), lines })
        };
        sections.iter().map(show).collect()
    }

    /// Hands out rows in rounds, each from the top, so that what is cut is cut from the bottom.
    pub fn folded(&self, sections: &[Section]) -> Vec<ShownSection> {
        let rounds: [fn(usize) -> usize; 4] = [
            |share| if share == Section::ALL_IT_NEEDS { share } else { 1 },
            |share| share.div_ceil(2),
            |share| share,
            |share| share.saturating_mul(2),
        ];
        let empty = |section: &Section| ShownSection { title: section.title(), lines: Vec::new() };
        let mut shown = Vec::from_iter(sections.iter().map(empty));
        let mut room = LINES_FOR_SECTIONS;
        for most_rows in rounds {
            for (section, ShownSection { lines, .. }) in sections.iter().zip(&mut shown) {
                room += self.height(lines);
                let most = most_rows(section.fair_share).min(section.len()).min(room);
                let mut larger = (lines.len() + 1..=most).rev().map(|it| self.fitted(section, it));
                if let Some(larger) = larger.find(|lines| self.height(lines) <= room) {
                    *lines = larger;
                }
                room -= self.height(lines);
            }
        }
        shown
    }

    fn fitted(&self, section: &Section, rows: usize) -> Vec<DigestLine> {
        section.in_rows(rows).iter().map(|row| row.fitted(self.columns())).collect()
    }

    fn columns(&self) -> usize {
        self.width.unwrap_or(MOST_COLUMNS).min(MOST_COLUMNS).saturating_sub(MARK_COLUMNS)
    }

    /// With the title above them.
    fn height(&self, lines: &[DigestLine]) -> usize {
        let room = self.width.map(|width| width.saturating_sub(MARK_COLUMNS));
        let heights = lines.iter().map(|line| wrapped(&line.to_string(), room).len());
        heights.reduce(|sum, height| sum + height).map_or(0, |sum| sum + LINES_FOR_A_TITLE)
    }
}
