//! Numbers as users write them, without the rounding of binary floats.

use anyhow::{Context, Result};

/// `digits` times ten to the `exponent`. `digits` ends in no zero, unless it is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub digits: i128,
    pub exponent: i32,
}

impl Decimal {
    pub fn parse(text: &str) -> Result<Self> {
        let parse = || {
            let plain = text.replace('_', "");
            let plain = match plain.split_once("0x") {
                Some((sign @ ("" | "-"), hex)) => {
                    format!("{sign}{}", u64::from_str_radix(hex, 16).ok()?)
                }
                _ => plain,
            };
            let (number, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            fraction.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
            let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;
            let mut exponent = i32::from(exponent.parse::<i16>().ok()?) - fraction.len() as i32;
            while digits != 0 && digits % 10 == 0 {
                digits /= 10;
                exponent += 1;
            }
            Some(Decimal { digits, exponent })
        };
        parse().with_context(|| format!("`{text}` is not a number"))
    }

    pub fn whole(text: &str) -> Result<u64> {
        let whole = Self::parse(text)?.in_units(0).and_then(|value| value.try_into().ok());
        whole.with_context(|| format!("`{text}` is not a whole number from 0 to {}", u64::MAX))
    }

    /// The value as a whole multiple of ten to the `exponent`, if it is one that 128 bits hold.
    pub fn in_units(self, exponent: i32) -> Option<i128> {
        if self.digits == 0 {
            return Some(0);
        }
        self.digits.checked_mul(10i128.checked_pow((self.exponent - exponent).try_into().ok()?)?)
    }
}
