//! The `run.cases` key of a Test Expression.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::forms::FileKind;
use super::partecl::ParteclSpec;
use super::{GenerateSpec, ListedCase, Part, ReadOptions, Source, files, folder};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT_S: f64 = 1e9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a source of cases such as {file: cases.jsonl}")]
pub struct CasesSpec {
    /// JSONL, CSV, TSV, or a line of shell words for each case.
    pub file: Option<PathBuf>,
    /// A folder of pairs NAME.in and NAME.out.
    pub dir: Option<PathBuf>,
    /// The cases themselves.
    pub list: Option<Vec<ListedCase>>,
    /// Ranges and lists, from which each case is computed.
    pub generate: Option<GenerateSpec>,
    /// ParTeCL's two files.
    pub partecl: Option<ParteclSpec>,
    /// What every case may open on a device, relative to `cwd`.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    pub cwd: Option<PathBuf>,
    /// Seconds that one native case may take.
    pub timeout: Option<f64>,
    /// The most parts that a cell is spread over.
    pub split: Option<NonZeroUsize>,
    /// The build that an OpenCL device starts with. Default: what the number of cases repays.
    pub grade: Option<Grade>,
    /// Bytes that a case allocates, for which a device makes room from the start.
    #[serde(default)]
    pub heap: u32,
    /// Give a device one whole batch at a time, and each case all its loop iterations at once.
    #[serde(default)]
    pub steady: bool,
    /// Only these cases. The scheduler sets it, never a suite.
    #[schemars(skip)]
    pub part: Option<Part>,
}

/// The builds of a program, from the quickest to make to the fastest to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Interpreted,
    General,
    /// Usually made for one arena size, and may fault on a case that the others run.
    Tuned,
}

/// The one source that a spec names.
pub(super) enum Origin<'a> {
    File(&'a Path),
    Dir(&'a Path),
    List(&'a [ListedCase]),
    Generate(&'a GenerateSpec),
    Partecl(&'a ParteclSpec),
}

impl CasesSpec {
    /// The cases of a file that is named on the command line.
    pub fn from_file(path: impl AsRef<Path>) -> Self {
        let mut spec = CasesSpec { file: Some(path.as_ref().to_owned()), ..Self::default() };
        spec.resolve(Path::new("."));
        spec
    }

    /// Makes the paths absolute, and gives `cwd` its default.
    pub fn resolve(&mut self, source_dir: &Path) {
        let absolute = |path: &Path| {
            let joined = source_dir.join(path);
            std::path::absolute(&joined).unwrap_or(joined)
        };
        let partecl = self.partecl.iter_mut().flat_map(|spec| [&mut spec.config, &mut spec.tests]);
        for path in self.file.iter_mut().chain(&mut self.dir).chain(&mut self.cwd).chain(partecl) {
            *path = absolute(path);
        }
        let beside_cases = self.cases_file().and_then(Path::parent).or(self.dir.as_deref());
        let default = absolute(beside_cases.unwrap_or(Path::new(".")));
        self.cwd.get_or_insert(default);
    }

    /// Finds the faults that show early: in the spec, and in the first block of cases.
    pub fn check(&self, has_oracle: bool) -> Result<()> {
        ensure!(self.part.is_none(), "`cases.part` cannot be set; use `cases.split`");
        if let Source::Stored(reader) =
            self.open(ReadOptions { has_oracle, attach_files: false })?
        {
            reader.check_start()?;
        }
        files::listed(self.cwd(), &self.files).map(drop)
    }

    pub fn open(&self, options: ReadOptions) -> Result<Source> {
        if let Some(seconds) = self.timeout {
            ensure!(
                seconds > 0.0 && seconds <= LONGEST_TIMEOUT_S,
                "`cases.timeout` is {seconds}, not a number of seconds above 0"
            );
        }
        let source = Source::open(self, options)?;
        ensure!(self.cwd().is_dir(), "`cases.cwd`: {} is not a folder", self.cwd().display());
        Ok(source)
    }

    pub(super) fn origin(&self) -> Result<Origin<'_>> {
        let sources = [
            ("file", self.file.as_deref().map(Origin::File)),
            ("dir", self.dir.as_deref().map(Origin::Dir)),
            ("list", self.list.as_deref().map(Origin::List)),
            ("generate", self.generate.as_ref().map(Origin::Generate)),
            ("partecl", self.partecl.as_ref().map(Origin::Partecl)),
        ];
        let mut given = sources.into_iter().filter_map(|(key, origin)| Some((key, origin?)));
        let (key, origin) = given
            .next()
            .context("`cases` needs one of `file`, `dir`, `list`, `generate` and `partecl`")?;
        if let Some((other, _)) = given.next() {
            bail!("`cases` has both `{key}` and `{other}`; give each its own Test Expression");
        }
        Ok(origin)
    }

    /// The file that holds the cases, if one does.
    pub fn cases_file(&self) -> Option<&Path> {
        self.file.as_deref().or(self.partecl.as_ref().map(|spec| spec.tests.as_path()))
    }

    pub fn cwd(&self) -> &Path {
        self.cwd.as_deref().unwrap_or(Path::new("."))
    }

    pub fn timeout(&self) -> Duration {
        let given = self.timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        given.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Whether CRLF equals LF in expected output, and one final newline is ignored.
    pub fn loose_newlines(&self) -> bool {
        let is_table = |path| matches!(FileKind::of(path), FileKind::Csv | FileKind::Tsv);
        self.dir.is_some() || self.file.as_deref().is_some_and(is_table)
    }

    /// The files that the cases are written in.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let pairs = self.dir.iter().flat_map(|dir| folder::pairs(dir).unwrap_or_default());
        (self.cases_file().map(Path::to_owned).into_iter())
            .chain(self.partecl.iter().map(|spec| spec.config.clone()))
            .chain(pairs.flat_map(|pair| [pair.input, pair.output]))
            .collect()
    }

    /// The files that tell whether the cases changed: their own, and those that they read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let listed = files::listed(self.cwd(), &self.files).unwrap_or_default();
        let mut inputs = self.own_files();
        inputs.extend(listed.into_iter().map(|(_, path)| path));
        if self.dir.is_none()
            && let Ok(Source::Stored(reader)) =
                self.open(ReadOptions { has_oracle: true, attach_files: true })
        {
            inputs.extend(reader.named_files());
        }
        inputs
    }

    /// What `files` lists, in the format of `clclibc/src/device.h`.
    pub fn shared_files(&self) -> Result<Vec<u8>> {
        files::pack_listed(self.cwd(), &self.files)
    }
}
