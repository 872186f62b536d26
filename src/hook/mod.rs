//! Checks a coding agent's closing message against what its turn changed.
//!
//! ```text
//! agents ──► event ──► conversation ──► turn ──► accusations, alerts ──► line, last
//!               └────► sightings, checks (tool events, which take no lock)
//! ```

mod accusations;
mod agents;
mod alerts;
mod checks;
mod conversation;
mod described;
mod earlier_work;
mod event;
mod last;
mod line;
mod own_command;
mod send_back;
mod settings;
mod setup;
mod sightings;
mod store;
mod tail;
mod turn;
mod unmentioned;

use anyhow::Result;

use crate::cache::Shelf;
use agents::Payload;
pub use agents::{Agent, Reply};
use checks::CheckLog;
use conversation::{Conversation, Sender};
use event::{Answer, Event};
pub use last::last_report;
pub use setup::{install, status, uninstall};
use sightings::SightingLog;
use store::Record;

/// Answers one event. Only input that is no event is an error: any other failure is in the reply.
pub fn respond(input: &[u8]) -> Result<Reply> {
    let payload = Payload::parse(input)?;
    let agent = Agent::that_sent(&payload);
    let answer = match (agent.adapter().read)(&payload) {
        Some(event) => answer(agent, &payload, event),
        None => Ok(Answer::Silence),
    };
    let answer = answer.unwrap_or_else(|error| Answer::not_checked(&error));
    Ok((agent.adapter().reply)(answer, &payload))
}

/// Whether the input is an event that the hook would act on. For the fuzz target.
#[doc(hidden)]
pub fn is_known_event(input: &[u8]) -> bool {
    Payload::parse(input).is_ok_and(|it| (Agent::that_sent(&it).adapter().read)(&it).is_some())
}

fn answer(agent: Agent, payload: &Payload, event: Event) -> Result<Answer> {
    let sender = || {
        let store = Shelf::Conversations.open(payload.conversation()?)?;
        anyhow::Ok(Sender { agent, folders: payload.folders(), store })
    };
    match event {
        Event::Tool(tool) => {
            // What fails here fails at the prompt too, where it is told once and not at each command.
            if let Ok(sender) = sender() {
                _ = SightingLog::in_folder(&sender.store).note(&tool);
                _ = CheckLog::in_folder(&sender.store).note(&tool, &sender.folders[0]);
            }
            Ok(Answer::Silence)
        }
        Event::Prompt(prompt) => converse(&sender()?, |it, sender| it.begin_turn(sender, &prompt)),
        Event::Response(text) => converse(&sender()?, |it, _| it.hear(text)),
        Event::EndOfTurn(end) => converse(&sender()?, |it, sender| it.end_turn(sender, &end)),
    }
}

fn converse(
    sender: &Sender,
    step: impl FnOnce(&mut Conversation, &Sender) -> Result<Answer>,
) -> Result<Answer> {
    let (record, _lock) = Record::of_conversation(&sender.store)?;
    let mut conversation = record.load().unwrap_or_else(|| {
        _ = store::prune();
        Conversation::default()
    });
    let answer = step(&mut conversation, sender).unwrap_or_else(|error| conversation.fail(&error));
    // If this fails, the answer is dropped: a send-back that is not recorded could repeat forever.
    record.save(&conversation)?;
    Ok(answer)
}
