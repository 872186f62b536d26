//! End-to-end tests. They share one binary, because linking is most of their build time.

#[cfg(unix)]
mod check;
mod ci;
mod config;
#[cfg(target_os = "linux")]
mod connection;
mod data_files;
mod disclosure;
mod docs;
mod fix;
mod formats;
mod help;
mod hook;
#[cfg(unix)]
mod interactive;
mod large_source;
mod model_server;
mod patches;
mod privacy;
mod prompt_mode;
mod prose;
mod providers;
mod states;
mod support;
mod test_warnings;
mod verify;
mod warnings;
