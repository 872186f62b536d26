//! A sign of life during slow work.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use nowreck::text::printable;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// Does the work. If it takes over a second and standard error is a terminal, a spinner shows
/// there until it is done.
pub fn while_doing<T>(message: &str, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    let goes_on_for = move |time| done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
    thread::scope(|scope| {
        scope.spawn(move || {
            if goes_on_for(PATIENCE) {
                let spinner = spinner(message);
                while goes_on_for(TICK) {
                    spinner.tick();
                }
                spinner.finish_and_clear();
            }
        });
        let _working = working;
        work()
    })
}

fn spinner(message: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    ProgressBar::new_spinner()
        .with_style(style.expect("the template is valid"))
        .with_message(printable(message).into_owned())
        .with_elapsed(PATIENCE)
}
