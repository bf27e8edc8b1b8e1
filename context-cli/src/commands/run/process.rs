//! The running command on Unix: its process group, and the signals that it is sent.

use std::io::{self, IsTerminal, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::SyncSender;
use std::thread;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use super::Event;

const CANCELLING: [i32; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];

pub struct Job {
    pid: Pid,
    /// The leader of the command's group. There is none at a terminal, which only the foreground
    /// group may read.
    watchdog: Option<Child>,
}

impl Job {
    /// Starts the command. Its exit, and each signal to this process, become events.
    pub fn start(mut command: Command, events: SyncSender<Event>) -> io::Result<Self> {
        let mut signals = Signals::new(CANCELLING.into_iter().chain([SIGUSR1, SIGUSR2]))?;
        // The watchdog comes first, so that there is no moment at which a kill leaves the command.
        let watchdog = (!io::stdin().is_terminal()).then(watchdog);
        let watchdog = watchdog.and_then(Result::ok);
        if let Some(leader) = &watchdog {
            command.process_group(leader.id().cast_signed());
        }
        let mut child = command.spawn()?;
        let job = Self {
            pid: Pid::from_child(&child),
            watchdog,
        };
        job.tell_watchdog(&child.id().to_string());
        let exits = events.clone();
        thread::spawn(move || exits.send(Event::Exited(child.wait())));
        thread::spawn(move || {
            (signals.forever()).try_for_each(|signal| events.send(Event::Signal(signal)))
        });
        Ok(job)
    }

    /// Passes a signal on, and says whether it cancels the command.
    pub fn forward(&self, number: i32) -> bool {
        // The terminal has sent its own signals to the command too.
        let is_delivered = self.watchdog.is_none() && matches!(number, SIGINT | SIGQUIT);
        if let Some(signal) = Signal::from_named_raw(number).filter(|_| !is_delivered) {
            self.send(signal);
        }
        CANCELLING.contains(&number)
    }

    pub fn kill(&self) {
        self.send(Signal::KILL);
    }

    /// After the command has ended. What it left running is killed only if it was cancelled.
    pub fn finish(mut self, was_cancelled: bool) {
        if was_cancelled && self.watchdog.is_some() {
            self.kill();
        }
        self.tell_watchdog("done");
        if let Some(watchdog) = &mut self.watchdog {
            let _ = watchdog.wait();
        }
    }

    /// The watchdog may have been killed with its group, so failure is ignored.
    fn tell_watchdog(&self, line: &str) {
        if let Some(mut input) = self.watchdog.as_ref().and_then(|it| it.stdin.as_ref()) {
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// A command that has already gone needs no signal, so failure is ignored.
    fn send(&self, signal: Signal) {
        let _ = match &self.watchdog {
            Some(leader) => kill_process_group(Pid::from_child(leader), signal),
            None => kill_process(self.pid, signal),
        };
        // A command such as `timeout` moves to a group of its own.
        if self.watchdog.is_some() {
            let _ = kill_process_group(self.pid, signal);
        }
    }
}

/// SIGKILL cannot be passed on, so a shell kills the group if this process dies without a word.
///
/// The first line that it reads is the command's id, in case that makes a group of its own.
fn watchdog() -> io::Result<Child> {
    let script = r#"trap '' INT TERM HUP QUIT USR1 USR2
        read -r command && read -r _ && exit
        [ -z "$command" ] || kill -s KILL -- "-$command"
        kill -s KILL 0"#;
    Command::new("/bin/sh")
        .args(["-c", script])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
}
