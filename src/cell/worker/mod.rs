//! Cells run in worker processes, so that a driver's crash or hang costs one cell.
//!
//! A worker's standard input is a socket, over which each side sends one JSON value a line.

mod pool;
mod serve;

use std::io::{self, Write};
use std::os::unix::net::UnixStream;

use serde::{Deserialize, Serialize};

pub use self::pool::Workers;
pub use self::serve::serve;
use super::{Cell, DeviceChoice, Outcome, Progress, Subject};

#[derive(Serialize, Deserialize)]
enum Request {
    Build { subject: Subject, devices: Vec<DeviceChoice>, time_limit_s: f64 },
    Run(Cell),
}

impl Request {
    fn time_limit_s(&self) -> f64 {
        match self {
            Request::Build { time_limit_s, .. } | Request::Run(Cell { time_limit_s, .. }) => {
                *time_limit_s
            }
        }
    }

    /// Bounded, so that adding it to the time of day cannot overflow.
    fn time_limit(&self) -> std::time::Duration {
        std::time::Duration::from_secs_f64(self.time_limit_s().clamp(0.0, 1e9))
    }
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Progress(Progress),
    Done { outcome: Box<Outcome>, can_go_on: bool },
}

fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    socket.write_all(&line)
}
