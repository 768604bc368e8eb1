//! Cases per second of the readers, the generator, the writer and `native`.
//!
//! `cargo bench --bench cases`

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use gpubench::cases::{Case, CasesSpec, Generator, ReadOptions, Source, write_recorded};
use gpubench::native::Native;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rayon::prelude::*;

const CASES: u64 = 2_000_000;
const NATIVE_CASES: u64 = 2000;
const ROUNDS: usize = 3;
const TWELVE_ARGS: &str = "{count: 1e9, args: [{from: -100, to: 1000}, [0, 1], [0, 1], \
    {from: 0, to: 6000, repeat: 3}, {from: 0, to: 3}, {from: 0, to: 999, repeat: 2}, \
    {from: 0, to: 2, repeat: 3}]}";

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let generator = Generator::new(&serde_saphyr::from_str(TWELVE_ARGS)?)?;
    generate(&generator)?;
    for name in ["words.txt", "plain.csv", "quoted.csv", "recorded.jsonl"] {
        let path = folder.path().join(name);
        write_cases(&generator, &path)?;
        report(&format!("read {name}"), CASES, || read(&path))?;
        fs::remove_file(path)?;
    }
    run_natively(&generator, folder.path())
}

/// Prints the best of a few rounds, by the clock and by the processor time that all threads and
/// processes took. Other work on the machine disturbs the second less.
fn report(what: &str, cases: u64, mut work: impl FnMut() -> Result<()>) -> Result<()> {
    let (mut by_clock, mut by_core) = (0f64, 0f64);
    for _ in 0..ROUNDS {
        let (start, used) = (Instant::now(), processor_seconds()?);
        work()?;
        by_clock = by_clock.max(cases as f64 / start.elapsed().as_secs_f64());
        by_core = by_core.max(cases as f64 / (processor_seconds()? - used));
    }
    Ok(writeln!(std::io::stdout(), "{what:<24}{by_clock:>11.0} cases/s{by_core:>11.0} per core")?)
}

fn processor_seconds() -> Result<f64> {
    let usages = [getrusage(UsageWho::RUSAGE_SELF)?, getrusage(UsageWho::RUSAGE_CHILDREN)?];
    let times = usages.iter().map(|usage| usage.user_time() + usage.system_time());
    Ok(times.map(|time| time.num_microseconds() as f64 / 1e6).sum())
}

fn generate(generator: &Generator) -> Result<()> {
    report("generate", CASES, || {
        (0..CASES)
            .step_by(4000)
            .for_each(|first| drop(black_box(generator.block(first..first + 4000))));
        Ok(())
    })?;
    let cases: Vec<_> = (0..1000).map(|index| generator.case(index)).collect();
    let mut text = Vec::new();
    report("write_recorded", CASES, || {
        for case in cases.iter().cycle().take(CASES as usize) {
            text.clear();
            write_recorded(black_box(&mut text), case, b"1\n", 0, "gpu");
        }
        Ok(())
    })
}

fn write_cases(generator: &Generator, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    if path.extension().is_some_and(|extension| extension == "csv") {
        writeln!(file, "a,b,c,d,e,f,g,h,i,j,k,l,stdout")?;
    }
    for case in (0..CASES).map(|index| generator.case(index)) {
        let mut line = Vec::new();
        match path.file_stem().and_then(|stem| stem.to_str()) {
            Some("words") => line = [case.args.join(&b' '), b"\n".into()].concat(),
            Some("plain") => line = [case.args.join(&b','), b",1\n".into()].concat(),
            Some("quoted") => line = [case.args.join(&b','), b",\"1\n2\"\n".into()].concat(),
            _ => write_recorded(&mut line, &case, b"1\n", 0, "native"),
        }
        file.write_all(&line)?;
    }
    Ok(file.flush()?)
}

fn read(path: &Path) -> Result<()> {
    let options = ReadOptions { has_oracle: true, attach_files: false };
    let Source::Stored(mut reader) = CasesSpec::from_file(path).open(options)? else {
        bail!("a file is stored");
    };
    let mut count = 0;
    while let blocks @ [_, ..] = &reader.next_blocks()?[..] {
        count += blocks.iter().map(|block| block.len() as u64).sum::<u64>();
    }
    ensure!(count == CASES, "read {count} cases");
    Ok(())
}

fn run_natively(generator: &Generator, folder: &Path) -> Result<()> {
    let cases: Vec<Case> = (0..NATIVE_CASES).map(|index| generator.case(index)).collect();
    let lines = folder.join("lines");
    fs::write(
        &lines,
        cases.iter().map(|case| case.args.join(&b' ')).collect::<Vec<_>>().join(&b'\n'),
    )?;
    for (kind, call) in [("", "0"), (", can write", "argc > 99 && fopen(*argv, \"w\")")] {
        let (source, binary) = (folder.join("echo.c"), folder.join("echo"));
        let main = format!("int main(int argc, char **argv) {{ puts(argv[1]); return {call}; }}");
        fs::write(&source, format!("#include <stdio.h>\n{main}\n"))?;
        ensure!(
            Command::new("cc").args(["-O2", "-o"]).args([&binary, &source]).status()?.success()
        );
        let native = Native::new(&binary, &CasesSpec::from_file(&lines))?;
        report(&format!("native{kind}"), NATIVE_CASES, || {
            cases.par_iter().try_for_each(|case| native.run(case).map(drop))
        })?;
        report(&format!("xargs -P{kind}"), NATIVE_CASES, || {
            let mut xargs = Command::new("xargs");
            xargs.args(["-n", "12", "-P", &rayon::current_num_threads().to_string()]).arg(&binary);
            ensure!(xargs.stdin(File::open(&lines)?).stdout(Stdio::null()).status()?.success());
            Ok(())
        })?;
    }
    Ok(())
}
