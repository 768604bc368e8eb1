//! Shares a run time out as whole cycles of kernels, and whole batches of cases.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

/// Rounding to whole cycles may take this much of the 20% that a run time may be out by.
const ROUNDING_ALLOWED: f64 = 0.1;
/// Below this, having more batches matters more.
const ROUNDING_IGNORED: f64 = 0.02;
/// On a device a run is many batches of short cases where it can be: a launch cannot be
/// interrupted, a case's loop iterations are limited, and the first batch may have to run twice.
const SHORT_CASE_S: f64 = 0.25;
const USUAL_BATCHES: u64 = 16;

pub(super) struct Pace {
    /// For each kernel of the mix.
    pub cycles: Vec<u64>,
    pub batches: u64,
    pub expected_s: f64,
}

/// Gives every site the same time.
pub(super) struct Pacer<'a> {
    /// For each kernel of the mix: the cycles that one case completes in a second.
    pub rates: Vec<f64>,
    /// For each kernel of the mix: how many of its sites are visited how often.
    pub sites: &'a [BTreeMap<u64, u64>],
    pub has_batches: bool,
}

impl Pacer<'_> {
    /// An error if whole cycles do not come near that time.
    pub fn within(&self, seconds: f64) -> Result<Pace> {
        let pace = self.nearest(seconds);
        ensure!(
            (pace.expected_s / seconds - 1.0).abs() <= ROUNDING_ALLOWED,
            "{} kernels cannot share {seconds} s: in whole cycles they take {:.3} s; \
             ask for fewer lines, less memory, or about {:.2} s or more",
            self.site_count(),
            pace.expected_s,
            2.0 * self.shortest_even_s()
        );
        Ok(pace)
    }

    pub fn nearest(&self, seconds: f64) -> Pace {
        let for_short_cases = (seconds / SHORT_CASE_S).ceil() as u64;
        let most = if self.has_batches { for_short_cases.max(USUAL_BATCHES) } else { 1 };
        let error = |pace: &Pace| (pace.expected_s / seconds - 1.0).abs().max(ROUNDING_IGNORED);
        let site_s = seconds / self.site_count() as f64;
        let paces = (1..=most).rev().map(|batches| self.pace(site_s / batches as f64, batches));
        paces.min_by(|a, b| error(a).total_cmp(&error(b))).expect("there is at least one batch")
    }

    /// The least time in which every site can have the same.
    pub fn shortest_even_s(&self) -> f64 {
        let sites_s = self.visited().map(|(kernel, visits, _)| visits as f64 / self.rates[kernel]);
        sites_s.fold(0.0, f64::max) * self.site_count() as f64
    }

    pub fn pace(&self, site_s: f64, batches: u64) -> Pace {
        let cycles: Vec<_> =
            self.rates.iter().map(|rate| ((rate * site_s).round() as u64).max(1)).collect();
        let time_of = |(kernel, visits, count): (usize, u64, u64)| {
            (cycles[kernel].div_ceil(visits) * visits) as f64 * count as f64 / self.rates[kernel]
        };
        let expected_s = batches as f64 * self.visited().map(time_of).sum::<f64>();
        Pace { cycles, batches, expected_s }
    }

    fn site_count(&self) -> u64 {
        self.visited().map(|(_, _, count)| count).sum()
    }

    /// Each is a kernel, a number of visits, and how many such sites there are.
    fn visited(&self) -> impl Iterator<Item = (usize, u64, u64)> {
        let by_kernel = self.sites.iter().enumerate();
        by_kernel
            .flat_map(|(kernel, by_visits)| by_visits.iter().map(move |(&v, &n)| (kernel, v, n)))
    }
}
