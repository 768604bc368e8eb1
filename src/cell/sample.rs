//! A uniform sample of a stream that comes in batches, without a draw for each item.
//!
//! Think of every item as having a random key, and of the sample as the items with the smallest
//! keys. A batch's keys are drawn in rising order, until they are too large to matter.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

pub struct Sample<T> {
    size: usize,
    rng: Rng,
    /// By the bits of the key, which order as it does, and then by the order of drawing.
    items: BTreeMap<(u64, u64), T>,
    drawn: u64,
}

impl<T> Sample<T> {
    pub fn new(size: usize, seed: u64) -> Self {
        Sample { size, rng: Rng::with_seed(seed), items: BTreeMap::new(), drawn: 0 }
    }

    /// `item` gives the batch's item at an index, unless that one is not eligible.
    pub fn offer(&mut self, count: usize, mut item: impl FnMut(usize) -> Option<T>) {
        let (mut key, mut seen) = (0f64, HashSet::new());
        while seen.len() < count && self.size > 0 {
            key -= (-self.rng.f64()).ln_1p() / (count - seen.len()) as f64;
            let largest = self.items.last_key_value().map_or(0, |(key, _)| key.0);
            if self.items.len() == self.size && key.to_bits() >= largest {
                return;
            }
            let mut indices = std::iter::repeat_with(|| self.rng.usize(..count));
            let index = indices.find(|&index| seen.insert(index)).expect("the draws never end");
            self.drawn += 1;
            self.items.extend(item(index).map(|item| ((key.to_bits(), self.drawn), item)));
            if self.items.len() > self.size {
                self.items.pop_last();
            }
        }
    }

    /// In random order.
    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.items.into_values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_of_any_size_are_sampled_in_proportion() {
        let mut from_small_batch = 0;
        for seed in 0..200 {
            let mut sample = Sample::new(50, seed);
            sample.offer(1_000, |_| Some(true));
            sample.offer(9_000, |_| Some(false));
            from_small_batch += sample.into_items().filter(|&is_from_small| is_from_small).count();
        }
        assert!((900..1100).contains(&from_small_batch), "{from_small_batch} of 10000");
    }

    #[test]
    fn a_short_stream_is_taken_whole_less_what_is_not_eligible() {
        let mut sample = Sample::new(64, 1);
        sample.offer(10, |index| (index != 3).then_some(index));
        let mut items: Vec<_> = sample.into_items().collect();
        items.sort_unstable();
        assert_eq!(items, [0, 1, 2, 4, 5, 6, 7, 8, 9]);
    }
}
