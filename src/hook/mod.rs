//! Checks a coding agent's closing message against what its turn changed.

mod conversation;
mod event;
mod install;
mod store;
mod turn;
mod unmentioned;

use anyhow::Result;

use conversation::Conversation;
pub use event::Reply;
use event::{Answer, Event, Moment};
pub use install::{Agent, install, uninstall};
use store::Store;

/// Answers one event. Only input that is no event is an error: any other failure is in the reply.
pub fn respond(input: &[u8]) -> Result<Reply> {
    let event = Event::parse(input)?;
    let answer = answer(&event).unwrap_or_else(|error| Answer::not_checked(&error));
    Ok(Reply::new(answer, event.dialect()))
}

fn answer(event: &Event) -> Result<Answer> {
    let Some(moment) = event.moment() else {
        return Ok(Answer::Silence);
    };
    let store = Store::open(event.conversation()?)?;
    let mut conversation: Conversation = store.load();
    let answer = match moment {
        Moment::Prompt => conversation.begin_turn(event, &store.copies()),
        Moment::Response => conversation.hear(event),
        Moment::EndOfTurn => conversation.end_turn(event, &store.copies()),
    };
    let answer = answer.unwrap_or_else(|error| conversation.fail(&error));
    // Only an agent that is known to have been sent back cannot be sent back forever.
    store.save(&conversation)?;
    if moment == Moment::Prompt {
        store.keep_only(&conversation.copies());
    }
    Ok(answer)
}
