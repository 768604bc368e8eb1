//! Flattens the fields into parts, each of which makes one choice and writes its text.

use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::decimal::Decimal;
use super::spec::{Field, FieldMap, GenerateSpec};
use crate::cases::draft::{check_arg_sizes, check_stream_size, refuse_nul};
use crate::cases::limits::STREAM_BYTES;

const MOST_PARTS: usize = 200_000;
const MOST_DECIMALS: i32 = 18;
const DEFAULT_ALPHABET: &str = "a-z";

#[derive(Clone)]
pub enum Kind {
    Number(Numbers),
    List(Rc<[String]>),
    Letters(Letters),
}

/// `from`, `from + step` and so on, written with a point before the last `decimals` digits.
#[derive(Clone)]
pub struct Numbers {
    pub from: i128,
    pub step: i128,
    pub count: u128,
    pub decimals: u32,
}

#[derive(Clone)]
pub struct Letters {
    pub alphabet: Rc<[char]>,
    pub shortest: u32,
    pub longest: u32,
    /// How many of the first letters the choice settles. The others are drawn.
    pub counted: u32,
}

#[derive(Clone)]
pub struct Part {
    pub kind: Kind,
    /// Up to four constant bytes, which save a part of their own.
    pub after: Vec<u8>,
}

impl Numbers {
    pub fn ends(&self) -> [i128; 2] {
        [self.from, self.from + self.step * (self.count - 1) as i128]
    }

    pub fn is_signed(&self) -> bool {
        self.ends().iter().any(|&end| end < 0)
    }
}

impl Kind {
    /// Saturates.
    pub fn choices(&self) -> u128 {
        match self {
            Kind::Number(numbers) => numbers.count,
            Kind::List(values) => values.len() as u128,
            Kind::Letters(letters) => {
                let power = |length| (letters.alphabet.len() as u128).saturating_pow(length);
                let first_long = letters.counted.max(letters.shortest);
                let long = u128::from(letters.longest + 1 - first_long);
                (letters.shortest..first_long)
                    .map(power)
                    .fold(long.saturating_mul(power(letters.counted)), u128::saturating_add)
            }
        }
    }

    fn longest(&self) -> usize {
        match self {
            Kind::Number(numbers) => {
                let digits = numbers.ends().map(|end| end.unsigned_abs().to_string().len());
                digits[0].max(digits[1]).max(numbers.decimals as usize + 1)
                    + usize::from(numbers.is_signed())
                    + usize::from(numbers.decimals > 0)
            }
            Kind::List(values) => values.iter().map(String::len).max().unwrap_or(0),
            Kind::Letters(letters) => {
                let widest = letters.alphabet.iter().map(|letter| letter.len_utf8()).max();
                letters.longest as usize * widest.unwrap_or(0)
            }
        }
    }
}

/// Parts in the order that they are written.
#[derive(Default)]
struct Text {
    parts: Vec<Part>,
    longest: usize,
    has_nul: bool,
}

impl Text {
    fn of(kind: Kind) -> Self {
        let has_nul = match &kind {
            Kind::Number(_) => false,
            Kind::List(values) => values.iter().any(|value| value.contains('\0')),
            Kind::Letters(letters) => letters.alphabet.contains(&'\0'),
        };
        Text { longest: kind.longest(), parts: vec![Part { kind, after: Vec::new() }], has_nul }
    }

    fn constant(text: &str) -> Self {
        Text::of(Kind::List([text.to_owned()].into()))
    }

    fn append(&mut self, other: &Text) -> Result<()> {
        for part in &other.parts {
            match (&part.kind, self.parts.last_mut()) {
                (Kind::List(values), Some(last))
                    if values.len() == 1
                        && last.after.len() + values[0].len() + part.after.len() <= 4 =>
                {
                    last.after.extend(values[0].as_bytes().iter().chain(&part.after));
                }
                _ => self.parts.push(part.clone()),
            }
        }
        self.longest += other.longest;
        self.has_nul |= other.has_nul;
        ensure!(self.parts.len() <= MOST_PARTS, "a case is over the limit of {MOST_PARTS} fields");
        check_stream_size("the longest text", self.longest)
    }
}

