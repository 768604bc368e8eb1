//! The worker's side.

use std::io::{BufRead, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use crossbeam_channel::{RecvTimeoutError, Sender};
use nix::sys::signal::{Signal, killpg};

use super::{Reply, Request, kit, send};
use crate::cell::{Cell, Outcome, Progress, check, heap, prepare, sessions};
use crate::device::opencl::has_abandoned_build;
use crate::files::scratch::is_scratch;
use crate::results::State;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Answers requests until the socket closes, and then ends with every process that it started.
/// `scratch` is the temporary folder, which nobody else is left to remove if the run was killed.
pub fn serve(scratch: PathBuf) -> Result<()> {
    ensure!(is_scratch(&scratch), "a worker is started by `gpubench run`, not by hand");
    let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
    let (request_sender, requests) = crossbeam_channel::unbounded();
    let incoming = BufReader::new(socket.try_clone()?);
    std::thread::spawn(move || {
        for line in incoming.lines().map_while(Result::ok) {
            let _ = request_sender.send(line);
        }
        let _ = std::fs::remove_dir_all(scratch);
        killpg(nix::unistd::getpid(), Signal::SIGKILL)
    });
    for line in requests {
        match serde_json::from_str(&line)? {
            Request::Open(device) => sessions::open_ahead(device),
            request => answer(request, &socket)?,
        }
        heap::release_freed_blocks();
    }
    Ok(())
}

/// The work has its own thread, since a kernel or a native case cannot look at the clock.
fn answer(request: Request, socket: &UnixStream) -> Result<()> {
    let deadline = Instant::now() + request.time_limit();
    let limit_s = request.time_limit_s();
    let (sender, replies) = crossbeam_channel::unbounded();
    std::thread::spawn(move || work(request, &sender));
    let mut after = String::new();
    loop {
        match replies.recv_deadline(deadline) {
            Ok(Reply::Progress(progress)) => {
                after = format!(", after {} cases", progress.cases_done);
                send(socket, &Reply::Progress(progress))?;
            }
            Ok(done) => return Ok(send(socket, &done)?),
            Err(RecvTimeoutError::Disconnected) => bail!("the worker failed"),
            Err(RecvTimeoutError::Timeout) => {
                let outcome = Outcome::new(
                    State::Timeout,
                    format!("stopped at the limit of {limit_s} s{after}"),
                );
                return Ok(send(
                    socket,
                    &Reply::Done { outcome: Box::new(outcome), can_go_on: false },
                )?);
            }
        }
    }
}

fn work(request: Request, replies: &Sender<Reply>) {
    let mut last_told = Instant::now();
    let mut tell = |progress: Progress| {
        if last_told.elapsed() >= PROGRESS_INTERVAL {
            last_told = Instant::now();
            let _ = replies.send(Reply::Progress(progress));
        }
        Ok(())
    };
    let outcome = match request {
        Request::Build { subject, devices, .. } => Ok(prepare::prepare(&subject, &devices)),
        Request::Open(_) => unreachable!("it takes no answer"),
        Request::Pack(cell) => kit::pack(&cell).map(|()| Outcome::new(State::Success, "")),
        Request::Run(cell) => match cell.subject.cases.part.as_ref().map(|part| part.device) {
            None => check::check(&cell, &mut tell).map(|it| Outcome { ledger: None, ..it }),
            Some(place) => {
                let device = sessions::sibling(&cell.device, place).unwrap_or(cell.device);
                check::check(&Cell { device, ..cell }, &mut tell)
            }
        },
    };
    let outcome = outcome.unwrap_or_else(|error| Outcome::of_error(&error));
    // After an error, the device may be in any state.
    let can_go_on = outcome.state != State::ErrOther && !has_abandoned_build();
    let _ = replies.send(Reply::Done { outcome: Box::new(outcome), can_go_on });
}
