//! Git deltas between results, which have much the same lines in the same order.

/// How many lines of the base may be missing from the target before the two lose step.
const LOOK_AHEAD: usize = 4;
/// Copying less takes more room than inserting it.
const SHORTEST_COPY: usize = 6;
const LONGEST_INSERT: usize = 127;
/// Offsets and lengths are written in two bytes.
const REACH: usize = u16::MAX as usize;

/// Copies from `base` the start of each line that the two share, and inserts the rest.
pub fn encode(base: &[u8], target: &[u8]) -> Vec<u8> {
    let mut delta = Vec::with_capacity(128);
    push_size(&mut delta, base.len());
    push_size(&mut delta, target.len());
    let base = &base[..base.len().min(REACH)];
    let (mut base_line, mut rest) = (0, target);
    while !rest.is_empty() {
        let (offset, length) = longest_match(base, base_line, rest);
        if length >= SHORTEST_COPY {
            delta.push(0b1011_0011);
            delta.extend((offset as u16).to_le_bytes());
            delta.extend((length as u16).to_le_bytes());
            rest = &rest[length..];
            base_line = line_end(base, offset + length);
        }
        let (line, after) = rest.split_at(line_end(rest, 0));
        for piece in line.chunks(LONGEST_INSERT) {
            delta.push(piece.len() as u8);
            delta.extend(piece);
        }
        rest = after;
    }
    delta
}

/// The offset and length of the best match that starts at one of the next lines of `base`.
fn longest_match(base: &[u8], mut line: usize, target: &[u8]) -> (usize, usize) {
    let mut best = (0, 0);
    for _ in 0..LOOK_AHEAD {
        let length = base[line..].iter().zip(target).take_while(|(a, b)| a == b).count();
        if length > best.1 {
            best = (line, length);
        }
        line = line_end(base, line);
    }
    best
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |at| from + at + 1)
}

/// Seven bits a byte, lowest first.
pub fn push_size(out: &mut Vec<u8>, mut size: usize) {
    while size >= 0x80 {
        out.push(size as u8 | 0x80);
        size >>= 7;
    }
    out.push(size as u8);
}
