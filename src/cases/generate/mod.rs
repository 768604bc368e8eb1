//! Cases that are computed from their index: `spec` is what users write, `part` what that means,
//! `table` its packed form, and `record.c` turns the table and an index into a record.

mod decimal;
mod part;
mod spec;
mod table;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::block::HEADER_WORDS;
use super::{Block, Case};
use part::Layout;
pub use spec::GenerateSpec;

/// Defines `generate_record` in OpenCL C or C.
pub const DEVICE_SOURCE: &str = include_str!("record.c");

unsafe extern "C" {
    fn generate_block(
        table: *const u32,
        first: u64,
        count: usize,
        words: *mut u32,
        starts: *mut u32,
    ) -> usize;
}

#[derive(Clone, Debug)]
pub struct Generator {
    table: Arc<[u32]>,
    count: u64,
    record_words: usize,
}

impl Generator {
    pub fn new(spec: &GenerateSpec) -> Result<Self> {
        let layout = Layout::new(spec)?;
        // On a CPU, record.c may store four bytes beyond the text.
        let record_words = HEADER_WORDS + layout.longest().div_ceil(4) + 1;
        let [count, seed] = [spec.count, spec.seed].map(|given| given.map(|whole| whole.0));
        let (table, count) = table::build(layout, count, seed)?;
        Ok(Generator { table: table.into(), count, record_words })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn table(&self) -> &[u32] {
        &self.table
    }

    /// The room that any record fits in.
    pub fn record_words(&self) -> usize {
        self.record_words
    }

    pub fn block(&self, range: Range<u64>) -> Block {
        assert!(range.start <= range.end && range.end <= self.count, "no such cases: {range:?}");
        let count = (range.end - range.start) as usize;
        let room = count.checked_mul(self.record_words).filter(|&room| room <= u32::MAX as usize);
        let mut words = Vec::with_capacity(room.expect("a block holds under 2^32 words"));
        let mut starts = vec![0; count];
        // SAFETY: the indexes are the table's, so each record stays within `record_words`, and
        // the C code writes every word that it counts.
        unsafe {
            let (table, first) = (self.table.as_ptr(), range.start);
            let used = generate_block(table, first, count, words.as_mut_ptr(), starts.as_mut_ptr());
            words.set_len(used);
        }
        Block::from_packed(range.start, words, starts)
    }

    pub fn case(&self, index: u64) -> Case {
        self.block(index..index + 1).case(0)
    }
}
