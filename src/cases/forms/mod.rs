//! The forms of a cases file.

mod cells;
mod json_scan;
mod jsonl;
mod plain;
mod table;
mod words;

use std::path::Path;

use anyhow::{Result, ensure};
use memchr::memchr;

use super::draft::Draft;
use super::split::{SplitFile, TextFile};

pub use words::read_double_quoted;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

pub trait Form: Send + Sync + 'static {
    /// Reads the record that `text` starts with into an empty draft. `text` ends in a newline.
    fn read(&self, text: &[u8], draft: &mut Draft) -> Result<Step>;

    fn quotes_line_breaks(&self) -> bool {
        false
    }
}

/// What a form found at the start of a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// In bytes, with the newline.
    pub size: usize,
    pub is_case: bool,
    pub spans_lines: bool,
}

impl Step {
    /// The record goes on beyond the text.
    pub const INCOMPLETE: Step = Step::blank(0);

    pub const fn case(size: usize) -> Self {
        Step { size, is_case: true, spans_lines: false }
    }

    pub const fn blank(size: usize) -> Self {
        Step { size, is_case: false, spans_lines: false }
    }
}

/// The first line without its LF or CRLF, and its size with them.
#[inline]
pub fn first_line(text: &[u8]) -> (&[u8], usize) {
    let end = memchr(b'\n', text).unwrap_or(text.len());
    (text[..end].strip_suffix(b"\r").unwrap_or(&text[..end]), end + 1)
}

/// Lines that end in CR alone would otherwise run together as one case.
pub fn refuse_carriage_return(byte: u8) -> Result<()> {
    ensure!(byte != b'\r', "a carriage return outside quotes; end lines with LF or CRLF");
    Ok(())
}

pub enum FileKind {
    Jsonl,
    Csv,
    Tsv,
    Words,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("jsonl" | "ndjson" | "json") => FileKind::Jsonl,
            Some("csv") => FileKind::Csv,
            Some("tsv") => FileKind::Tsv,
            _ => FileKind::Words,
        }
    }
}

pub fn open(path: &Path, cwd: &Path) -> Result<SplitFile> {
    let text = TextFile::open(path)?;
    Ok(match FileKind::of(path) {
        FileKind::Jsonl => SplitFile::new(text, jsonl::Jsonl),
        FileKind::Csv => table::open(text, None)?,
        FileKind::Tsv => table::open(text, Some(b'\t'))?,
        FileKind::Words => SplitFile::new(text, words::Words { cwd: cwd.to_owned() }),
    })
}
