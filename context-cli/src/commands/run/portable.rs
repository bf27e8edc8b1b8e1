//! The running command where there are no signals: the console interrupts it directly.

use std::io;
use std::process::Command;
use std::sync::mpsc::SyncSender;
use std::thread;

use super::Event;

pub struct Job;

impl Job {
    /// Starts the command. Its exit becomes an event.
    pub fn start(mut command: Command, events: SyncSender<Event>) -> io::Result<Self> {
        let mut child = command.spawn()?;
        thread::spawn(move || events.send(Event::Exited(child.wait())));
        Ok(Self)
    }

    pub fn forward(&self, _signal: i32) -> bool {
        false
    }

    pub fn kill(&self) {}

    pub fn finish(self, _was_cancelled: bool) {}
}
