//! A generated file, written as it is made so that memory does not grow with its size.

use std::fmt;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

const BUFFER_BYTES: usize = 256 * 1024;

pub struct Source {
    path: PathBuf,
    file: File,
    buffer: Vec<u8>,
    lines: u64,
}

impl Source {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| cannot_write(path))?;
        Ok(Source { path: path.to_owned(), file, buffer: Vec::new(), lines: 0 })
    }

    /// Writes a whole file, and returns its number of lines.
    pub fn write(path: &Path, text: &str) -> Result<u64> {
        let mut source = Source::create(path)?;
        source.text(text);
        source.finish()
    }

    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// Part of a line.
    pub fn put(&mut self, piece: &str) -> &mut Self {
        self.buffer.extend_from_slice(piece.as_bytes());
        self
    }

    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    pub fn indent(&mut self, depth: usize) -> &mut Self {
        self.buffer.resize(self.buffer.len() + 4 * depth, b' ');
        self
    }

    /// The rest of a line.
    pub fn end(&mut self, piece: &str) -> &mut Self {
        self.lines += 1;
        self.put(piece).put("\n")
    }

    /// Any number of lines.
    pub fn text(&mut self, text: impl fmt::Display) -> &mut Self {
        let start = self.buffer.len();
        write!(self.buffer, "{text}").expect("memory accepts writes");
        self.lines += memchr::memchr_iter(b'\n', &self.buffer[start..]).count() as u64;
        self
    }

    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Returns the number of lines.
    pub fn finish(mut self) -> Result<u64> {
        self.flush()?;
        Ok(self.lines)
    }

    fn flush(&mut self) -> Result<()> {
        self.file.write_all(&self.buffer).with_context(|| cannot_write(&self.path))?;
        self.buffer.clear();
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Writes `cases.csv`: the seeds from 1 up, each with the line that the program must print.
pub fn write_cases(folder: &Path, outputs: impl Iterator<Item = impl fmt::Display>) -> Result<()> {
    let mut file = Source::create(&folder.join("cases.csv"))?;
    file.end("seed,stdout");
    for (seed, output) in (1..).zip(outputs) {
        file.text(format_args!("{seed},{output}\n")).flush_if_full()?;
    }
    file.finish().map(drop)
}
