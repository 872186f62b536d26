//! A file as text, and back to bytes in the encoding that it came in.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct FileText {
    pub text: String,
    encoding: &'static Encoding,
    bom: Vec<u8>,
}

impl FileText {
    /// `None` for a binary file.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        // Windows-1252 has a character for every byte, so whatever is not UTF-8 survives in it.
        let guess = || {
            if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }
        };
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(), 0));
        let (bom, body) = bytes.split_at(mark);
        let text = encoding.decode_without_bom_handling_and_without_replacement(body)?;
        (!text.contains('\0')).then(|| Self {
            text: text.into_owned(),
            encoding,
            bom: bom.to_vec(),
        })
    }

    /// Saves other text as this file is saved. `None` if its encoding lacks a character.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = self.bom.clone();
        if self.encoding == UTF_16LE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            let (body, _, false) = self.encoding.encode(text) else {
                return None;
            };
            bytes.extend_from_slice(&body);
        }
        Some(bytes)
    }
}
