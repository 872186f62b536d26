//! Questions on the terminal. Ctrl-C ends the process at any of them, so none leaves the cursor
//! hidden or the echo off while it waits, as dialoguer's menu and unmasked password do.

use anyhow::Result;
use dialoguer::console::{Key, Term, style};
use dialoguer::{Input, Password};

/// An arrow-key menu. Escape chooses nothing.
pub fn choose<T: Copy>(question: &str, choices: &[(T, &str)]) -> Result<Option<T>> {
    let terminal = Term::stderr();
    terminal.write_line(&format!("\n{}", style(question).for_stderr().bold()))?;
    let mut current = 0;
    loop {
        let columns = usize::from(terminal.size().1).max(1);
        let mut rows = 0;
        for (index, (_, label)) in choices.iter().enumerate() {
            let line = format!("{} {label}", if index == current { '>' } else { ' ' });
            terminal.write_line(&line)?;
            rows += line.len().div_ceil(columns);
        }
        let key = terminal.read_key()?;
        terminal.clear_last_lines(rows)?;
        match key {
            Key::ArrowDown | Key::Tab | Key::Char('j') => current = (current + 1) % choices.len(),
            Key::ArrowUp | Key::BackTab | Key::Char('k') => {
                current = (current + choices.len() - 1) % choices.len()
            }
            Key::Escape | Key::Char('q' | '\u{4}') => return Ok(None),
            Key::Enter => {
                terminal.write_line(&format!("> {}", choices[current].1))?;
                return Ok(Some(choices[current].0));
            }
            _ => {}
        }
    }
}

/// One line, or `None` if it is left empty.
pub fn text(question: &str) -> Result<Option<String>> {
    let input = Input::<String>::new().with_prompt(question).allow_empty(true);
    Ok(filled_in(&input.interact_text()?))
}

pub fn secret(question: &str) -> Result<Option<String>> {
    let input = Password::new().with_prompt(question).allow_empty_password(true);
    Ok(filled_in(&input.with_mask('*').interact()?))
}

fn filled_in(answer: &str) -> Option<String> {
    Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty())
}
