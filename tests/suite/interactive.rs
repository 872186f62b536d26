//! `nowreck --interactive`, driven through a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, ExitStatus};
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::model_server::{APP, APP_WITH_GREET, KEY, adds_greet, app_and_server, says};
use crate::support::{Project, run};

const MENU: &str = "What would you like to do?";
const KEY_QUESTION: &str = "API key (empty";
const DOWN: &str = "\x1b[B";
const CTRL_C: &str = "\x03";
/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Terminal {
    child: Child,
    keyboard: File,
    /// The program's end, kept open so that its settings outlive the program.
    device: File,
    output: Receiver<Vec<u8>>,
    screen: Vec<u8>,
    /// How much of the screen earlier waits have used up.
    seen: usize,
}

impl Terminal {
    fn open(project: &Project) -> Self {
        let (mut master, mut slave) = (0, 0);
        // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
        let (keyboard, device) = unsafe {
            assert_eq!(
                libc::openpty(&mut master, &mut slave, null_mut(), null_mut(), null_mut()),
                0
            );
            (File::from_raw_fd(master), File::from_raw_fd(slave))
        };
        let stream = || device.try_clone().unwrap();
        let mut command = project.process(env!("CARGO_BIN_EXE_nowreck"));
        command.arg("--interactive").env("TERM", "xterm").env("NO_COLOR", "1");
        // A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        let child = command.stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();

        let (shown, output) = mpsc::channel();
        let mut reader = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes)
                && shown.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        Self { child, keyboard, device, output, screen: Vec::new(), seen: 0 }
    }

    fn echoes(&self) -> bool {
        // SAFETY: all zeroes are a valid `termios`, and the descriptor is open.
        unsafe {
            let mut settings: libc::termios = std::mem::zeroed();
            assert_eq!(libc::tcgetattr(self.device.as_raw_fd(), &mut settings), 0);
            settings.c_lflag & libc::ECHO != 0
        }
    }

    fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen).into_owned()
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        loop {
            if let Some(start) = memchr::memmem::find(&self.screen[self.seen..], text.as_bytes()) {
                self.seen += start + text.len();
                return self;
            }
            let Ok(bytes) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in {}", self.screen());
            };
            self.screen.extend(bytes);
        }
    }

    /// Types once the question is shown and the program reads keys. It must be no part of a menu's
    /// entry, or the keys would come between two of the menu's reads, and be echoed.
    #[track_caller]
    fn answer(&mut self, question: &str, keys: &str) -> &mut Self {
        self.shows(question);
        let start = Instant::now();
        while self.echoes() && start.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(2));
        }
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn pick(&mut self, entry: usize) -> &mut Self {
        self.answer(MENU, &format!("{}\r", DOWN.repeat(entry)))
    }

    fn ends(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn a_key_is_set_and_a_patch_verified_applied_and_seen_again() {
    let (project, server) = app_and_server(&[says(adds_greet())]);
    let mut terminal = Terminal::open(&project);
    terminal.pick(3).answer(KEY_QUESTION, &format!("{KEY}\r"));
    terminal.answer("Address", "\r").answer("Model", "tiny\r").answer("Where", "\r");
    terminal.pick(0).answer("Describe the change", "Add greet\r").shows("+def greet():");
    assert_eq!(project.read("app.py"), APP);
    terminal.answer("Apply", &format!("{DOWN}\r")).pick(5);
    assert!(terminal.ends().success());
    assert!(!terminal.screen().contains(KEY));
    assert_eq!(project.read("app.py"), APP_WITH_GREET);
    let request = &server.requests()[0];
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(request.body["model"], "tiny");

    Terminal::open(&project).pick(4).shows("+def greet():").shows("CONFIRMED");
}

#[test]
fn folders_and_commits_are_compared_and_an_error_returns_to_the_menu() {
    let project = Project::repository();
    project.write("old/app.py", APP).write("new/app.py", APP).commit("Start");
    project.write("new/app.py", APP_WITH_GREET);
    project.write(".nowreck/claims.json", adds_greet().to_string());
    let mut terminal = Terminal::open(&project);
    terminal.pick(4).shows("no report yet");
    terminal.pick(1).answer("before", "old\r").answer("after", "nowhere\r").shows("not a folder");
    terminal.pick(1).answer("before", "old\r").answer("after", "new\r").shows("UNEXPLAINED");
    terminal.answer("Claims", "@.nowreck/claims.json\r").shows("CONFIRMED");
    terminal.pick(2).answer("Compare with REF", "\r").shows("new/app.py").answer("Claims", "\r");
    assert!(terminal.answer(MENU, "q").ends().success());
}

#[test]
fn ctrl_c_leaves_the_terminal_as_it_was() {
    let project = Project::new();
    let [mut at_menu, mut at_key] = [(); 2].map(|()| Terminal::open(&project));
    at_menu.answer(MENU, CTRL_C);
    at_key.pick(3).answer(KEY_QUESTION, CTRL_C);
    for mut terminal in [at_menu, at_key] {
        assert_eq!(terminal.ends().signal(), Some(libc::SIGINT));
        assert!(terminal.echoes());
        terminal.device.write_all(b"the end").unwrap();
        terminal.shows("the end");
        assert!(!terminal.screen().contains("\x1b[?25l"), "the cursor was hidden");
    }
}

#[test]
fn the_menu_needs_a_terminal() {
    run(&Project::new(), &["--interactive"]).stops_with(&["terminal"]);
}
