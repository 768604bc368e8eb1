//! Steers NVIDIA's assembler around a fault.
//!
//! That of driver 580 (ptxas 13.0) takes a signed comparison and an unsigned one of the same
//! operands for the same, and skips the second branch. PTX has other names for unsigned
//! comparisons, which it does not confuse.

use regex::bytes::{Captures, Regex};

pub fn with_distinct_comparisons(ptx: &[u8]) -> Vec<u8> {
    let unsigned = Regex::new(r"\bsetp\.(lt|le|gt|ge)\.u").expect("the pattern is valid");
    let renamed = unsigned.replace_all(ptx, |found: &Captures| match &found[1] {
        b"lt" => b"setp.lo.u",
        b"le" => b"setp.ls.u",
        b"gt" => b"setp.hi.u",
        _ => b"setp.hs.u",
    });
    renamed.into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_unsigned_orderings_are_renamed() {
        let kept = "setp.ge.s32 setp.ne.u32 setp.ltu.f32 setp.lt.f64 ";
        let before = format!("{kept}setp.lt.u32 setp.le.u16 setp.gt.u64 setp.ge.u32");
        let after = format!("{kept}setp.lo.u32 setp.ls.u16 setp.hi.u64 setp.hs.u32");
        assert_eq!(super::with_distinct_comparisons(before.as_bytes()), after.as_bytes());
    }
}
