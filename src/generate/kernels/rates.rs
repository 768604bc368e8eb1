//! How fast each kernel runs, and under what conditions.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::mix::Mix;
use crate::cell::DeviceChoice;
use crate::generate::MAX_CASES;

/// The bytes that a memory or disk kernel works on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct Footprint(pub(super) u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    pub device: String,
    /// How many run at a time.
    pub cases: u64,
    pub memory: Footprint,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rates {
    pub conditions: Conditions,
    /// By kernel code, for all the cases together.
    pub cycles_per_s: BTreeMap<String, f64>,
    /// How many times as long as the rates predict a trial of the workload took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowdown: Option<f64>,
}

/// The heap that the memory kernels can come to, in footprints, as freed blocks are not merged.
const HEAP_FOOTPRINTS: u64 = 6;

impl Conditions {
    pub(super) fn has_batches(&self) -> bool {
        self.device != "native"
    }

    /// Keys of `cases`. A rate holds only for the grade of build and the size of arena that it was
    /// measured with, and for batches that do not overlap.
    pub(super) fn case_keys(&self, mix: &Mix) -> String {
        let allocates = mix.kernels.iter().any(|(kernel, _)| kernel.allocates());
        let heap = if allocates { HEAP_FOOTPRINTS * self.memory.0 } else { 0 };
        format!("grade: general, steady: true, heap: {}", heap.min(u32::MAX.into()))
    }

    /// A value for `run.iterate` that runs `cases` cases at a time on the device.
    pub(super) fn iterate(&self) -> Result<String> {
        let device = serde_json::to_string(&self.device)?;
        Ok(format!("{{device: {{values: [{device}]}}, batch: {{values: [{}]}}}}", self.cases))
    }
}

impl Rates {
    /// Those of an ordinary processor core, which balance a workload that was not calibrated.
    pub(super) fn nominal() -> Self {
        let text = include_str!("../../../templates/generate/rates.json");
        serde_json::from_str(text).expect("the built-in rates are valid")
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let text = fs::read_to_string(path)?;
            let rates: Rates = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
            let Conditions { device, cases, .. } = &rates.conditions;
            device.parse::<DeviceChoice>().map_err(anyhow::Error::msg)?;
            ensure!((1..=MAX_CASES).contains(cases), "`cases` is not from 1 to {MAX_CASES}");
            for (code, rate) in &rates.cycles_per_s {
                ensure!(*rate > 0.0, "the rate of {code} is not positive");
            }
            ensure!(rates.slowdown.is_none_or(|it| it > 0.0), "`slowdown` is not positive");
            Ok(rates)
        };
        read().with_context(|| format!("cannot read the rates in {}", path.display()))
    }

    pub fn to_json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}

/// Four, which is more than a measurement has, and few enough to be read back exactly.
pub(super) fn significant_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().expect("a number was printed")
}

impl TryFrom<u64> for Footprint {
    type Error = &'static str;

    fn try_from(bytes: u64) -> Result<Self, Self::Error> {
        let is_allowed = (1 << 10..=1 << 30).contains(&bytes);
        is_allowed.then_some(Footprint(bytes)).ok_or("the footprint must be from 1K to 1G")
    }
}

impl FromStr for Footprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let malformed = "expected a size such as 4096, 64K, 16M or 1G";
        let digits = text.trim_end_matches(char::is_alphabetic);
        let unit: u64 = match &*text[digits.len()..].to_ascii_uppercase() {
            "" | "B" => 1,
            "K" | "KB" | "KIB" => 1 << 10,
            "M" | "MB" | "MIB" => 1 << 20,
            "G" | "GB" | "GIB" => 1 << 30,
            _ => return Err(malformed),
        };
        unit.saturating_mul(digits.trim().parse().map_err(|_| malformed)?).try_into()
    }
}
