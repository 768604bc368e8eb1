//! Peak resident memory of gpubench and all that it starts.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::runner::{Bench, Suite};
use crate::subject::Subject;

/// The cases of `altitude` that fill 10 GB as CSV.
const CASES_IN_10_GB: u64 = 165_000_000;

pub fn measure(bench: &Bench) -> Result<()> {
    let subject = Subject::build(bench, "altitude")?;
    println!("Peak resident memory of all processes on {}, sampled every 20 ms", bench.device());
    report(bench, &subject.suite(bench.scaled(1_000_000_000))?, "generated")?;
    let suite = subject.suite_from_file("csv", bench.scaled(CASES_IN_10_GB))?;
    let bytes = fs::metadata(suite.folder.join("cases.csv"))?.len();
    report(bench, &suite, &format!("in a file of {:.1} GB", bytes as f64 / 1e9))
}

fn report(bench: &Bench, suite: &Suite, source: &str) -> Result<()> {
    let mut child = bench.run_command(suite, bench.device()).stdout(Stdio::null()).spawn()?;
    let mut peak_kb = 0;
    while child.try_wait()?.is_none() {
        peak_kb = peak_kb.max(resident_kb(&processes()?, child.id().into()));
        std::thread::sleep(Duration::from_millis(20));
    }
    ensure!(child.wait()?.success(), "the run failed");
    println!("  {} cases {source}: {} MB", suite.last_result()?.cases.total, peak_kb / 1024);
    Ok(())
}

struct Process {
    id: u64,
    parent: u64,
    resident_kb: u64,
}

fn processes() -> Result<Vec<Process>> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let status = fs::read_to_string(entry.path().join("status")).ok()?;
        let field = |name| status.split_once(name)?.1.split_whitespace().next()?.parse().ok();
        Some(Process { id, parent: field("PPid:")?, resident_kb: field("VmRSS:")? })
    };
    Ok(fs::read_dir("/proc")?.flatten().filter_map(read).collect())
}

/// Of a process and its descendants.
fn resident_kb(all: &[Process], id: u64) -> u64 {
    let own = all.iter().filter(|process| process.id == id).map(|process| process.resident_kb);
    let children = all.iter().filter(|process| process.parent == id);
    own.chain(children.map(|child| resident_kb(all, child.id))).sum()
}
