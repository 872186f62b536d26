//! `hook install`, `hook uninstall` and `hook status`, each with the lines that it prints.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use super::settings::{AgentSettings, Installation};
use super::{Agent, store};
use crate::reporter::wording::counted;
use crate::states::WorkingTree;

const OUTSIDE_GIT: &str =
    "This folder is in no git repository, so the hook will check nothing here";

/// The project around the current folder.
struct HookProject {
    top: PathBuf,
    is_in_git: bool,
}

impl HookProject {
    fn here() -> Result<Self> {
        let here = std::env::current_dir()?;
        let top = WorkingTree::discover(&here)?.map(|tree| tree.top().to_owned());
        Ok(Self { is_in_git: top.is_some(), top: top.unwrap_or(here) })
    }

    fn files(&self, agent: Agent) -> impl Iterator<Item = PathBuf> {
        agent.adapter().project_files.iter().map(|file| self.top.join(file))
    }

    fn target(&self, agent: Agent, for_user: bool) -> Result<PathBuf> {
        let in_project = self.top.join(agent.adapter().project_files[0]);
        if for_user { agent.user_file() } else { Ok(in_project) }
    }
}

pub fn install(agent: Agent, for_user: bool) -> Result<Vec<String>> {
    let project = HookProject::here()?;
    let path = project.target(agent, for_user)?;
    let settings = AgentSettings::open(agent, &path)?;
    let found = settings.installation();
    settings.install()?;
    let outcome = match found {
        Installation::Absent => "Added the hook to",
        Installation::Outdated => "Updated the hook in",
        Installation::Current => "The hook is already in",
    };
    let mut lines = vec![format!("{outcome} {}", path.display())];
    if agent == Agent::Codex && found != Installation::Current {
        lines.push(agent.adapter().caveat.into());
    }
    lines.extend((!for_user && !project.is_in_git).then(|| OUTSIDE_GIT.into()));
    lines.extend(missing_from_path());
    Ok(lines)
}

pub fn uninstall(agent: Agent, for_user: bool) -> Result<Vec<String>> {
    let project = HookProject::here()?;
    let path = project.target(agent, for_user)?;
    let settings = AgentSettings::open(agent, &path)?;
    let found = settings.installation();
    settings.uninstall()?;
    store::clear((!for_user).then_some(&project.top))?;
    let path = path.display();
    Ok(vec![match found {
        _ if settings.names_the_hook() => {
            format!("A command of yours in {path} still runs `nowreck hook`: edit it by hand")
        }
        Installation::Absent => format!("The hook is not in {path}"),
        _ => format!("Removed the hook from {path}"),
    }])
}

pub fn status() -> Result<Vec<String>> {
    let project = HookProject::here()?;
    let visits = store::visits(&project.top)?;
    let mut lines = Vec::new();
    for &agent in Agent::value_variants() {
        let user_file = agent.user_file()?;
        let in_project = project.files(agent).filter(|file| *file != user_file);
        let mut files = Vec::from_iter(in_project.filter_map(|it| describe(agent, &it, "")));
        files.extend(describe(agent, &user_file, " --user"));
        let (adapter, visit) = (agent.adapter(), visits.get(&agent.to_string()));
        if files.is_empty() {
            let title = adapter.title;
            lines.push(format!("{title}: not installed (nowreck hook install {agent})"));
            continue;
        }
        lines.push(format!("{}:", adapter.title));
        lines.extend(files);
        lines.push(match visit {
            Some(age) => format!("  Last ran here {}", ago(*age)),
            None => format!("  Has never run here. {}", adapter.caveat),
        });
    }
    lines.extend((!project.is_in_git).then(|| OUTSIDE_GIT.into()));
    lines.extend(missing_from_path());
    Ok(lines)
}

/// Whether the hook is installed, but nowhere for all of its events.
pub fn is_outdated(agent: Agent, top: &Path) -> bool {
    let project = HookProject { top: top.into(), is_in_git: true };
    let files = project.files(agent).chain(agent.user_file());
    let found =
        files.filter_map(|file| Some(AgentSettings::open(agent, &file).ok()?.installation()));
    let found = Vec::from_iter(found);
    found.contains(&Installation::Outdated) && !found.contains(&Installation::Current)
}

/// `None` if the hook is not in the file.
fn describe(agent: Agent, file: &Path, option: &str) -> Option<String> {
    let state = match AgentSettings::open(agent, file).map(|it| it.installation()) {
        Ok(Installation::Absent) => return None,
        Ok(Installation::Current) => "current".into(),
        Ok(Installation::Outdated) => {
            format!("outdated: run `nowreck hook install {agent}{option}`")
        }
        Err(error) => format!("cannot be read: {}", error.root_cause()),
    };
    Some(format!("  {}: {state}", file.display()))
}

fn missing_from_path() -> Option<String> {
    which::which("nowreck")
        .is_err()
        .then(|| "The hook does nothing until `nowreck` is on your PATH".into())
}

fn ago(age: Duration) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    match units.into_iter().find(|(seconds, _)| age.as_secs() >= *seconds) {
        Some((seconds, unit)) => {
            format!("{} ago", counted((age.as_secs() / seconds) as usize, unit))
        }
        None => "less than a minute ago".into(),
    }
}
