//! What earlier runs of a program tell of the time that its builds will take.
//!
//! This is kept beside the builds, and goes when they are cleared. It steers `auto` and nothing
//! else, so a note that is stale or cannot be written costs only time.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::policy::{PerTier, Prospect, Tier};
use crate::cache;
use crate::cell::builds::Sources;
use crate::files::write_whole;

const LOADING_S: f64 = 0.005;
const OPENING_GPU_S: f64 = 0.3;
/// Translating a small program and building it for `host`, and what each byte of C adds.
const HOST_BUILD_S: f64 = 1.0;
const HOST_BUILD_S_PER_BYTE: f64 = 1e-5;
/// Compiling clclibc on one core, and its longest file.
const LIBRARY_BUILD_S: f64 = 3.0;
const LIBRARY_FILE_S: f64 = 0.5;
/// On the low side, because `host` works meanwhile.
const GPU_BUILD_S: f64 = 0.7;
/// A program that comes back unchanged is expected to come back this often again.
const EXPECTED_REPEATS: f64 = 10.0;
const LARGEST_GAIN_S: f64 = 3600.0;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Note {
    is_built: bool,
    /// What the runs so far would have gained by the build.
    missed_s: f64,
}

#[derive(Clone, Default)]
pub struct Experience {
    /// Of the program's notes, and of the mark that clclibc is built. None without a cache.
    paths: Option<[PathBuf; 2]>,
    source_bytes: u64,
}

impl Experience {
    pub fn of(sources: &Sources, recording: bool) -> Self {
        let files = || sources.programs().flat_map(|program| &program.files);
        let paths = || -> Result<_> {
            let gpubench = cache::digest(&cache::fingerprint(Path::new("/proc/self/exe")))?;
            let contents: Vec<_> = files().map(|file| cache::fingerprint(file)).collect();
            let programs: Vec<_> = sources.programs().collect();
            let program = cache::digest(&(&gpubench, programs, contents, recording))?;
            let root = cache::root()?;
            Ok([program, gpubench].map(|name| root.join(format!("experience-{name}"))))
        };
        let source_bytes = files().flat_map(fs::metadata).map(|about| about.len()).sum();
        Experience { paths: paths().ok(), source_bytes }
    }

    pub fn is_built(&self, tier: Tier) -> bool {
        self.notes()[tier].is_built
    }

    pub fn prospects(&self, cores: usize) -> PerTier<Prospect> {
        let notes = self.notes();
        let has_library = self.paths.as_ref().is_some_and(|[_, mark]| mark.exists());
        let library_s =
            if has_library { 0.0 } else { LIBRARY_FILE_S.max(LIBRARY_BUILD_S / cores as f64) };
        let host_s = library_s + HOST_BUILD_S + HOST_BUILD_S_PER_BYTE * self.source_bytes as f64;
        let prospect = |tier, opening_s: f64, build_s: f64| Prospect {
            preparation_s: opening_s + if notes[tier].is_built { 0.0 } else { build_s },
            patience_s: notes[tier].missed_s * EXPECTED_REPEATS,
            ..Prospect::default()
        };
        let host = prospect(Tier::Host, LOADING_S, host_s);
        PerTier([Prospect::default(), host, prospect(Tier::Gpu, OPENING_GPU_S, GPU_BUILD_S)])
    }

    /// A build that was refused starts to earn its next try from nothing.
    pub fn note_attempt(&self, tier: Tier, is_built: bool) {
        self.change(tier, |_| Note { is_built, missed_s: 0.0 });
    }

    /// A run did without the tier's build, and the tier would have run its cases this much sooner.
    pub fn note_missed(&self, tier: Tier, gain_s: f64) {
        let gain_s =
            gain_s.min(LARGEST_GAIN_S) - if tier == Tier::Gpu { OPENING_GPU_S } else { LOADING_S };
        if gain_s > 0.0 {
            self.change(tier, |note| match note.is_built {
                true => note,
                false => Note { missed_s: note.missed_s + gain_s, ..note },
            });
        }
    }

    fn notes(&self) -> PerTier<Note> {
        let text = self.paths.as_ref().and_then(|[notes, _]| fs::read(notes).ok());
        text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
    }

    fn change(&self, tier: Tier, change: impl FnOnce(Note) -> Note) {
        let Some([path, mark]) = &self.paths else { return };
        let mut notes = self.notes();
        let (old, new) = (notes[tier], change(notes[tier]));
        notes[tier] = new;
        let write = || -> Result<()> {
            write_whole(path, &serde_json::to_vec(&notes)?)?;
            if new.is_built {
                fs::write(mark, "")?;
            }
            Ok(())
        };
        if (old.is_built, old.missed_s) != (new.is_built, new.missed_s) {
            let _ = write();
        }
    }
}
