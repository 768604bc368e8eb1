//! Loading and planning 150,000 Test Expressions shaped like those of a compiler's suite, as many
//! files and as one. Run it with `cargo bench --bench load`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};

const EXPRESSIONS: usize = 150_000;

fn main() -> Result<()> {
    println!("{EXPRESSIONS} Test Expressions (target: 5 s and under 1,000 MB)");
    // The peak is that of the largest child so far, so the layout that needs less goes first.
    for files in [100, 1] {
        let folder = tempfile::tempdir()?;
        let bytes = write_suite(folder.path(), files)?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_gpubench"));
        command.args(["run", "--dry-run", "-p", "mpi", "suite:."]).current_dir(folder.path());
        let started = Instant::now();
        let output = command.output()?;
        let time_s = started.elapsed().as_secs_f64();
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let jobs = output.stdout.iter().filter(|&&byte| byte == b'\n').count();
        let peak_mb = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() / 1000;
        let size_mb = bytes / 1_000_000;
        println!("{files:>4} files, {size_mb} MB, {jobs} jobs: {time_s:.2} s, {peak_mb} MB");
    }
    Ok(())
}

/// Gives the size in bytes.
fn write_suite(root: &Path, files: usize) -> Result<u64> {
    let mut bytes = 0;
    for part in 0..files {
        let folder = root.join(format!("part{part}"));
        fs::create_dir(&folder)?;
        let mut file = BufWriter::new(File::create(folder.join("pcvs.yml"))?);
        for number in 0..EXPRESSIONS / files {
            write_expression(&mut file, number)?;
        }
        bytes += file.into_inner()?.metadata()?.len();
    }
    Ok(bytes)
}

/// A third of them run, and a sixth look for diagnostics.
fn write_expression(to: &mut impl Write, number: usize) -> Result<()> {
    writeln!(to, "test_program{number}:\n  group: GRPSERIAL\n  build:")?;
    writeln!(to, "    files: '@ROOTPATH@/compilers/torture/execute/program{number}.c'")?;
    writeln!(to, "    sources: {{binary: ./program{number}.exe, cflags: -O2 -fno-builtin -Wall}}")?;
    if number.is_multiple_of(3) {
        writeln!(to, "  run: {{cwd: .}}")?;
    } else if number % 6 == 1 {
        writeln!(to, "  validate:\n    match:")?;
        for line in 1..=6 {
            let expr = format!(r"(^|\n)[^\n]+:{line}:[0-9]+: warning:[^\n]*unused variable[^\n]*");
            writeln!(to, "      line{line}: {{expect: true, expr: '{expr}'}}")?;
        }
    }
    Ok(())
}
