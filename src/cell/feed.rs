//! Cuts a source of cases into batches, reading ahead on another thread.

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};

use anyhow::Result;

use super::Progress;
use super::outcome::BadInput;
use crate::cases::{Block, CasesSpec, Generator, ReadOptions, Reader, Source};
use crate::device::{Batch, Slice};

/// How many reads may wait for the device. This bounds the memory that a large file takes.
const READS_AHEAD: usize = 4;

/// Some blocks, and the part of the source that has been read with them.
type Read = Result<(Vec<Block>, f64)>;

pub struct Feed {
    supply: Supply,
    taken: u64,
}

enum Supply {
    Generated(Arc<Generator>),
    Stored(Stored),
}

struct Stored {
    reads: mpsc::Receiver<Read>,
    waiting: VecDeque<Slice>,
    count_read: u64,
    with_stdout: u64,
    fraction_read: f64,
}

impl Feed {
    pub fn open(spec: &CasesSpec, options: ReadOptions) -> Result<Self> {
        let supply = match spec.open(options).map_err(BadInput)? {
            Source::Generated(generator) => Supply::Generated(Arc::new(generator)),
            Source::Stored(reader) => {
                let mut stored = Stored {
                    reads: read_ahead(reader),
                    waiting: VecDeque::new(),
                    count_read: 0,
                    with_stdout: 0,
                    fraction_read: 0.0,
                };
                stored.refill()?;
                Supply::Stored(stored)
            }
        };
        Ok(Feed { supply, taken: 0 })
    }

    pub fn generator(&self) -> Option<Arc<Generator>> {
        match &self.supply {
            Supply::Generated(generator) => Some(generator.clone()),
            Supply::Stored(_) => None,
        }
    }

    /// An estimate, until a file has been read to its end.
    pub fn total(&self) -> u64 {
        match &self.supply {
            Supply::Generated(generator) => generator.count(),
            Supply::Stored(stored) => {
                (stored.count_read as f64 / stored.fraction_read.clamp(1e-9, 1.0)) as u64
            }
        }
    }

    pub fn progress(&self, cases_done: u64) -> Progress {
        Progress { cases_done, fraction: (cases_done as f64 / self.total().max(1) as f64).min(1.0) }
    }

    /// How many of the cases read so far state their expected output.
    pub fn with_stdout(&self) -> u64 {
        match &self.supply {
            Supply::Generated(_) => 0,
            Supply::Stored(stored) => stored.with_stdout,
        }
    }

    /// The bytes that the arguments and `argv` of a few cases take, at most.
    pub fn arguments_size(&self) -> u32 {
        const SAMPLE: usize = 256;
        let slice = match &self.supply {
            Supply::Generated(generator) => {
                let count = generator.count();
                Some(Slice::whole(generator.block(count.saturating_sub(SAMPLE as u64)..count)))
            }
            Supply::Stored(stored) => stored.waiting.front().cloned(),
        };
        let records = slice.iter().flat_map(|slice| {
            slice.range.clone().take(SAMPLE).map(|index| slice.block.record(index))
        });
        let sizes = records
            .map(|record| record.args.len() + 8 * memchr::memchr_iter(0, record.args).count());
        sizes.max().unwrap_or(0) as u32
    }

    /// At least one case, unless none is left. Each case also takes `slot_words` of `most_bytes`.
    pub fn take(
        &mut self,
        most_cases: usize,
        most_bytes: usize,
        slot_words: usize,
    ) -> Result<Option<Batch>> {
        let batch = match &mut self.supply {
            Supply::Generated(generator) => {
                let fitting = most_bytes / 4 / (generator.record_words() + slot_words);
                let count =
                    (generator.count() - self.taken).min(fitting.clamp(1, most_cases) as u64);
                (count > 0)
                    .then(|| Batch::generated(generator.clone(), self.taken..self.taken + count))
            }
            Supply::Stored(stored) => {
                let slices = stored.take(most_cases, most_bytes / 4, slot_words)?;
                (!slices.is_empty()).then(|| Batch::stored(slices))
            }
        };
        self.taken += batch.as_ref().map_or(0, |batch| batch.count() as u64);
        Ok(batch)
    }
}

impl Stored {
    /// False at the end.
    fn refill(&mut self) -> Result<bool> {
        let Ok(read) = self.reads.recv() else { return Ok(false) };
        let (blocks, fraction_read) = read.map_err(BadInput)?;
        self.fraction_read = if blocks.is_empty() { 1.0 } else { fraction_read };
        for block in blocks {
            self.count_read += block.len() as u64;
            self.with_stdout += block.with_stdout() as u64;
            self.waiting.push_back(Slice::whole(block));
        }
        Ok(!self.waiting.is_empty())
    }

    fn take(
        &mut self,
        mut cases_left: usize,
        mut words_left: usize,
        slot_words: usize,
    ) -> Result<Vec<Slice>> {
        let mut slices = Vec::new();
        while cases_left > 0 && (!self.waiting.is_empty() || self.refill()?) {
            let next = &mut self.waiting[0];
            let available = next.range.len();
            let words_each = next.words().len().div_ceil(available) + 1 + slot_words;
            let count = (words_left / words_each)
                .max(slices.is_empty().into())
                .min(cases_left)
                .min(available);
            if count == 0 {
                break;
            }
            slices.push(next.part(0..count));
            next.range.start += count;
            self.waiting.pop_front_if(|next| next.range.is_empty());
            cases_left -= count;
            words_left = words_left.saturating_sub(count * words_each);
        }
        Ok(slices)
    }
}

fn read_ahead(mut reader: Reader) -> mpsc::Receiver<Read> {
    let (sender, receiver) = mpsc::sync_channel(READS_AHEAD);
    std::thread::spawn(move || {
        loop {
            // A reader that died must not look like the end of the cases.
            let read =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| reader.next_blocks()));
            let read = read.unwrap_or_else(|_| Err(anyhow::anyhow!("reading the cases failed")));
            let has_more = read.as_ref().is_ok_and(|blocks| !blocks.is_empty());
            if sender.send(read.map(|blocks| (blocks, reader.fraction_read()))).is_err()
                || !has_more
            {
                return;
            }
        }
    });
    receiver
}
