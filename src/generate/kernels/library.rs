//! The kernels: those that are built in, and a user's.
//!
//! A kernel is a file named by its code, with a comment that gives its title, any includes and
//! helper functions, and last `void kernel(void) { ... }`, whose body is what gets inserted.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use regex::Regex;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/generate/kernels");

/// Longer kernels would make sizes too coarse.
const MAX_BODY_LINES: usize = 100;

/// Each group's name, and the digits that its codes start with.
pub const GROUPS: [(&str, &str); 8] = [
    ("non-numerical", "11"),
    ("semi-numerical", "12"),
    ("numerical", "13"),
    ("object", "14"),
    ("memory", "2"),
    ("disk", "3"),
    ("system", "4"),
    ("user", "5"),
];

static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(B[0-9]{5}|C[0-9]{5})([-_.].*)?$").expect("a valid pattern"));
static LAYOUT: LazyLock<Regex> = LazyLock::new(|| {
    let head = r"^(?:static\s+)?void\s+kernel\s*\(\s*(?:void)?\s*\)\s*\{";
    let comments = r"(?:\s|//[^\n]*|/\*(?:[^*]|\*+[^*/])*\*+/)*";
    Regex::new(&format!(r"(?ms)\A(.*?){head}(.*?)\}}{comments}\z")).expect("a valid pattern")
});
static TITLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\A\s*(?:/\*+|//+)(.*?)(?:\*/|\n)").expect("a valid pattern"));

#[derive(Debug)]
pub struct Kernel {
    /// Language (B for C, C for C++), area, group, subgroup and a number of two digits.
    pub code: String,
    pub title: String,
    /// What a program needs once, however often it has the kernel.
    pub(super) prelude: String,
    pub(super) body: Vec<String>,
    pub(super) is_built_in: bool,
}

pub struct Library {
    pub(super) by_code: BTreeMap<String, Kernel>,
}

impl Library {
    pub fn load(folders: &[PathBuf]) -> Result<Self> {
        let mut library = Library { by_code: BTreeMap::new() };
        for file in BUILT_IN.files() {
            library.add(file.path(), file.contents(), true)?;
        }
        for folder in folders {
            library.add_folder(folder)?;
        }
        Ok(library)
    }

    pub fn kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.by_code.values()
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let cannot_read = |path: &Path| format!("cannot read {}", path.display());
        let known = self.by_code.len();
        for entry in fs::read_dir(folder).with_context(|| cannot_read(folder))? {
            let path = entry?.path();
            let is_hidden =
                path.file_name().is_some_and(|n| n.as_encoded_bytes().starts_with(b"."));
            let is_source = path.extension().is_some_and(|e| e == "c" || e == "cpp" || e == "cc");
            if is_source && !is_hidden {
                let bytes = fs::read(&path).with_context(|| cannot_read(&path))?;
                self.add(&path, &bytes, false).with_context(|| path.display().to_string())?;
            }
        }
        ensure!(
            self.by_code.len() > known,
            "{} has no kernels, which are files such as B50001.c",
            folder.display()
        );
        Ok(())
    }

    fn add(&mut self, path: &Path, bytes: &[u8], is_built_in: bool) -> Result<()> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let Some(name) = FILE_NAME.captures(&stem) else {
            bail!("a kernel's name starts with its code: B for C or C for C++, then five digits");
        };
        let code = name[1].to_owned();
        ensure!(
            code.starts_with('B') == path.extension().is_some_and(|extension| extension == "c"),
            "the code of a C kernel starts with B, and that of a C++ kernel with C"
        );
        ensure!(!self.by_code.contains_key(&code), "there is already a kernel {code}");
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let kernel = Kernel::parse(&code, text.trim_start_matches('\u{feff}'), is_built_in)?;
        self.by_code.insert(code, kernel);
        Ok(())
    }
}

impl Kernel {
    fn parse(code: &str, text: &str, is_built_in: bool) -> Result<Self> {
        let parts =
            LAYOUT.captures(text).context("it must end with `void kernel(void) { ... }`")?;
        let lines = parts[2].lines().map(str::trim_end).filter(|line| !line.is_empty());
        let body: Vec<_> = lines.map(String::from).collect();
        ensure!(
            body.len() <= MAX_BODY_LINES,
            "`kernel` has {} lines, over the limit of {MAX_BODY_LINES}; move some to a function",
            body.len()
        );
        ensure!(text.contains("CHECK"), "it never checks its result with CHECK(condition)");
        let title = TITLE.captures(text).map(|comment| comment[1].trim().to_owned());
        Ok(Kernel {
            code: code.to_owned(),
            title: title.unwrap_or_default(),
            prelude: parts[1].trim().to_owned(),
            body,
            is_built_in,
        })
    }

    pub fn is_cpp(&self) -> bool {
        self.code.starts_with('C')
    }

    /// C++, disk and system kernels run only natively.
    pub fn runs_on_devices(&self) -> bool {
        !self.is_cpp() && !self.code[1..].starts_with(['3', '4'])
    }

    pub fn group(&self) -> &'static str {
        let found = GROUPS.iter().find(|(_, digits)| self.code[1..].starts_with(digits));
        found.map_or("user", |(name, _)| name)
    }

    pub(super) fn allocates(&self) -> bool {
        self.body.iter().chain([&self.prelude]).any(|text| text.contains("alloc("))
    }

    pub(super) fn uses_footprint(&self) -> bool {
        self.body.iter().any(|line| line.contains("MEMORY_WORDS"))
    }
}
