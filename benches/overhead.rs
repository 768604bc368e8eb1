//! What running a test costs: 2,000 tests of `/bin/true`, bank commit included, against
//! `xargs -P2` on the same commands. Run it with `cargo bench --bench overhead`.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

const TESTS: usize = 2_000;
const ROUNDS: usize = 15;
const TARGET_RATIO: f64 = 1.0;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let suite: String =
        (0..TESTS).map(|n| format!("t{n}: {{run: {{program: /bin/true}}}}\n")).collect();
    fs::write(folder.path().join("gpubench.yml"), suite)?;
    fs::write(folder.path().join("arguments"), "x\n".repeat(TESTS))?;
    let mut gpubench = Command::new(env!("CARGO_BIN_EXE_gpubench"));
    gpubench.args(["run", "-j2", "suite:."]).env("GPUBENCH_HOME", folder.path().join("home"));
    let mut xargs = Command::new("xargs");
    xargs.args(["-P2", "-n1", "-a", "arguments", "/bin/true"]);

    // Taking turns spreads the machine's other work over both.
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (command, times) in [&mut gpubench, &mut xargs].into_iter().zip(&mut times) {
            // Cargo's library path would slow the start of every process.
            command.current_dir(folder.path()).env_remove("LD_LIBRARY_PATH").stdout(Stdio::null());
            let started = Instant::now();
            ensure!(command.status()?.success(), "{command:?} failed");
            times.push(started.elapsed().as_secs_f64());
        }
    }
    let [ours, theirs] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    println!("{TESTS} tests, median of {ROUNDS}: gpubench {ours:.3} s, xargs -P2 {theirs:.3} s");
    println!("ratio {:.2} (target: at most {TARGET_RATIO:.2})", ours / theirs);
    Ok(())
}
