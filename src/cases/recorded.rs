//! Writes a case with its actual outcome, as a line that reads back as the same case.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Case;
use super::limits::MIB;

/// Escapes can make text six times longer, and two streams must fit a line.
const LONGEST_TEXT: usize = 16 * MIB;

pub fn write_recorded(out: &mut Vec<u8>, case: &Case, stdout: &[u8], exit: u8, ran_on: &str) {
    out.extend(b"{\"id\":");
    write_text(out, &case.id);
    write_args(out, &case.args);
    if !case.stdin.is_empty() {
        write_stream(out, b",\"stdin", &case.stdin);
    }
    write_stream(out, b",\"stdout", stdout);
    out.extend(b",\"exit\":");
    out.extend(itoa::Buffer::new().format(exit).as_bytes());
    out.extend(b",\"ran_on\":");
    write_text(out, ran_on);
    if let Some(meta) = &case.meta {
        out.extend(b",\"meta\":");
        out.extend(meta.as_bytes());
    }
    out.extend(b"}\n");
}

fn write_args(out: &mut Vec<u8>, args: &[Vec<u8>]) {
    let start = out.len();
    out.extend(b",\"args\":[");
    for arg in args {
        let Ok(text) = str::from_utf8(arg) else {
            out.truncate(start);
            out.extend(b",\"args_base64\":[");
            args.iter().for_each(|arg| {
                write_base64(out, arg);
                out.push(b',');
            });
            break;
        };
        write_text(out, text);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b']');
}

fn write_stream(out: &mut Vec<u8>, key: &[u8], bytes: &[u8]) {
    out.extend(key);
    match str::from_utf8(bytes) {
        Ok(text) if text.len() <= LONGEST_TEXT => {
            out.extend(b"\":");
            write_text(out, text);
        }
        _ => {
            out.extend(b"_base64\":");
            write_base64(out, bytes);
        }
    }
}

fn write_text(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

fn write_base64(out: &mut Vec<u8>, bytes: &[u8]) {
    out.push(b'"');
    out.extend(BASE64_STANDARD.encode(bytes).as_bytes());
    out.push(b'"');
}
