//! Puts a translation and the runtime together into the text that a device's compiler gets.

use std::fmt::Write;

use super::launch::Stop;
use crate::cases::{DEVICE_SOURCE, PROGRAM_NAME};
use crate::translate::layout::{ARENA_BASE, CONSTANTS_BASE};
use crate::translate::{Form, Translation};

const OPENCL: &str = include_str!("runtime/opencl.h");
const RECORD: &str = include_str!("runtime/record.h");

/// In instructions. Made into one function, a larger program takes clang many times as long.
const LARGEST_INLINED_ON_HOST: usize = 5000;

pub(super) const HELPER_WORK_GROUP: usize = 128;
pub(super) const BUCKET_COUNT: usize = 1 << 16;

/// The words of the buffer through which an OpenCL launch's threads share work and report.
#[derive(Clone, Copy)]
pub(super) enum Counter {
    NextCaptured,
    NextChecked,
    HasSuspects,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Host {
        form: Form,
        /// Without it, arenas may have any size.
        fixed_arena_size: Option<u32>,
    },
    OpenCl {
        form: Form,
        /// Without it, arenas lie in a global buffer and may have any size.
        private_arena_size: Option<u32>,
        /// How many threads' arenas are interleaved in that buffer.
        lanes: u32,
    },
}

impl Target {
    /// The build for `host` that takes every case.
    pub const GENERAL_HOST: Target = Target::Host { form: Form::General, fixed_arena_size: None };
}

pub fn program_source(
    translation: &Translation,
    target: Target,
    captures: bool,
    loose_newlines: bool,
) -> String {
    let shape = translation.shape;
    let mut name = [0; 8];
    name[..PROGRAM_NAME.len()].copy_from_slice(PROGRAM_NAME.as_bytes());

    let mut text = String::from("enum { IN_CONSTANTS, IN_ARENA, IN_EITHER };\n");
    let mut define = |name: &str, value: u64| {
        let suffix = if value > u32::MAX.into() { "ul" } else { "u" };
        let _ = writeln!(text, "#define {name} {value:#x}{suffix}");
    };
    define("ARENA_BASE", ARENA_BASE);
    define("CONSTANTS_BASE", CONSTANTS_BASE);
    define("CONSTANTS_SIZE", shape.constants_size.into());
    define("DATA_SIZE", shape.data_size.into());
    define("GLOBALS_SIZE", shape.globals_size.into());
    define("PROGRAM_NAME_BITS", u64::from_le_bytes(name));
    define("IS_SMALL", (shape.code_size <= LARGEST_INLINED_ON_HOST).into());
    define("CAPTURES", captures.into());
    define("LOOSE_NEWLINES", (loose_newlines && !captures).into());
    for (stop, name) in Stop::NAMED {
        define(&format!("STOP_{name}"), stop as u64);
    }

    if let Target::Host { fixed_arena_size: Some(size), .. }
    | Target::OpenCl { private_arena_size: Some(size), .. } = target
    {
        define("FIXED_ARENA_SIZE", size.into());
    }
    let (form, platform, memory, entry) = match target {
        Target::Host { form, .. } => (
            form,
            include_str!("runtime/host.h"),
            include_str!("runtime/memory_branching.h"),
            include_str!("runtime/run.c"),
        ),
        Target::OpenCl { form, private_arena_size, lanes } => {
            define("COUNTER_NEXT_CAPTURED", Counter::NextCaptured as u64);
            define("COUNTER_NEXT_CHECKED", Counter::NextChecked as u64);
            define("COUNTER_HAS_SUSPECTS", Counter::HasSuspects as u64);
            define("SPECULATIVE", (form == Form::Lockstep).into());
            define("ARENA_LANES", private_arena_size.map_or(lanes, |_| 1).into());
            (form, OPENCL, include_str!("runtime/memory_masked.h"), include_str!("runtime/run.cl"))
        }
    };
    let parts = [
        &text,
        platform,
        include_str!("runtime/case.h"),
        memory,
        include_str!("runtime/arena.h"),
        include_str!("runtime/loops.h"),
        include_str!("runtime/streams.h"),
        translation.text(form),
        RECORD,
        include_str!("runtime/run_case.h"),
        entry,
    ];
    parts.join("\n")
}

/// The kernels that make and sort cases, which are the same for every program.
pub(super) fn helpers_source() -> String {
    let sizes = format!(
        "#define HELPER_WORK_GROUP {HELPER_WORK_GROUP}\n#define BUCKET_COUNT {BUCKET_COUNT}u"
    );
    let kernels = [include_str!("runtime/generate.cl"), include_str!("runtime/group.cl")];
    [&sizes, OPENCL, RECORD, DEVICE_SOURCE, kernels[0], kernels[1]].join("\n")
}
