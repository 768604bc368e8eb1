//! What a launch is given and what it gives back.

use crate::cases::Grade;
use crate::translate::{Shape, Translation};

/// How a case ended on a device. The runtime gets these as `STOP_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Passed,
    /// Finished, with the wrong output or exit status.
    Wrong,
    Trapped,
    /// Touched memory that is not its own.
    Faulted,
    OutOfFuel,
    OutgrewArena,
    OutputTooLong,
    NeedsNative,
    /// Finished, with nothing to check it against.
    Exited,
}

impl Stop {
    pub(super) const NAMED: [(Stop, &'static str); 9] = [
        (Stop::Passed, "PASSED"),
        (Stop::Wrong, "WRONG"),
        (Stop::Trapped, "TRAPPED"),
        (Stop::Faulted, "FAULTED"),
        (Stop::OutOfFuel, "OUT_OF_FUEL"),
        (Stop::OutgrewArena, "OUTGREW_ARENA"),
        (Stop::OutputTooLong, "OUTPUT_TOO_LONG"),
        (Stop::NeedsNative, "NEEDS_NATIVE"),
        (Stop::Exited, "EXITED"),
    ];

    /// The device lacks what the case needs, which says nothing against the program.
    pub fn leaves_device(self) -> bool {
        matches!(self, Stop::OutgrewArena | Stop::OutputTooLong | Stop::NeedsNative)
    }

    fn of_code(code: u8) -> Stop {
        Stop::NAMED.get(usize::from(code)).map_or(Stop::Wrong, |named| named.0)
    }
}

/// What a launch allows each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// How often the first guess at the arena's size is doubled.
    pub doublings: u32,
    /// The size of a slot for captured output, its header included.
    pub slot_words: u32,
    /// Loop iterations and recursive calls.
    pub fuel: u32,
    pub grade: Grade,
    /// First sort the cases, so that similar ones run side by side.
    pub grouped: bool,
    /// The cases are long, and would hold each other up in a warp. As few as possible share one.
    pub apart: bool,
}

/// Everything about a cell that stays the same from launch to launch.
pub struct Task {
    pub program: Translation,
    pub reference: Option<Translation>,
    /// Capture the program's behaviour instead of checking it.
    pub recording: bool,
    pub loose_newlines: bool,
    pub default_exit: u8,
    pub shared_files: Vec<u8>,
    /// A guess at what a case's arguments and its declared heap take in its arena.
    pub case_size: u32,
    /// What the suite asks an OpenCL device to start with.
    pub grade: Option<Grade>,
}

/// One program's run over a batch.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub translation: &'a Translation,
    pub captures: bool,
}

/// As `Launch` in `runtime/run_case.h`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Launch {
    pub count: u32,
    pub record_words: u32,
    pub slot_words: u32,
    pub arena_size: u32,
    pub fuel: u32,
    pub default_exit: u32,
    pub shared_files_size: u32,
    pub thread_count: u32,
    pub is_ordered: u32,
    pub spacing_shift: u32,
}

impl Task {
    pub const MAX_ARENA_SIZE: u32 = 128 << 20;
    /// The red zone and the runtime's own margins.
    const ARENA_OVERHEAD: u32 = 192;

    /// The reference, if any, runs first and leaves its output in the slots.
    pub(super) fn passes(&self) -> impl Iterator<Item = Pass<'_>> {
        let reference =
            self.reference.iter().map(|translation| Pass { translation, captures: true });
        reference.chain([Pass { translation: &self.program, captures: self.recording }])
    }

    pub fn arena_can_grow(&self, effort: Effort) -> bool {
        self.passes()
            .any(|pass| self.arena_size(pass.translation.shape, effort) < Self::MAX_ARENA_SIZE)
    }

    /// Of the larger program.
    pub fn code_size(&self) -> u64 {
        self.passes().map(|pass| pass.translation.shape.code_size as u64).max().unwrap_or(0)
    }

    /// Whether this many cases repay a GPU driver's time for the tuned build.
    pub fn repays_tuning(&self, case_count: u64) -> bool {
        super::grades::on_gpu(self.code_size(), case_count) == Grade::Tuned
    }

    pub fn slot_words(&self, effort: Effort) -> usize {
        if self.recording || self.reference.is_some() { effort.slot_words as usize } else { 0 }
    }

    fn arena_size(&self, shape: Shape, effort: Effort) -> u32 {
        let parts = [shape.globals_size, shape.working_size, self.case_size, Self::ARENA_OVERHEAD];
        let guess = parts.map(u64::from).iter().sum::<u64>().next_power_of_two().max(512);
        (guess << effort.doublings).min(Self::MAX_ARENA_SIZE.into()) as u32
    }

    pub(super) fn launch(&self, pass: Pass, effort: Effort) -> Launch {
        Launch {
            slot_words: self.slot_words(effort) as u32,
            arena_size: self.arena_size(pass.translation.shape, effort),
            fuel: effort.fuel,
            default_exit: self.default_exit.into(),
            shared_files_size: self.shared_files.len() as u32,
            ..Launch::default()
        }
    }

    /// With room for an unaligned read at its end.
    pub(super) fn image(&self, pass: Pass) -> Vec<u8> {
        let mut image = [&pass.translation.image[..], &self.shared_files].concat();
        image.resize(image.len().next_multiple_of(16) + 16, 0);
        image
    }
}

/// The output and exit status of each case of a batch that was recorded.
#[derive(Default)]
pub struct Captured {
    slots: Vec<u32>,
    slot_words: usize,
}

impl Captured {
    /// Only for a case that is no suspect.
    pub fn get(&self, index: usize) -> (&[u8], u8) {
        let slot = &self.slots[index * self.slot_words..][..self.slot_words];
        (&bytemuck::cast_slice(&slot[2..])[..slot[1] as usize], (slot[0] >> 8) as u8)
    }
}

#[derive(Default)]
pub struct Findings {
    /// The cases that neither passed nor were recorded, in order.
    pub suspects: Vec<(usize, Stop)>,
    pub captured: Captured,
}

impl Findings {
    pub(super) fn of_verdicts(verdicts: &[u8]) -> Self {
        const GROUP: usize = 256;
        let groups = verdicts.chunks(GROUP).enumerate();
        let with_suspects =
            groups.filter(|(_, group)| group.iter().fold(0, |any, code| any | code) != 0);
        let codes = with_suspects.flat_map(|(number, group)| (number * GROUP..).zip(group));
        let suspects = codes.map(|(index, &code)| (index, Stop::of_code(code)));
        Findings {
            suspects: suspects.filter(|suspect| suspect.1 != Stop::Passed).collect(),
            ..Self::default()
        }
    }

    pub(super) fn of_slots(slots: Vec<u32>, slot_words: usize) -> Self {
        let stops = slots.iter().step_by(slot_words).map(|&header| Stop::of_code(header as u8));
        let suspects = stops.enumerate().filter(|suspect| suspect.1 != Stop::Exited).collect();
        Findings { suspects, captured: Captured { slots, slot_words } }
    }
}
