//! What warnings keep of a file's outlines, which are dropped as soon as they are compared.

use crate::scanner::Outline;
use crate::sides::Sides;

#[derive(Clone, Debug, Default)]
pub struct FileNotes {
    /// Whether the grammar could not read some region.
    pub is_damaged: Sides<bool>,
}

impl FileNotes {
    pub fn new(outlines: &Sides<Outline>) -> Self {
        Self { is_damaged: outlines.as_ref().map(|outline| !outline.damage.is_empty()) }
    }
}
