//! The shell command that runs a case again.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Native;
use super::spawn::environment;
use crate::cases::{Case, PROGRAM_NAME};

/// Longer input, and longer commands, go to a file.
const INLINE_STDIN_BYTES: usize = 200;
const INLINE_COMMAND_BYTES: usize = 2000;

impl Native {
    /// One line that is safe to show. What would not be is saved in `scratch_dir`.
    pub fn replay_command(&self, case: &Case, scratch_dir: &Path) -> Result<String> {
        let cwd = quote(self.cwd.as_os_str().as_bytes());
        let mut words: Vec<Vec<u8>> = match self.abilities.writes_files {
            true => vec![b"(cd \"$(mktemp -d)\" && cp -RL".into(), [&cwd, &b"/. . ;"[..]].concat()],
            false => vec![b"(cd".into(), cwd, b"&&".into()],
        };
        let is_inline = case.stdin.len() <= INLINE_STDIN_BYTES && !self.abilities.seeks;
        if is_inline && !case.stdin.is_empty() {
            words.extend([
                b"printf".into(),
                quote(printf_format(&case.stdin).as_bytes()),
                b"|".into(),
            ]);
        }
        words.push(b"env -i".into());
        words.extend(environment().iter().map(|setting| quote(setting)));
        words.push(format!("bash -c 'exec -a {PROGRAM_NAME} \"$0\" \"$@\"'").into());
        words.push(quote(self.binary.as_os_str().as_bytes()));
        words.extend(case.args.iter().map(|arg| quote(arg)));
        if case.stdin.is_empty() {
            words.push(b"</dev/null".into());
        } else if !is_inline {
            let input = save(scratch_dir, "stdin", &case.stdin)?;
            words.extend([b"<".into(), quote(input.as_os_str().as_bytes())]);
        }
        let command = [words.join(&b' '), b")".into()].concat();
        match str::from_utf8(&command) {
            Ok(line) if line.len() <= INLINE_COMMAND_BYTES && !line.contains(char::is_control) => {
                Ok(line.to_owned())
            }
            _ => {
                let script = quote(save(scratch_dir, "sh", &command)?.as_os_str().as_bytes());
                Ok(format!("sh {}", String::from_utf8_lossy(&script)))
            }
        }
    }
}

/// Single quotes keep every byte in every shell, interactive ones included.
fn quote(word: &[u8]) -> Vec<u8> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+,-./:=@_".contains(byte);
    if word.first().is_some_and(|&first| first != b'=') && word.iter().all(is_plain) {
        return word.to_vec();
    }
    let pieces: Vec<_> = word.split(|&byte| byte == b'\'').collect();
    [b"'", &pieces.join(&b"'\\''"[..])[..], b"'"].concat()
}

fn printf_format(bytes: &[u8]) -> String {
    let spell = |(at, &byte): (usize, &u8)| match byte {
        b'\n' => "\\n".to_owned(),
        b'%' => "%%".to_owned(),
        b'\\' => "\\\\".to_owned(),
        // A dash at the start would be an option.
        b' '..=b'~' if (at, byte) != (0, b'-') => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().enumerate().map(spell).collect()
}

fn save(scratch_dir: &Path, extension: &str, content: &[u8]) -> Result<PathBuf> {
    let name = format!("replay-{}.{extension}", &blake3::hash(content).to_hex()[..16]);
    let path = std::path::absolute(scratch_dir.join(name))?;
    let written = fs::create_dir_all(scratch_dir).and_then(|()| fs::write(&path, content));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