pub struct Layout {
    /// Those of the arguments, and then those of standard input.
    pub parts: Vec<Part>,
    pub args_parts: usize,
    longest: usize,
}

impl Layout {
    pub fn new(spec: &GenerateSpec) -> Result<Self> {
        ensure!(!spec.args.is_empty() || spec.stdin.is_some(), "give `args`, `stdin` or both");
        let mut args = Text::default();
        let mut sizes = Vec::new();
        for_each_field(&spec.args, "`args`", |text| {
            if text.has_nul {
                refuse_nul(b"\0")?;
            }
            sizes.push(text.longest + 1);
            args.append(text).and_then(|()| args.append(&Text::constant("\0")))
        })?;
        check_arg_sizes(sizes.into_iter())?;
        let stdin = spec.stdin.as_ref().map(stdin_text).transpose()?.unwrap_or_default();
        Ok(Layout {
            args_parts: args.parts.len(),
            longest: args.longest + stdin.longest,
            parts: [args.parts, stdin.parts].concat(),
        })
    }

    /// The most bytes that a case has.
    pub fn longest(&self) -> usize {
        self.longest
    }
}

/// A constant or a `join` is exact. Anything else is a line of fields.
fn stdin_text(stdin: &Field<Field>) -> Result<Text> {
    let fields = match stdin {
        Field::Constant(text) => return Ok(Text::constant(text)),
        Field::Map(map) if map.join.is_some() => {
            return joined(&[Field::Map(map.clone())], "`stdin`");
        }
        Field::Map(map) => &vec![Field::Map(map.clone())],
        Field::List(fields) => fields,
    };
    let mut line = Text::default();
    for_each_field(fields, "`stdin`", |text| {
        if !line.parts.is_empty() {
            line.append(&Text::constant(" "))?;
        }
        line.append(text)
    })?;
    line.append(&Text::constant("\n"))?;
    Ok(line)
}

fn joined(fields: &[Field], key: &str) -> Result<Text> {
    let mut whole = Text::default();
    for_each_field(fields, key, |text| whole.append(text))?;
    Ok(whole)
}

fn for_each_field(
    fields: &[Field],
    key: &str,
    mut take: impl FnMut(&Text) -> Result<()>,
) -> Result<()> {
    for (number, field) in (1..).zip(fields) {
        let mut take_all = || {
            let repeat = if let Field::Map(map) = field { map.repeat.unwrap_or(1) } else { 1 };
            ensure!(
                (1..=MOST_PARTS).contains(&(repeat as usize)),
                "`repeat` is {repeat}, not from 1 to {MOST_PARTS}"
            );
            let text = field_text(field)?;
            (0..repeat).try_for_each(|_| take(&text))
        };
        take_all().with_context(|| format!("field {number} of {key}"))?;
    }
    Ok(())
}

fn field_text(field: &Field) -> Result<Text> {
    let map = match field {
        Field::Constant(text) => return Ok(Text::constant(text)),
        Field::List(values) => return list(values),
        Field::Map(map) => map,
    };
    let is_range = map.from.is_some() || map.to.is_some() || map.step.is_some();
    let is_string = map.alphabet.is_some() || map.length.is_some();
    match (is_range, is_string, &map.values, &map.join) {
        (true, false, None, None) => range(map),
        (false, true, None, None) => letters(map).map(|letters| Text::of(Kind::Letters(letters))),
        (false, false, Some(values), None) => list(values),
        (false, false, None, Some(fields)) => joined(fields, "`join`"),
        _ => bail!("give one of `from` and `to`, `values`, `alphabet` and `length`, or `join`"),
    }
}

fn list(values: &[String]) -> Result<Text> {
    ensure!(!values.is_empty(), "the list is empty");
    Ok(Text::of(Kind::List(values.into())))
}

