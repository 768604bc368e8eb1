//! Decides how each part makes its choice, and packs the table that `record.c` reads.
//!
//! The choices of the counted parts are the digits of one number, the combination, so that cases
//! differ when their combinations do. Parts that 64 bits have no room for draw their choice.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::{Context, Result, ensure};

use super::part::{Kind, Layout, Letters, Part};

const HEAD_WORDS: usize = 12;
const PART_WORDS: usize = 16;
const IS_COUNTED: u32 = 1;
const IS_DRAWN: u32 = 2;
const IS_NUMBER: u32 = 4;
const IS_SIGNED: u32 = 8;
const IS_LIST: u32 = 16;
const IS_STRING: u32 = 32;
const IS_SMALL: u32 = 64;
const MOST_COMBINATIONS: u128 = 1 << 64;

/// Gives the table and the number of cases.
pub fn build(mut layout: Layout, count: Option<u64>, seed: Option<u64>) -> Result<(Vec<u32>, u64)> {
    ensure!(count != Some(0), "`count` is 0, which makes no cases");
    let (counted, combinations) = choose_counted(&mut layout.parts, count);
    let is_shuffled = count.is_some() || seed.is_some();
    let all = u64::try_from(combinations).ok().filter(|_| !counted.contains(&false));
    let count = count
        .or(all)
        .context("there are 2^64 combinations or more; set `count` to take a sample")?;

    let bits = u64::BITS - ((combinations - 1) as u64).leading_zeros();
    let shift = if is_shuffled { bits / 2 + 1 } else { 0 };
    let mut head = vec![layout.parts.len() as u32, layout.args_parts as u32, shift, 0];
    head.extend(wide(spread(seed.unwrap_or(0))));
    head.extend(wide(((1u128 << bits) - 1) as u64));
    head.extend(divisor(combinations));

    let mut data = Data { start: HEAD_WORDS + PART_WORDS * layout.parts.len(), ..Data::default() };
    let mut stride = combinations;
    for (part, is_counted) in layout.parts.iter().zip(counted) {
        let choices = part.kind.choices();
        let (how, operand) = if choices == 1 {
            (0, 1)
        } else if is_counted {
            stride /= choices;
            (IS_COUNTED, stride)
        } else {
            (IS_DRAWN, choices)
        };
        head.extend(data.part(part, how, operand));
    }
    head.extend(data.words);
    Ok((head, count))
}

/// Tells which parts are counted, and how many combinations they have.
fn choose_counted(parts: &mut [Part], count: Option<u64>) -> (Vec<bool>, u128) {
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by_cached_key(|&at| {
        (matches!(parts[at].kind, Kind::Letters(_)), Reverse(parts[at].kind.choices()))
    });
    let mut counted = vec![false; parts.len()];
    let mut combinations = 1;
    for at in order {
        let room = MOST_COMBINATIONS / combinations;
        let needed = count.map_or(u128::MAX, |count| u128::from(count).div_ceil(combinations));
        let kind = &mut parts[at].kind;
        let is_whole = count_letters(kind, needed, room);
        counted[at] = kind.choices() <= room && (is_whole || count.is_some());
        combinations *= if counted[at] { kind.choices() } else { 1 };
    }
    (counted, combinations)
}

/// Counts only as many of a string's letters as keep the cases apart. Counting more would make
/// the longest strings, of which there are most, crowd out the others. Tells whether the choice
/// settles all of the part.
fn count_letters(kind: &mut Kind, needed: u128, room: u128) -> bool {
    loop {
        let Kind::Letters(letters) = &*kind else { return true };
        if letters.counted == letters.longest || letters.alphabet.len() == 1 {
            return true;
        }
        let longer = Kind::Letters(Letters { counted: letters.counted + 1, ..letters.clone() });
        if kind.choices() >= needed || longer.choices() > room.min(u64::MAX.into()) {
            return false;
        }
        *kind = longer;
    }
}

/// Makes near seeds unlike each other.
fn spread(seed: u64) -> u64 {
    let hash = blake3::hash(&seed.to_le_bytes());
    u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
}

fn wide(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn divisor(value: u128) -> [u32; 4] {
    let ([a, b], [c, d]) = (wide(value as u64), wide((u128::from(u64::MAX) / value) as u64));
    [a, b, c, d]
}

fn word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)))
}

/// What follows the parts in the table.
#[derive(Default)]
struct Data {
    start: usize,
    words: Vec<u32>,
    /// Where each list and alphabet is, by its address, as repeated fields share them.
    placed: HashMap<usize, u32>,
}

impl Data {
    fn part(&mut self, part: &Part, how: u32, operand: u128) -> Vec<u32> {
        let (flags, data, rest) = match &part.kind {
            Kind::Number(numbers) => {
                let is_small =
                    numbers.decimals == 0 && numbers.ends().iter().all(|end| end.abs() < 10_000);
                let flags = IS_NUMBER
                    | if numbers.is_signed() { IS_SIGNED } else { 0 }
                    | if is_small { IS_SMALL } else { 0 };
                let (from, step) = (wide(numbers.from as u64), wide(numbers.step as u64));
                let scale = divisor(10u128.pow(numbers.decimals));
                (flags, numbers.decimals, [&from[..], &step, &scale].concat())
            }
            Kind::List(values) => (IS_LIST, self.once(values, Self::list), Vec::new()),
            Kind::Letters(letters) => {
                let size = letters.alphabet.len() as u32;
                let powers = (0..=letters.counted).map(|power| u128::from(size).pow(power));
                let powers = self.push(powers.flat_map(divisor));
                let rest = vec![size, letters.shortest, letters.counted, powers];
                (IS_STRING, self.once(&letters.alphabet, Self::alphabet), rest)
            }
        };
        let mut words = vec![flags | how, word(&part.after), part.after.len() as u32, data];
        words.extend(divisor(operand).into_iter().chain(rest));
        words.resize(PART_WORDS, 0);
        words
    }

    fn push(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let place = self.start + self.words.len();
        self.words.extend(words);
        place as u32
    }

    fn once<T>(&mut self, items: &[T], place: fn(&mut Self, &[T]) -> u32) -> u32 {
        let address = items.as_ptr().addr();
        let place = self.placed.get(&address).copied().unwrap_or_else(|| place(self, items));
        self.placed.insert(address, place);
        place
    }

    fn list(&mut self, values: &[String]) -> u32 {
        let mut entries = Vec::new();
        for value in values {
            // Even an empty text has a word, which `generate_text` loads.
            let words = value.as_bytes().chunks(4).map(word).chain(value.is_empty().then_some(0));
            entries.extend([self.push(words), value.len() as u32]);
        }
        self.push(entries)
    }

    fn alphabet(&mut self, letters: &[char]) -> u32 {
        self.push(letters.iter().flat_map(|letter| {
            [word(letter.encode_utf8(&mut [0; 4]).as_bytes()), letter.len_utf8() as u32]
        }))
    }
}
