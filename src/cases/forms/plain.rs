//! Copies the usual start of a line, which has only text and separators, 64 bytes at a time.

use wide::u8x64;

const CHUNK: usize = 64;

#[derive(Debug, Default, PartialEq)]
pub struct Plain {
    pub size: usize,
    pub separators: usize,
    /// A separator comes first, or right after another.
    pub has_gap: bool,
}

/// Appends `text` to `out` with a NUL for each separator, up to a line break, a NUL or one of
/// `special`. `text` ends in a newline.
#[inline(always)]
pub fn copy_plain(text: &[u8], separators: &[u8], special: &[u8], out: &mut Vec<u8>) -> Plain {
    let (mut plain, mut follows_separator) = (Plain::default(), 1);
    loop {
        let rest = &text[plain.size..];
        let chunk = u8x64::from_array(rest.first_chunk().copied().unwrap_or_else(|| padded(rest)));
        let among = |bytes: &[u8]| {
            bytes
                .iter()
                .fold(u8x64::splat(0), |found, &byte| found | chunk.simd_eq(u8x64::splat(byte)))
        };
        let stops = (among(b"\n\r\0") | among(special)).to_bitmask();
        let size = stops.trailing_zeros() as usize;
        let separating = among(separators);
        let bits = separating.to_bitmask() & stops.wrapping_sub(1) & !stops;

        out.extend_from_slice(&(chunk & !separating).to_array());
        out.truncate(out.len() - CHUNK + size);
        plain.size += size;
        plain.separators += bits.count_ones() as usize;
        plain.has_gap |= bits & (bits << 1 | follows_separator) != 0;
        if size < CHUNK {
            return plain;
        }
        follows_separator = bits >> (CHUNK - 1);
    }
}

#[cold]
fn padded(text: &[u8]) -> [u8; CHUNK] {
    let mut chunk = [0; CHUNK];
    chunk[..text.len()].copy_from_slice(text);
    chunk
}

/// The size of the line break that `text` starts with, if it does.
#[inline]
pub fn line_break(text: &[u8]) -> Option<usize> {
    match text {
        [b'\n', ..] => Some(1),
        [b'\r', b'\n', ..] => Some(2),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_alike_wherever_the_chunks_end() {
        for word in (0..200).map(|size| "x".repeat(size + 1)) {
            for (rest, copied, has_gap) in
                [(",b\n,,", "\0b", false), (",,b\"c,\n", "\0\0b", true), ("\r\n", "", false)]
            {
                let mut out = Vec::new();
                let plain = copy_plain((word.clone() + rest).as_bytes(), b",", b"\"", &mut out);
                assert_eq!(out, (word.clone() + copied).as_bytes());
                let separators = copied.matches('\0').count();
                assert_eq!(plain, Plain { size: out.len(), separators, has_gap });
            }
        }
    }
}