fn range(map: &FieldMap) -> Result<Text> {
    let (Some(from), Some(to)) = (&map.from, &map.to) else {
        bail!("a range needs both `from` and `to`");
    };
    let step = map.step.as_deref().unwrap_or("1");
    let bounds = [Decimal::parse(from)?, Decimal::parse(to)?, Decimal::parse(step)?];
    let is_float =
        [from, to].iter().any(|text| text.contains(['.', 'e', 'E']) && !text.contains('x'));
    ensure!(map.step.is_some() || !is_float, "a range of floats needs a `step`, such as 0.001");
    ensure!(bounds[2].digits != 0, "`step` is 0");
    let nonzero = bounds.iter().filter(|bound| bound.digits != 0);
    let finest = nonzero.map(|bound| bound.exponent).min().unwrap_or(0);
    let plain = (finest >= -MOST_DECIMALS).then(|| scaled(bounds, finest.min(0))).flatten();
    let (numbers, exponent) = match plain {
        Some(numbers) => (Numbers { decimals: finest.min(0).unsigned_abs(), ..numbers }, None),
        None => {
            let numbers = scaled(bounds, finest).filter(|_| is_float);
            let numbers = numbers.with_context(|| {
                format!("{from} to {to} in steps of {step} does not fit 64-bit integers")
            })?;
            (numbers, Some(finest))
        }
    };
    ensure!(numbers.count > 0, "steps of {step} do not lead from {from} to {to}");
    let mut text = Text::of(Kind::Number(numbers));
    if let Some(exponent) = exponent {
        text.append(&Text::constant(&format!("e{exponent}")))?;
    }
    Ok(text)
}

/// The range in units of ten to the `exponent`, if it fits `i64` or `u64`.
fn scaled(bounds: [Decimal; 3], exponent: i32) -> Option<Numbers> {
    let [from, to, step] = bounds.map(|bound| bound.in_units(exponent));
    let (from, to, step) = (from?, to?, step?);
    let fits = [from, to].iter().all(|&end| i64::try_from(end).is_ok())
        || [from, to].iter().all(|&end| u64::try_from(end).is_ok());
    fits.then(|| {
        let leads_there = from == to || (to > from) == (step > 0);
        let count = if leads_there { ((to - from) / step) as u128 + 1 } else { 0 };
        Numbers { from, step, count, decimals: 0 }
    })
}

fn letters(map: &FieldMap) -> Result<Letters> {
    let alphabet = expand(map.alphabet.as_deref().unwrap_or(DEFAULT_ALPHABET));
    ensure!(!alphabet.is_empty(), "`alphabet` is empty");
    let ends = match &map.length {
        Some(Field::Constant(length)) => Some([length, length]),
        Some(Field::Map(range)) => {
            let only_ends =
                FieldMap { from: range.from.clone(), to: range.to.clone(), ..FieldMap::default() };
            range
                .from
                .as_ref()
                .zip(range.to.as_ref())
                .filter(|_| **range == only_ends)
                .map(Into::into)
        }
        _ => None,
    };
    let [shortest, longest] = ends.context("give `length` as a number or as {from: 1, to: 8}")?;
    let (shortest, longest) = (Decimal::whole(shortest)?, Decimal::whole(longest)?);
    ensure!(shortest <= longest, "`length` goes from {shortest} down to {longest}");
    check_stream_size("`length`", longest.min(STREAM_BYTES as u64 + 1) as usize)?;
    let (shortest, longest) = (shortest as u32, longest as u32);
    Ok(Letters { alphabet: alphabet.into(), shortest, longest, counted: 0 })
}

/// Spells out `a-f`, `A-F` and `0-9`. Any other `-` is itself.
fn expand(alphabet: &str) -> Vec<char> {
    let classes = [char::is_ascii_lowercase, char::is_ascii_uppercase, char::is_ascii_digit];
    let written: Vec<char> = alphabet.chars().collect();
    let (mut letters, mut rest) = (Vec::new(), &written[..]);
    loop {
        rest = match rest {
            [] => return letters,
            [low, '-', high, rest @ ..]
                if low < high && classes.iter().any(|is| is(low) && is(high)) =>
            {
                letters.extend(*low..=*high);
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
        };
    }
}
