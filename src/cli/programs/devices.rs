//! `gpubench devices`.

use std::io::Write;

use anyhow::Result;

use crate::cell::DeviceChoice;
use crate::device::opencl::{Found, find_all};
use crate::text::printable;
use crate::translate::Toolchain;

pub fn run() -> Result<()> {
    let toolchain = Toolchain::find();
    let devices = find_all();
    let mut rows = Vec::new();
    let mut gpu_count = 0;
    for (position, found) in devices.iter().enumerate() {
        let choice = match (found.is_gpu, position) {
            (true, _) => DeviceChoice::Gpu(gpu_count),
            (false, 0) => DeviceChoice::OpenCl(String::new()),
            (false, _) => DeviceChoice::OpenCl(found.name.clone()),
        };
        gpu_count += usize::from(found.is_gpu);
        rows.push((choice.to_string(), toolchain.is_ok(), describe(found)));
    }
    if gpu_count == 0 {
        let advice =
            "install the card's OpenCL driver, such as nvidia-opencl-icd or intel-opencl-icd";
        rows.push(("gpu".to_owned(), false, advice.to_owned()));
    }
    if devices.is_empty() {
        rows.push((
            "opencl".to_owned(),
            false,
            "for one that runs on the CPU, `apt install pocl-opencl-icd`".to_owned(),
        ));
    }
    let cores = rayon::current_num_threads();
    rows.push((
        "host".to_owned(),
        toolchain.is_ok(),
        format!("the translated program, in process, on {cores} cores"),
    ));
    rows.push(match which::which("cc") {
        Ok(compiler) => (
            "native".to_owned(),
            true,
            format!("a process for each case, built by {}", compiler.display()),
        ),
        Err(_) => (
            "native".to_owned(),
            false,
            "every device needs a C compiler: `apt install gcc`".to_owned(),
        ),
    });

    let mut out = std::io::stdout().lock();
    let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
    for (name, is_usable, detail) in rows {
        let state = if is_usable { "usable" } else { "missing" };
        writeln!(out, "{}", printable(&format!("{name:width$}  {state:7}  {detail}")))?;
    }
    match toolchain {
        Ok(found) => writeln!(
            out,
            "\nTranslating with {} and {}.",
            found.compiler.display(),
            found.linker.display()
        ),
        Err(missing) => writeln!(out, "\nOnly native is usable: {missing}."),
    }?;
    Ok(())
}

fn describe(found: &Found) -> String {
    let Found { name, platform, driver, compute_units, max_work_group, .. } = found;
    let memory_gib = found.memory as f64 / f64::from(1 << 30);
    format!(
        "{name} ({platform} {driver}): {compute_units} compute units, {memory_gib:.1} GiB, work-groups up to {max_work_group}"
    )
}
