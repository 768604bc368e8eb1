//! Chooses what makes two cases similar, from a sample of them.
//!
//! An argument that takes few values, such as a length or a mode, is likely to steer the program.
//! Features are taken, fewest values first, while the groups that they form can still fill a warp.

use std::collections::HashSet;

use super::Batch;

const SAMPLE_SIZE: usize = 512;
const CASES_PER_GROUP: usize = 48;
const MOST_ARGUMENTS: usize = u32::BITS as usize;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Similarity {
    /// A bit for each argument that must be the same.
    pub arguments: u32,
    /// The size of standard input plus the number of arguments.
    pub uses_size: bool,
}

impl Similarity {
    /// Nothing when no feature tells the cases apart usefully.
    pub fn of(batch: &Batch) -> Option<Self> {
        let slices = batch.slices(0..batch.count().min(SAMPLE_SIZE));
        let mut texts = vec![HashSet::new(); MOST_ARGUMENTS];
        let mut sizes = HashSet::new();
        for record in
            slices.iter().flat_map(|slice| slice.range.clone().map(|at| slice.block.record(at)))
        {
            let arguments = record.args.split_inclusive(|&byte| byte == 0);
            sizes.insert(record.stdin.len() + arguments.clone().count());
            for (seen, argument) in texts.iter_mut().zip(arguments) {
                seen.insert(argument);
            }
        }
        let mut features: Vec<_> = texts.iter().map(HashSet::len).zip(0..).collect();
        // A feature that is new in most of the sample has more values than the sample shows.
        features.retain(|&(values, _)| (2..SAMPLE_SIZE / 2).contains(&values));
        features.sort_unstable();
        let mut similarity = Similarity { arguments: 0, uses_size: sizes.len() > 1 };
        let mut groups = sizes.len();
        for (values, position) in features {
            groups = groups.saturating_mul(values);
            if groups <= batch.count() / CASES_PER_GROUP {
                similarity.arguments |= 1 << position;
            }
        }
        (similarity != Similarity::default()).then_some(similarity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::{Block, Record};
    use crate::device::Slice;

    #[test]
    fn modes_count_and_seeds_and_constants_do_not() {
        let mut block = Block::default();
        for case in 0..10_000 {
            let args = format!("{case}\0same\0{}\0{}\0{}\0", case % 3, case % 100, case % 7);
            block.push(Record { args: args.as_bytes(), ..Record::default() }, None, None);
        }
        let similarity = Similarity::of(&Batch::stored(vec![Slice::whole(block)]));
        assert_eq!(similarity, Some(Similarity { arguments: 0b10100, uses_size: false }));
    }
}
