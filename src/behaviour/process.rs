//! Runs a program under a time limit and an output limit, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

/// How much of a stream's start, and of its end, is kept.
const KEPT_BYTES: usize = 4 << 20;
const POLL: Duration = Duration::from_millis(5);
/// How long a process that left the group may keep a stream open.
const GRACE: Duration = Duration::from_millis(500);
/// As the `timeout` program reports it.
const TIMED_OUT: i32 = 124;

pub struct ProcessOutput {
    pub exit_code: i32,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
}

impl ProcessOutput {
    pub fn text(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    /// The last thing said on standard error, which is where a program says why it gave up.
    pub fn last_words(&self) -> Option<&str> {
        self.stderr.trim().lines().next_back()
    }
}

pub fn run(
    mut command: Command,
    timeout: Duration,
    cancel: &AtomicBool,
) -> io::Result<ProcessOutput> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);

    let started = Instant::now();
    let mut child = command.spawn()?;
    let stdout = capture(child.stdout().take().expect("it is piped"));
    let stderr = capture(child.stderr().take().expect("it is piped"));
    let status = loop {
        let status = child.inner_mut().try_wait()?;
        if status.is_some() || started.elapsed() >= timeout || cancel.load(Ordering::Relaxed) {
            break status;
        }
        thread::sleep(POLL);
    };
    // This ends whatever a finished test left running, too. It fails if nothing is left.
    let _ = child.start_kill();
    child.inner_mut().wait()?;

    let (stdout, stderr) = (stdout(), stderr());
    Ok(ProcessOutput {
        exit_code: status.map_or(TIMED_OUT, |status| status.code().unwrap_or(-1)),
        timed_out: status.is_none(),
        stdout: stdout.into_text(),
        stderr: stderr.into_text(),
        elapsed: started.elapsed(),
    })
}

/// Starts to drain a stream. The function returned waits for its end.
fn capture(mut stream: impl Read + Send + 'static) -> impl FnOnce() -> Ends {
    let ends = Arc::new(Mutex::new(Ends::default()));
    let mut sink = Sink(Arc::clone(&ends));
    let (sender, finished) = mpsc::channel();
    thread::spawn(move || sender.send(io::copy(&mut stream, &mut sink)));
    move || {
        let _ = finished.recv_timeout(GRACE);
        std::mem::take(&mut ends.lock().expect("the reader does not panic"))
    }
}

/// The start of a stream, which has the first failure, and its end, which has the summary.
#[derive(Default)]
struct Ends {
    head: Vec<u8>,
    dropped: usize,
    tail: VecDeque<u8>,
}

impl Ends {
    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
        self.dropped += excess;
    }

    fn into_text(mut self) -> String {
        if self.dropped > 0 {
            self.head.extend(format!("\n[{} bytes left out]\n", self.dropped).bytes());
        }
        self.head.extend(self.tail);
        String::from_utf8_lossy(&self.head).replace("\r\n", "\n")
    }
}

struct Sink(Arc<Mutex<Ends>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("the waiter does not panic").push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
