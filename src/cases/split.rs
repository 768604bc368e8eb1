//! Reads a text file of cases on all cores.
//!
//! Each task takes the records that start in its own range of bytes. It has to guess where the
//! first one starts, because a line break may be quoted. The pieces are then joined in order, and
//! one that does not start where the last ended is read again from there.

use std::cell::Cell;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Error, Result, anyhow, bail, ensure};
use memchr::{memchr, memchr_iter, memrchr};
use rayon::prelude::*;

use super::draft::{Draft, Rules};
use super::files::open_regular;
use super::forms::{BOM, Form, Step};
use super::limits::{BLOCK_BYTES, LINE_BYTES, MIB};
use super::{Block, Bookmark};

const RANGE_BYTES: u64 = 512 * 1024;
/// Read beyond a range, so that its last record usually needs no second read.
const OVERLAP_BYTES: usize = 4096;
/// A wrong guess at the start of a record shows within this many records.
const PROOF_RECORDS: usize = 4;
const GUESSES: usize = 256;

thread_local! {
    /// Kept from task to task, so that its pages stay mapped and in the cache.
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// An open file, and how far it has been read.
pub struct TextFile {
    path: PathBuf,
    file: File,
    size: u64,
    position: u64,
    lines_read: u64,
}

impl TextFile {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, size) = open_regular(path)?;
        let mut start = [0; 3];
        file.read_at(&mut start, 0)?;
        let is_utf16 = matches!(start, [0xFF, 0xFE, _] | [0xFE, 0xFF, _]);
        ensure!(!is_utf16, "{}:1: the file is UTF-16; save it as UTF-8", path.display());
        let position = if start == BOM { BOM.len() as u64 } else { 0 };
        Ok(TextFile { path: path.to_owned(), file, size, position, lines_read: 0 })
    }

    /// Shows `read` the text up to its first record, and moves past that. False at the end.
    pub fn read_one(&mut self, mut read: impl FnMut(&[u8]) -> Result<Step>) -> Result<bool> {
        let mut window = Window::new(self, self.position + 1, LINE_BYTES);
        let mut position = self.position;
        let mut lines = 0;
        let mut found = false;
        while !found && position < self.size {
            let step = window.step(position, &mut read).map_err(|e| self.locate(e, lines))?;
            lines += window.count_lines(position..position + step.size as u64);
            position += step.size as u64;
            found = step.is_case;
        }
        drop(window);
        self.position = position;
        self.lines_read += lines;
        Ok(found)
    }

    fn locate(&self, error: Error, further_lines: u64) -> Error {
        error.context(format!("{}:{}", self.path.display(), self.lines_read + further_lines + 1))
    }

    fn read_piece(&self, form: &impl Form, rules: &Rules, task: Task) -> Piece {
        let may_be_lost = task.guess && form.quotes_line_breaks();
        let reach = if may_be_lost { BLOCK_BYTES } else { LINE_BYTES };
        let mut window = Window::new(self, task.range.end, reach);
        if !task.guess {
            return window.read_records(form, rules, task.range.start);
        }
        let mut piece = Piece::default();
        let mut after = task.range.start - 1;
        for _ in 0..if may_be_lost { GUESSES } else { 1 } {
            let Some(start) = window.next_line(after) else { break };
            piece = window.read_records(form, rules, start);
            if piece.error.is_none() || piece.block.len() >= PROOF_RECORDS {
                break;
            }
            after = start;
        }
        piece
    }
}

/// The whole lines of a stretch of the file. The file's last line always has its newline here.
struct Window<'a> {
    file: &'a TextFile,
    /// Records that start here or later are another task's.
    end: u64,
    /// The size of the longest record to look for.
    reach: usize,
    buffer: Vec<u8>,
    base: u64,
    loaded: usize,
    whole_lines: usize,
}

impl<'a> Window<'a> {
    fn new(file: &'a TextFile, end: u64, reach: usize) -> Self {
        let buffer = SPARE_BUFFER.take();
        Window { file, end, reach, buffer, base: u64::MAX, loaded: 0, whole_lines: 0 }
    }

