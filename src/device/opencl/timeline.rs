//! When the device was doing what, by its own clock.

use std::ops::Range;

use anyhow::Result;
use opencl3::event::Event;

use crate::results::Timing;

#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    Upload,
    Kernel,
    Download,
}

#[derive(Default)]
pub struct Timeline {
    /// In nanoseconds.
    spans: Vec<(Activity, Range<u64>)>,
    /// What older spans came to. A long cell must not keep them all.
    settled: Timing,
}

impl Timeline {
    const MOST_SPANS: usize = 1 << 16;

    /// An error if the command failed.
    pub fn add(&mut self, activity: Activity, event: &Event) -> Result<()> {
        event.wait()?;
        self.spans
            .push((activity, event.profiling_command_start()?..event.profiling_command_end()?));
        if self.spans.len() >= Self::MOST_SPANS {
            let mut settled = Timing::default();
            self.add_to(&mut settled);
            *self = Timeline { spans: Vec::new(), settled };
        }
        Ok(())
    }

    pub fn add_to(&self, timing: &mut Timing) {
        let seconds = |wanted: Option<Activity>| {
            let spans =
                self.spans.iter().filter(|span| wanted.is_none_or(|wanted| span.0 == wanted));
            covered(spans.map(|span| span.1.clone()).collect()) as f64 / 1e9
        };
        timing.upload_s += self.settled.upload_s + seconds(Some(Activity::Upload));
        timing.kernel_s += self.settled.kernel_s + seconds(Some(Activity::Kernel));
        timing.download_s += self.settled.download_s + seconds(Some(Activity::Download));
        timing.busy_s += self.settled.busy_s + seconds(None);
    }
}

/// The length of the union.
fn covered(mut spans: Vec<Range<u64>>) -> u64 {
    spans.sort_by_key(|span| span.start);
    let mut reached = 0;
    let lengths = spans.into_iter().map(|span| {
        let length = span.end.saturating_sub(span.start.max(reached));
        reached = reached.max(span.end);
        length
    });
    lengths.sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn overlaps_count_once() {
        assert_eq!(super::covered(vec![20..30, 0..10, 5..12, 6..7]), 22);
    }
}
