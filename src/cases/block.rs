//! Cases packed as devices read them.
//!
//! A record is four 32-bit words and then its bytes, padded to a whole word:
//!
//! | Word | Holds |
//! |---|---|
//! | 0 | size of the arguments (21 bits), expected exit status (8 bits), three flags |
//! | 1, 2, 3 | sizes of standard input, expected output and attached files |
//!
//! The bytes are the arguments (without `argv[0]`, each ending in NUL), standard input,
//! expected output and files. `device/runtime/record.h` is the devices' view of this.

use std::ops::Range;

use super::{Case, Expected};

pub(super) const HEADER_WORDS: usize = 4;
const ARGS_BITS: u32 = 21;
const HAS_EXIT: u32 = 1 << 29;
const HAS_STDOUT: u32 = 1 << 30;
const LOOSE_NEWLINES: u32 = 1 << 31;

/// The parts of one record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record<'a> {
    /// Each argument ends in NUL. At most [`Record::MAX_ARGS_BYTES`].
    pub args: &'a [u8],
    pub stdin: &'a [u8],
    pub stdout: Option<&'a [u8]>,
    pub loose_newlines: bool,
    pub exit: Option<u8>,
    /// In the format that `clclibc/src/device.h` describes.
    pub files: &'a [u8],
}

impl<'a> Record<'a> {
    pub const MAX_ARGS_BYTES: usize = (1 << ARGS_BITS) - 1;

    /// Reads the record that `words` starts with.
    pub fn unpack(words: &'a [u32]) -> Self {
        let (header, body) = words.split_at(HEADER_WORDS);
        let body: &[u8] = bytemuck::cast_slice(body);
        let (args, body) = body.split_at(header[0] as usize & Self::MAX_ARGS_BYTES);
        let (stdin, body) = body.split_at(header[1] as usize);
        let (stdout, body) = body.split_at(header[2] as usize);
        Record {
            args,
            stdin,
            stdout: (header[0] & HAS_STDOUT != 0).then_some(stdout),
            loose_newlines: header[0] & LOOSE_NEWLINES != 0,
            exit: (header[0] & HAS_EXIT != 0).then_some((header[0] >> ARGS_BITS) as u8),
            files: &body[..header[3] as usize],
        }
    }

    #[inline]
    fn pack(&self, words: &mut Vec<u32>) {
        assert!(self.args.len() <= Self::MAX_ARGS_BYTES, "readers limit the arguments");
        let stdout = self.stdout.unwrap_or_default();
        let flags = self.exit.map_or(0, |exit| HAS_EXIT | u32::from(exit) << ARGS_BITS)
            | if self.stdout.is_some() { HAS_STDOUT } else { 0 }
            | if self.loose_newlines { LOOSE_NEWLINES } else { 0 };
        let parts = [self.args, self.stdin, stdout, self.files];
        let sizes = parts.map(|part| part.len() as u32);
        words.extend([sizes[0] | flags, sizes[1], sizes[2], sizes[3]]);
        let body_start = words.len();
        words.resize(body_start + sizes.iter().sum::<u32>().div_ceil(4) as usize, 0);
        let mut body: &mut [u8] = bytemuck::cast_slice_mut(&mut words[body_start..]);
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let (place, rest) = body.split_at_mut(part.len());
            place.copy_from_slice(part);
            body = rest;
        }
    }

    pub fn to_case(&self, id: String) -> Case {
        let args = self.args.split_inclusive(|&byte| byte == 0);
        Case {
            id,
            args: args.map(|arg| arg[..arg.len() - 1].to_vec()).collect(),
            stdin: self.stdin.to_vec(),
            expected: Expected {
                stdout: self.stdout.map(<[u8]>::to_vec),
                loose_newlines: self.loose_newlines,
                exit: self.exit,
            },
            meta: None,
        }
    }
}

/// Consecutive cases of one source.
#[derive(Debug, Default)]
pub struct Block {
    /// How many cases of the source come before this block.
    pub first: u64,
    words: Vec<u32>,
    starts: Vec<u32>,
    ids: SparseTexts,
    metas: SparseTexts,
    with_stdout: usize,
}

impl Block {
    pub(super) fn with_capacity(bytes: usize) -> Self {
        Block { words: Vec::with_capacity(bytes / 4), ..Block::default() }
    }

    /// Takes records that are packed already, and that expect no output.
    pub(super) fn from_packed(first: u64, words: Vec<u32>, starts: Vec<u32>) -> Self {
        Block { first, words, starts, ..Block::default() }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    /// The bytes that the records take.
    pub fn size(&self) -> usize {
        4 * self.words.len()
    }

    /// The bytes that the block takes, with its index and ids.
    pub fn memory(&self) -> usize {
        let texts = [&self.ids, &self.metas].map(|it| it.text.len() + 8 * it.ends.len());
        self.size() + 4 * self.starts.len() + texts.iter().sum::<usize>()
    }

    #[inline(always)]
    pub fn push(&mut self, record: Record<'_>, id: Option<&str>, meta: Option<&str>) {
        self.ids.set(self.len(), id);
        self.metas.set(self.len(), meta);
        self.with_stdout += usize::from(record.stdout.is_some());
        self.starts.push(self.words.len() as u32);
        record.pack(&mut self.words);
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// How many of these cases state their expected output.
    pub fn with_stdout(&self, range: Range<usize>) -> usize {
        match range.len() == self.len() {
            true => self.with_stdout,
            false => range.filter(|&index| self.record(index).stdout.is_some()).count(),
        }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Where each record starts in [`Block::words`].
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    pub fn record(&self, index: usize) -> Record<'_> {
        Record::unpack(&self.words[self.starts[index] as usize..])
    }

    pub fn case(&self, index: usize) -> Case {
        let position = || (self.first + index as u64 + 1).to_string();
        let id = self.ids.get(index).map_or_else(position, str::to_owned);
        Case { meta: self.metas.get(index).map(str::to_owned), ..self.record(index).to_case(id) }
    }
}

/// Texts that only some cases have, without an allocation for each.
#[derive(Debug, Default)]
struct SparseTexts {
    text: String,
    /// The case's index and where its text ends, in order.
    ends: Vec<(u32, u32)>,
}

impl SparseTexts {
    fn set(&mut self, index: usize, text: Option<&str>) {
        if let Some(text) = text {
            self.text.push_str(text);
            self.ends.push((index as u32, self.text.len() as u32));
        }
    }

    fn get(&self, index: usize) -> Option<&str> {
        let found = self.ends.binary_search_by_key(&(index as u32), |entry| entry.0).ok()?;
        let start = found.checked_sub(1).map_or(0, |before| self.ends[before].1);
        Some(&self.text[start as usize..self.ends[found].1 as usize])
    }
}