    #[inline]
    fn text(&self, from: u64) -> &[u8] {
        let start = from.checked_sub(self.base).unwrap_or(u64::MAX);
        self.buffer.get(start as usize..self.whole_lines).unwrap_or_default()
    }

    /// Loads more of what follows `from` than was there.
    #[cold]
    fn extend(&mut self, from: u64) -> Result<()> {
        let had = match from.checked_sub(self.base) {
            Some(skipped) => self.loaded.saturating_sub(skipped as usize),
            None => 0,
        };
        let left = (self.file.size - from) as usize;
        ensure!(had < left, "a quote is never closed");
        if had > self.reach {
            bail!("the line is over the limit of {} MiB, or a quote is open", self.reach / MIB);
        }
        let wanted = (self.end.saturating_sub(from) as usize + OVERLAP_BYTES).max(4 * had);
        let size = wanted.min(self.reach + 1).min(left);
        if self.buffer.len() <= size {
            self.buffer = vec![0; size + OVERLAP_BYTES];
        }
        (self.base, self.loaded, self.whole_lines) = (from, 0, 0);
        let read = self.file.file.read_exact_at(&mut self.buffer[..size], from);
        read.map_err(|error| anyhow!("cannot read on: {error}"))?;
        let lacks_newline = size == left && self.buffer[size - 1] != b'\n';
        self.buffer[size] = b'\n';
        let text = &self.buffer[..size + usize::from(lacks_newline)];
        self.whole_lines = memrchr(b'\n', text).map_or(0, |last| last + 1);
        self.loaded = size;
        Ok(())
    }

    /// The start of the first line after `position`, if it is in this task's range.
    fn next_line(&mut self, position: u64) -> Option<u64> {
        if self.text(position).is_empty() {
            self.extend(position).ok()?;
        }
        let start = position + memchr(b'\n', self.text(position))? as u64 + 1;
        (start < self.end).then_some(start)
    }

    #[inline]
    fn step(&mut self, at: u64, mut read: impl FnMut(&[u8]) -> Result<Step>) -> Result<Step> {
        loop {
            let text = self.text(at);
            let step = if text.is_empty() { Step::INCOMPLETE } else { read(text)? };
            if step != Step::INCOMPLETE {
                return Ok(step);
            }
            self.extend(at)?;
        }
    }

    fn count_lines(&self, range: Range<u64>) -> u64 {
        let text = &self.text(range.start)[..(range.end - range.start) as usize];
        memchr_iter(b'\n', text).count() as u64
    }

    fn read_records(&mut self, form: &impl Form, rules: &Rules, start: u64) -> Piece {
        let mut block = Block::with_capacity(2 * (self.end - start) as usize);
        let mut draft = Draft::default();
        let (mut position, mut lines, mut error) = (start, 0, None);
        while position < self.end && block.size() < BLOCK_BYTES {
            let step = self.step(position, |text| {
                draft.clear();
                let step = form.read(text, &mut draft)?;
                if step.is_case {
                    rules.admit(&mut draft, &mut block)?;
                }
                Ok(step)
            });
            let Ok(step) = step.map_err(|cause| error = Some(cause)) else { break };
            let next = position + step.size as u64;
            lines += if step.spans_lines { self.count_lines(position..next) } else { 1 };
            position = next;
        }
        block.shrink_to_fit();
        Piece { bytes: start..position, lines, block, error }
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if self.buffer.len() <= 2 * RANGE_BYTES as usize {
            SPARE_BUFFER.set(std::mem::take(&mut self.buffer));
        }
    }
}

struct Task {
    range: Range<u64>,
    /// The range may start in the middle of a record.
    guess: bool,
}

/// Consecutive records. They stop short of the task's range at an error or when the block is full.
#[derive(Default)]
struct Piece {
    bytes: Range<u64>,
    lines: u64,
    block: Block,
    error: Option<Error>,
}

