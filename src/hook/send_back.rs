//! What the agent is told when it is sent back.

use crate::text::printable;
use crate::verifier::ClaimResult;

/// Opens the request for a correction, which most agents then submit as if it were a prompt.
pub const REQUEST_OPENING: &str = "nowreck compared your message with the files";

/// Short enough for every agent to pass it on whole.
pub fn request(contradicted: &[ClaimResult]) -> String {
    const MOST: usize = 10;
    let mut text =
        format!("{REQUEST_OPENING} and the commands that ran, and they contradict it:\n");
    for result in contradicted.iter().take(MOST) {
        let sentence = printable(result.sentence.as_deref().unwrap_or_default());
        let reason = result.reason.to_string();
        text += &format!("- \"{sentence:.400}\"\n  {:.400}\n", printable(&reason));
    }
    if contradicted.len() > MOST {
        text += &format!("- and {} more\n", contradicted.len() - MOST);
    }
    text + "Correct your message, so that it says what you really did. \
        Change a file only if the user asked for that work and it is still missing."
}
