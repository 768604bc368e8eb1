//! Deterministic optimum selection: each step picks what brings the mix closest to its target.
//!
//! Picking item j changes the sum of absolute errors by less the further j lags behind its share,
//! so the best pick is the item with the most credit.

use super::random::Random;

/// The sum of the whole-number weights, give or take rounding.
const RESOLUTION: f64 = 1e9;

pub struct Selector<T> {
    items: Vec<Item<T>>,
    total: i64,
}

struct Item<T> {
    value: T,
    weight: i64,
    credit: i64,
}

impl<T: Copy> Selector<T> {
    /// Ties go to the earlier item. One weight at least must be positive.
    pub fn new(weights: impl IntoIterator<Item = (T, f64)>) -> Self {
        let weights: Vec<_> = weights.into_iter().filter(|&(_, weight)| weight > 0.0).collect();
        let scale = RESOLUTION / weights.iter().map(|(_, weight)| weight).sum::<f64>();
        let item = |(value, weight): (T, f64)| Item {
            value,
            weight: ((weight * scale).round() as i64).max(1),
            credit: 0,
        };
        let items: Vec<_> = weights.into_iter().map(item).collect();
        Selector { total: items.iter().map(|item| item.weight).sum(), items }
    }

    /// Starts somewhere along the sequence, so that it differs from seed to seed.
    pub fn started_at_random(mut self, random: &mut Random) -> Self {
        for _ in 0..random.below(256) {
            self.select();
        }
        self
    }

    pub fn weights(&self) -> impl Iterator<Item = (T, i64)> {
        self.items.iter().map(|item| (item.value, item.weight))
    }

    pub fn select(&mut self) -> T {
        self.select_among(|_| true)
    }

    /// An item that does not fit is passed over, and keeps its credit, unless none fits.
    pub fn select_among(&mut self, fits: impl Fn(T) -> bool) -> T {
        let (mut best, mut best_rank) = (0, (false, i64::MIN));
        for (index, item) in self.items.iter_mut().enumerate() {
            item.credit += item.weight;
            let rank = (fits(item.value), item.credit);
            if rank > best_rank {
                (best, best_rank) = (index, rank);
            }
        }
        self.items[best].credit -= self.total;
        self.items[best].value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_pick_would_have_left_a_smaller_error() {
        let shares = [0.47, 0.02, 0.21, 0.3];
        let mut selector = Selector::new(shares.into_iter().enumerate());
        let mut counts = [0.0; 4];
        for step in 1..=500 {
            let error_after = |pick: usize| -> f64 {
                let achieved = |i: usize| (counts[i] + f64::from(i == pick)) / f64::from(step);
                (0..4).map(|i| (achieved(i) - shares[i]).abs()).sum()
            };
            let pick = selector.select();
            assert!((0..4).all(|other| error_after(pick) <= error_after(other) + 1e-9));
            counts[pick] += 1.0;
        }
        assert_eq!(counts, [235.0, 10.0, 105.0, 150.0]);
    }
}
