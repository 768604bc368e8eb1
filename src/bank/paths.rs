//! Where a result's name puts it in a tree, and what a series' branch is called.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode_byte, utf8_percent_encode};

use crate::results::RunInfo;

const EXTENSION: &str = ".json";
/// Leaves room for escapes and the extension within a file system's 255 bytes.
const LONGEST_PIECE: usize = 230;
const HASH_DIGITS: usize = 8;
const ESCAPED_IN_BRANCHES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'+').remove(b',').remove(b'=');

/// To get the name back, drop the extension and every `%/`, then percent-decode.
pub fn result_path(name: &str) -> String {
    let mut path = String::with_capacity(name.len() + EXTENSION.len());
    let mut piece_start = 0;
    for (at, c) in name.char_indices() {
        if path.len() - piece_start >= LONGEST_PIECE && c != '/' {
            path.push_str("%/");
            piece_start = path.len();
        }
        let starts_piece = path.len() == piece_start;
        let rest = &name[at + c.len_utf8()..];
        let is_escaped = match c {
            // The folder `a.json` would collide with the file of a result named `a`.
            '.' => starts_piece || rest.starts_with("json/"),
            '/' => starts_piece,
            // Git refuses `git~1` and other NTFS short names of its own files.
            '~' => rest.starts_with(|next: char| next.is_ascii_digit()),
            '%' | '\\' => true,
            // HFS+ ignores these, so git refuses them inside `.git`.
            '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => true,
            '\u{206a}'..='\u{206f}' | '\u{feff}' => true,
            _ => c.is_control(),
        };
        if is_escaped {
            path.extend(c.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte));
        } else {
            path.push(c);
            if c == '/' {
                piece_start = path.len();
            }
        }
    }
    path + EXTENSION
}

/// `PROJECT/PROFILE-HASH`
pub fn series_name(run: &RunInfo) -> String {
    let profile = Path::new(&run.profile);
    let is_file = profile.extension().is_some_and(|end| end == "yml" || end == "yaml");
    let profile = if is_file { profile.file_stem() } else { profile.file_name() };
    let hash: String = run.profile_hash.chars().take(HASH_DIGITS).collect();
    let leaf = match profile {
        Some(profile) => format!("{}-{hash}", profile.to_string_lossy()),
        None => hash,
    };
    format!("{}/{}", branch_piece(&run.project), branch_piece(&leaf))
}

pub fn branch_piece(text: &str) -> String {
    if text.is_empty() {
        return "default".into();
    }
    let piece = utf8_percent_encode(text, ESCAPED_IN_BRANCHES).to_string();
    let has_bad_dot = piece.starts_with('.')
        || piece.ends_with('.')
        || piece.ends_with(".lock")
        || piece.contains("..");
    let piece = if has_bad_dot { piece.replace('.', "%2E") } else { piece };
    piece.strip_prefix('-').map(|rest| format!("%2D{rest}")).unwrap_or(piece)
}

#[cfg(test)]
mod tests {
    use percent_encoding::percent_decode_str;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn ordinary_names_are_their_paths() {
        assert_eq!(result_path("mpi/ring_n2 é:1.5"), "mpi/ring_n2 é:1.5.json");
    }

    #[test]
    fn a_folder_never_collides_with_a_file() {
        assert_eq!(result_path("a"), "a.json");
        assert_eq!(result_path("a/b"), "a/b.json");
        assert_eq!(result_path("a.json/b"), "a%2Ejson/b.json");
        assert_eq!(result_path(".gpubench/run"), "%2Egpubench/run.json");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn paths_are_reversible_and_valid(name in r"(/|\.|%|\.json|\.git|~1|\\|\x00|é|x{228}|a){0,8}") {
            let path = result_path(&name);
            let joined = path.strip_suffix(EXTENSION).unwrap().replace("%/", "");
            prop_assert_eq!(percent_decode_str(&joined).decode_utf8().unwrap(), name);
            let (folders, file) = path.rsplit_once('/').unwrap_or(("-", &path));
            prop_assert!(file.len() <= 255);
            for folder in folders.split('/') {
                prop_assert!((1..=255).contains(&folder.len()));
                prop_assert!(!folder.starts_with('.') && !folder.ends_with(EXTENSION));
            }
        }

        #[test]
        fn any_project_makes_a_valid_branch(project in r"(/|\.|\.lock|@\{|-| |\*|é|a){0,6}") {
            let series = series_name(&RunInfo { project, ..RunInfo::default() });
            prop_assert_eq!(series.matches('/').count(), 1);
            prop_assert!(git2::Branch::name_is_valid(&series).unwrap());
        }
    }
}
