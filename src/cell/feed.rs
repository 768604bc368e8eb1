//! Cuts a source of cases into batches, reading ahead on another thread.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, mpsc};

use anyhow::{Result, anyhow, ensure};

use super::outcome::BadInput;
use super::{Progress, heap};
use crate::cases::{CasesSpec, Generator, ReadOptions, Reader, Source};
use crate::device::{Batch, Slice};

/// How much may wait for the device, so that a file is parsed while a driver opens.
const MOST_BYTES_AHEAD: usize = 768 << 20;
/// And no more than one part in this many of the machine's memory.
const MEMORY_SHARE: usize = 16;

/// Some cases, and the share of all that has been read with them.
type Read = Result<(Vec<Slice>, f64)>;

pub struct Feed {
    supply: Supply,
    taken: u64,
}

enum Supply {
    /// With the positions to run.
    Generated(Arc<Generator>, Range<u64>),
    Stored(Stored),
}

struct Stored {
    reads: mpsc::Receiver<Read>,
    /// Tells the reader the size of each read that is taken.
    receipts: mpsc::Sender<usize>,
    waiting: VecDeque<Slice>,
    count_read: u64,
    with_stdout: u64,
    fraction_read: f64,
}

impl Feed {
    pub fn open(spec: &CasesSpec, options: ReadOptions) -> Result<Self> {
        let wanted = spec.part.as_ref().map(|part| part.cases.clone());
        let supply = match spec.open(options).map_err(BadInput)? {
            Source::Generated(generator) => {
                let wanted = wanted.unwrap_or(0..generator.count());
                Supply::Generated(Arc::new(generator), wanted)
            }
            Source::Stored(mut reader) => {
                spec.part.iter().for_each(|part| reader.seek(part.start));
                let (receipts, taken) = mpsc::channel();
                let mut stored = Stored {
                    reads: read_ahead(reader, wanted, taken),
                    receipts,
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
            Supply::Generated(generator, _) => Some(generator.clone()),
            Supply::Stored(_) => None,
        }
    }

    /// An estimate, until a file has been read to its end.
    pub fn total(&self) -> u64 {
        match &self.supply {
            Supply::Generated(_, wanted) => wanted.end - wanted.start,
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
            Supply::Generated(..) => 0,
            Supply::Stored(stored) => stored.with_stdout,
        }
    }

    /// The bytes that the arguments and `argv` of a few cases take, at most.
    pub fn arguments_size(&self) -> u32 {
        const SAMPLE: usize = 256;
        let slice = match &self.supply {
            Supply::Generated(generator, _) => {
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
            Supply::Generated(generator, wanted) => {
                let fitting = most_bytes / 4 / (generator.record_words() + slot_words);
                let first = wanted.start + self.taken;
                let count = (wanted.end - first).min(fitting.clamp(1, most_cases) as u64);
                (count > 0).then(|| Batch::generated(generator.clone(), first..first + count))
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
        let (slices, fraction_read) = read.map_err(BadInput)?;
        let _ = self.receipts.send(size_of_slices(&slices));
        self.fraction_read = if slices.is_empty() { 1.0 } else { fraction_read };
        for slice in slices {
            self.count_read += slice.range.len() as u64;
            self.with_stdout += slice.block.with_stdout(slice.range.clone()) as u64;
            self.waiting.push_back(slice);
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

fn size_of_slices(slices: &[Slice]) -> usize {
    slices.iter().map(|slice| slice.block.memory()).sum()
}

fn read_ahead(
    mut reader: Reader,
    mut wanted: Option<Range<u64>>,
    taken: mpsc::Receiver<usize>,
) -> mpsc::Receiver<Read> {
    heap::keep_freed_blocks();
    let (sender, receiver) = mpsc::channel();
    let memory = nix::sys::sysinfo::sysinfo().map_or(0, |it| it.ram_total() as usize);
    let (most_bytes, mut bytes_ahead) = (MOST_BYTES_AHEAD.min(memory / MEMORY_SHARE), 0);
    let size = wanted.as_ref().map_or(0, |wanted| wanted.end - wanted.start);
    let mut read = move || match &mut wanted {
        None => {
            let slices = reader.next_blocks()?.into_iter().map(Slice::whole).collect();
            Ok((slices, reader.fraction_read()))
        }
        Some(left) => {
            let slices = read_within(&mut reader, left)?;
            Ok((slices, 1.0 - (left.end - left.start) as f64 / size as f64))
        }
    };
    std::thread::spawn(move || {
        loop {
            // A reader that died must not look like the end of the cases.
            let read = std::panic::catch_unwind(std::panic::AssertUnwindSafe(&mut read));
            let read: Read = read.unwrap_or_else(|_| Err(anyhow!("reading the cases failed")));
            let bytes = read.as_ref().map_or(0, |(slices, _)| size_of_slices(slices));
            if sender.send(read).is_err() || bytes == 0 {
                return;
            }
            bytes_ahead += bytes;
            while bytes_ahead > most_bytes {
                let Ok(bytes) = taken.recv() else { return };
                bytes_ahead -= bytes;
            }
        }
    });
    receiver
}

/// The next cases at the positions that are `left`, which shrinks by them.
fn read_within(reader: &mut Reader, left: &mut Range<u64>) -> Result<Vec<Slice>> {
    let mut slices = Vec::new();
    while slices.is_empty() && !left.is_empty() {
        let blocks = reader.next_blocks()?;
        ensure!(!blocks.is_empty(), "the cases changed while they were being run");
        for block in blocks {
            let index = |at: u64| at.saturating_sub(block.first).min(block.len() as u64) as usize;
            let range = index(left.start)..index(left.end);
            left.start += range.len() as u64;
            slices.extend((!range.is_empty()).then(|| Slice { block: Arc::new(block), range }));
        }
    }
    Ok(slices)
}
