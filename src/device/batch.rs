//! The cases of one launch.

use std::ops::Range;
use std::sync::Arc;

use crate::cases::{Block, Case, Generator};

#[derive(Clone)]
pub struct Slice {
    pub block: Arc<Block>,
    pub range: Range<usize>,
}

impl Slice {
    pub fn whole(block: Block) -> Self {
        Slice { range: 0..block.len(), block: Arc::new(block) }
    }

    /// Where each record starts in the block's words.
    pub fn starts(&self) -> &[u32] {
        &self.block.starts()[self.range.clone()]
    }

    pub fn words(&self) -> &[u32] {
        let (words, starts) = (self.block.words(), self.block.starts());
        let end = starts.get(self.range.end).map_or(words.len(), |&end| end as usize);
        &words[starts[self.range.start] as usize..end]
    }

    pub fn part(&self, range: Range<usize>) -> Slice {
        let start = self.range.start;
        Slice { block: self.block.clone(), range: start + range.start..start + range.end }
    }
}

pub enum Cases {
    Stored(Vec<Slice>),
    Generated(Arc<Generator>, Range<u64>),
}

/// Never empty.
pub struct Batch {
    pub cases: Cases,
    /// For stored cases, the index at which each slice ends.
    ends: Vec<usize>,
}

impl Batch {
    pub fn stored(slices: Vec<Slice>) -> Self {
        let ends = slices.iter().scan(0, |end, slice| {
            *end += slice.range.len();
            Some(*end)
        });
        Batch { ends: ends.collect(), cases: Cases::Stored(slices) }
    }

    pub fn generated(generator: Arc<Generator>, range: Range<u64>) -> Self {
        Batch { cases: Cases::Generated(generator, range), ends: Vec::new() }
    }

    pub fn count(&self) -> usize {
        match &self.cases {
            Cases::Stored(_) => self.ends.last().copied().unwrap_or(0),
            Cases::Generated(_, range) => (range.end - range.start) as usize,
        }
    }

    /// The cases in this range, in order.
    pub fn slices(&self, range: Range<usize>) -> Vec<Slice> {
        match &self.cases {
            Cases::Generated(generator, whole) => {
                let indices = whole.start + range.start as u64..whole.start + range.end as u64;
                vec![Slice::whole(generator.block(indices))]
            }
            Cases::Stored(slices) => {
                let first = self.ends.partition_point(|&end| end <= range.start);
                let parts =
                    slices[first..].iter().zip(&self.ends[first..]).map_while(|(slice, &end)| {
                        let start = end - slice.range.len();
                        let part = || range.start.max(start) - start..range.end.min(end) - start;
                        (start < range.end).then(|| slice.part(part()))
                    });
                parts.collect()
            }
        }
    }

    pub fn case(&self, index: usize) -> Case {
        let slice = &self.slices(index..index + 1)[0];
        slice.block.case(slice.range.start)
    }

    /// A batch of these cases alone, without their ids.
    pub fn picked(&self, indices: impl Iterator<Item = usize>) -> Batch {
        let mut block = Block::default();
        for index in indices {
            let slice = &self.slices(index..index + 1)[0];
            block.push(slice.block.record(slice.range.start), None, None);
        }
        Batch::stored(vec![Slice::whole(block)])
    }
}
