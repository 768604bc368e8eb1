//! Distributions as users write them: `a=30,b=70` or `a=0.3,b=0.7`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

/// Lets three thirds be written as 33.3 each.
const TOLERANCE: f64 = 0.0011;

/// Fractions that add up to 1.
#[derive(Clone, Debug)]
pub struct Shares<K>(pub BTreeMap<K, f64>);

impl<K: Ord> Shares<K> {
    pub fn from_counts(counts: impl IntoIterator<Item = (K, u64)>) -> Self {
        let mut shares = BTreeMap::new();
        for (key, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            *shares.entry(key).or_default() += count as f64;
        }
        let total: f64 = shares.values().sum();
        shares.values_mut().for_each(|share| *share /= total);
        Shares(shares)
    }

    pub fn of(&self, key: &K) -> f64 {
        self.0.get(key).copied().unwrap_or(0.0)
    }

    /// Half the sum of the absolute differences, from 0 to 1.
    pub fn difference(&self, other: &Self) -> f64 {
        let common: f64 = self.0.iter().map(|(key, share)| share.min(other.of(key))).sum();
        (1.0 - common).max(0.0)
    }
}

impl<K: FromStr<Err: Display> + Ord> FromStr for Shares<K> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let pairs = text.split(',').map(|pair| {
            pair.split_once('=').ok_or_else(|| format!("expected NAME=SHARE, found `{pair}`"))
        });
        let (names, numbers): (Vec<_>, Vec<_>) = pairs.collect::<Result<_, _>>()?;
        let mut shares = BTreeMap::new();
        for (name, share) in names.into_iter().map(str::trim).zip(fractions(numbers)?) {
            let key = name.parse().map_err(|error| format!("`{name}`: {error}"))?;
            if shares.insert(key, share).is_some() {
                return Err(format!("`{name}` is given twice"));
            }
        }
        Ok(Shares(shares))
    }
}

/// Reads percentages that add up to 100, or fractions that add up to 1.
pub fn fractions<'a>(numbers: impl IntoIterator<Item = &'a str>) -> Result<Vec<f64>, String> {
    let mut has_percent_sign = false;
    let read = |text: &str| {
        has_percent_sign |= text.contains('%');
        match text.trim().trim_end_matches('%').parse::<f64>() {
            Ok(share) if share >= 0.0 && share.is_finite() => Ok(share),
            _ => Err(format!("`{text}` is not a share: write a number that is not negative")),
        }
    };
    let shares = numbers.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let total: f64 = shares.iter().sum();
    let adds_up_to = |whole: f64| (total / whole - 1.0).abs() <= TOLERANCE;
    if !adds_up_to(100.0) && (has_percent_sign || !adds_up_to(1.0)) {
        let total = (total * 1e6).round() / 1e6;
        return Err(format!("the shares add up to {total}, not to 100 (per cent) or 1"));
    }
    Ok(shares.into_iter().map(|share| share / total).collect())
}
