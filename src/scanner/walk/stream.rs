//! Code in a form that formatting does not change: its tokens, and where its nodes end.
//!
//! Each item is followed by its length, so no two sequences of items have the same bytes.

use crate::scanner::outline::Digest;

const LONG_TOKEN: u8 = 253;
const TEXT: u8 = 254;
const NODE_END: u8 = 255;

#[derive(Default)]
pub struct Stream {
    bytes: Vec<u8>,
    /// Where text starts that more may join.
    open_text: Option<usize>,
    /// How many skipped ranges the walk has passed.
    pub skips: usize,
    /// The offset of each item that is the first after a skipped range, with the skipped ranges passed by then.
    after_skips: Vec<(usize, usize)>,
}

impl Stream {
    /// Ends any open text, and returns the offset of the next item.
    pub fn position(&mut self) -> usize {
        if let Some(start) = self.open_text.take() {
            self.suffix(self.bytes.len() - start, TEXT);
        }
        self.bytes.len()
    }

    pub fn token(&mut self, token: &[u8]) {
        self.position();
        self.note_skips();
        self.bytes.extend_from_slice(token);
        match u8::try_from(token.len()) {
            Ok(length) if length < LONG_TOKEN => self.bytes.push(length),
            _ => self.suffix(token.len(), LONG_TOKEN),
        }
    }

    /// Returns whether it joined the text before it.
    pub fn text(&mut self, text: &[u8]) -> bool {
        self.note_skips();
        let joins = self.open_text.is_some();
        self.open_text.get_or_insert(self.bytes.len());
        self.bytes.extend_from_slice(text);
        joins
    }

    /// Makes one item of the last `items`.
    pub fn end_node(&mut self, items: usize) {
        self.position();
        if items > 1 {
            self.suffix(items, NODE_END);
        }
    }

    /// The digest of all from `start` on, which is 0 for nothing.
    pub fn digest(&mut self, start: usize) -> Digest {
        if self.position() == start { 0 } else { digest(&self.bytes[start..]) }
    }

    /// Removes all from `start` on, and returns its digest.
    pub fn take(&mut self, start: usize) -> Digest {
        let digest = self.digest(start);
        self.bytes.truncate(start);
        self.after_skips.truncate(self.first_after_skip(start));
        digest
    }

    /// A mix that tells between which skipped ranges the items from `start` on stand.
    pub fn order_hash(&self, start: usize) -> u64 {
        let after_skips = &self.after_skips[self.first_after_skip(start)..];
        after_skips
            .iter()
            .fold(0, |order_hash, &(offset, skips)| mix(mix(order_hash, skips), offset - start))
    }

    fn first_after_skip(&self, start: usize) -> usize {
        self.after_skips.partition_point(|&(offset, _)| offset < start)
    }

    fn note_skips(&mut self) {
        if self.after_skips.last().map_or(0, |&(_, skips)| skips) != self.skips {
            self.after_skips.push((self.bytes.len(), self.skips));
        }
    }

    fn suffix(&mut self, count: usize, tag: u8) {
        self.bytes.extend_from_slice(&(count as u32).to_le_bytes());
        self.bytes.push(tag);
    }
}

pub fn digest(bytes: &[u8]) -> Digest {
    let hash = blake3::hash(bytes);
    Digest::from_le_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

/// The digest of two in order. A second one of 0 stands for nothing, and changes nothing.
pub fn combine(first: Digest, second: Digest) -> Digest {
    if second == 0 {
        first
    } else {
        digest([first.to_le_bytes(), second.to_le_bytes()].as_flattened())
    }
}

/// A cheap mix of offsets and counts.
pub fn mix(state: u64, value: usize) -> u64 {
    (state.rotate_left(23) ^ value as u64).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