type ReadPiece = dyn Fn(&TextFile, &Rules, Task) -> Piece + Send + Sync;

/// A file and the form of its records.
pub struct SplitFile {
    text: TextFile,
    read_piece: Box<ReadPiece>,
    /// Shrinks when short lines bring in large files, so that a range still fits a block.
    range_bytes: u64,
}

impl SplitFile {
    pub fn new(text: TextFile, form: impl Form) -> Self {
        let read_piece =
            move |text: &TextFile, rules: &Rules, task| text.read_piece(&form, rules, task);
        SplitFile { text, read_piece: Box::new(read_piece), range_bytes: RANGE_BYTES }
    }

    pub fn fraction_read(&self) -> f64 {
        (self.text.position as f64 / self.text.size.max(1) as f64).min(1.0)
    }

    pub fn bookmark(&self, cases: u64) -> Bookmark {
        Bookmark { cases, bytes: self.text.position, lines: self.text.lines_read }
    }

    pub fn seek(&mut self, bookmark: Bookmark) {
        (self.text.position, self.text.lines_read) = (bookmark.bytes, bookmark.lines);
    }

    /// Gives no blocks only at the end of the file.
    pub fn read(&mut self, rules: &Rules, most_blocks: fn() -> usize) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        while blocks.is_empty() && self.text.position < self.text.size {
            let left = (self.text.size - self.text.position).div_ceil(self.range_bytes) as usize;
            let ranges = self.ranges(if left == 1 { 1 } else { left.min(most_blocks()) });
            let guesses = self.read_ahead(rules, &ranges);
            blocks = self.join(rules, &ranges, guesses)?;
        }
        Ok(blocks)
    }

    fn ranges(&self, count: usize) -> Vec<Range<u64>> {
        let bound =
            |index: u64| (self.text.position + index * self.range_bytes).min(self.text.size);
        (0..count as u64).map(|index| bound(index)..bound(index + 1)).collect()
    }

    fn read_ahead(&self, rules: &Rules, ranges: &[Range<u64>]) -> Vec<Piece> {
        if ranges.len() == 1 {
            return vec![Piece::default()];
        }
        // Joining stops at a full block, so what lies beyond one is not worth its memory.
        let first_full = AtomicU64::new(u64::MAX);
        let read = |range: &Range<u64>| {
            if range.start > first_full.load(Ordering::Relaxed) {
                return Piece::default();
            }
            let task = Task { range: range.clone(), guess: range.start > self.text.position };
            let piece = (self.read_piece)(&self.text, rules, task);
            if piece.block.size() >= BLOCK_BYTES {
                first_full.fetch_min(range.start, Ordering::Relaxed);
            }
            piece
        };
        ranges.par_iter().with_max_len(1).map(read).collect()
    }

    fn join(
        &mut self,
        rules: &Rules,
        ranges: &[Range<u64>],
        guesses: Vec<Piece>,
    ) -> Result<Vec<Block>> {
        let mut blocks = Vec::new();
        for (range, mut piece) in ranges.iter().zip(guesses) {
            let rest = self.text.position..range.end;
            if rest.is_empty() {
                continue;
            }
            if piece.bytes.is_empty() || piece.bytes.start != rest.start || piece.error.is_some() {
                piece = (self.read_piece)(&self.text, rules, Task { range: rest, guess: false });
            }
            if let Some(error) = piece.error {
                return Err(self.text.locate(error, piece.lines));
            }
            self.text.position = piece.bytes.end;
            self.text.lines_read += piece.lines;
            let size = piece.block.size();
            let fitting =
                (piece.bytes.end - piece.bytes.start) * BLOCK_BYTES as u64 / (2 * size as u64 + 1);
            self.range_bytes = fitting.clamp(1, RANGE_BYTES);
            if !piece.block.is_empty() {
                blocks.push(piece.block);
            }
            if size >= BLOCK_BYTES {
                break;
            }
        }
        Ok(blocks)
    }
}
