//! Reading a bank.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};

use anyhow::{Context, Result, bail, ensure};
use git2::{ErrorCode, ObjectType, Oid, Repository};
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::FORMAT;
use super::paths::result_path;
use super::run::{OUTCOMES_FILE, OWN_FOLDER, Objects, RECORD_FILE, Record, Run, TESTS_FILE};
use super::summary::{Summary, TestList};
use super::walk::Walk;
use crate::results::TestResult;

pub const FORMAT_KEY: &str = "gpubench.format";
pub const BRANCHES: &str = "refs/heads/";
pub const PCVS_FOLDER: &str = ".pcvs-cache";
/// Well under the usual limit of 1,024 open files, which a bank of a pack per run could pass.
const MOST_OPEN_PACKS: usize = 128;
const ITEMS_WORTH_THREADS: usize = 8;

pub struct Bank {
    pub(super) repository: Repository,
    path: PathBuf,
    lists: Arc<Mutex<HashMap<Oid, TestList>>>,
}

/// A branch of runs.
#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub tip: Oid,
    pub latest: Run,
}

impl Bank {
    pub fn open(path: &Path) -> Result<Self> {
        let bank = Bank { repository: open_bare(path)?, path: path.into(), lists: Arc::default() };
        let config = bank.repository.config()?;
        if config.get_bool("core.bare").is_ok_and(|is_bare| !is_bare) {
            return Err(not_a_bank(path));
        }
        bank.check_format(config.get_i64(FORMAT_KEY).unwrap_or(FORMAT.into()))?;
        for (key, usual) in [("objectFormat", "sha1"), ("refStorage", "files")] {
            if let Ok(value) = config.get_string(&format!("extensions.{key}")) {
                ensure!(value == usual, "{}: a bank's {key} must be {usual}", path.display());
            }
        }
        Ok(bank)
    }

    /// A handle for another thread.
    pub fn reopen(&self) -> Result<Self> {
        let repository = open_bare(&self.path)?;
        Ok(Bank { repository, path: self.path.clone(), lists: self.lists.clone() })
    }

    /// Maps `items` on all cores, in order.
    pub fn in_parallel<T: Sync, U: Send>(
        &self,
        items: &[T],
        map: impl Fn(&Bank, &T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        if items.len() < ITEMS_WORTH_THREADS {
            return items.iter().map(|item| map(self, item)).collect();
        }
        let shares = items.chunks(items.len().div_ceil(rayon::current_num_threads()));
        let work: Result<Vec<_>> = shares.map(|share| Ok((self.reopen()?, share))).collect();
        let map_share = |(bank, share): (Bank, &[T])| share.iter().map(|t| map(&bank, t)).collect();
        let mapped: Result<Vec<Vec<U>>> = work?.into_par_iter().map(map_share).collect();
        Ok(mapped?.into_iter().flatten().collect())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sorted by name. Other branches, such as a hosting site's `main`, are left out.
    pub fn series(&self) -> Result<Vec<Series>> {
        let branches = self.repository.references_glob(&format!("{BRANCHES}*"))?;
        let branches = branches.collect::<Result<Vec<_>, _>>()?;
        let tips = branches.iter().filter_map(|branch| branch.name().ok().zip(branch.target()));
        self.series_of(tips.collect())
    }

    /// `tips` is by the full name of a branch, which need not be this bank's.
    pub(super) fn series_of(&self, tips: BTreeMap<&str, Oid>) -> Result<Vec<Series>> {
        let mut all = Vec::new();
        for (branch, tip) in tips {
            if let Some(name) = series_name(branch)
                && let Some(latest) = Walk::new(name, [tip]).next(self)?
            {
                all.push(Series { name: name.to_owned(), tip, latest });
            }
        }
        Ok(all)
    }

    pub(super) fn tip(&self, series: &str) -> Result<Option<Oid>> {
        match self.repository.refname_to_id(&format!("{BRANCHES}{series}")) {
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    /// Nothing if the commit holds no run. A merge reads as the run whose tree it has.
    pub(super) fn load(&self, series: &str, id: Oid) -> Result<Option<Run>> {
        let commit = self.repository.find_commit(id)?;
        let tree = commit.tree()?;
        let Some(own) = tree.get_name(OWN_FOLDER).filter(|e| e.kind() == Some(ObjectType::Tree))
        else {
            if tree.get_name(PCVS_FOLDER).is_some() {
                let path = self.path.display();
                bail!("{path} holds runs of PCVS; `gpubench bank import` converts a PCVS bank");
            }
            return Ok(None);
        };
        let own = self.repository.find_tree(own.id())?;
        let file = |name| {
            let entry = own.get_name(name).map(|entry| entry.id());
            entry.with_context(|| format!("run {id} of {} has no {name}", self.path.display()))
        };
        let Record { run: info, counts, .. } = self.read_record(file(RECORD_FILE)?)?;
        let objects = Objects {
            committed: commit.time().seconds(),
            parents: commit.parent_ids().collect(),
            tree: tree.id(),
            tests: file(TESTS_FILE)?,
            outcomes: file(OUTCOMES_FILE)?,
        };
        Ok(Some(Run { id, series: series.to_owned(), info, counts, objects }))
    }

    /// The version is read alone first, since a later format may change everything else.
    fn read_record(&self, blob: Oid) -> Result<Record> {
        #[derive(Deserialize)]
        struct Versioned {
            format: i64,
        }
        self.check_format(self.read_json::<Versioned>(blob)?.format)?;
        self.read_json(blob)
    }

    fn check_format(&self, format: i64) -> Result<()> {
        ensure!(
            format <= FORMAT.into(),
            "{}: bank format version {format} is newer than this gpubench, which reads up to \
             version {FORMAT}; upgrade gpubench",
            self.path.display()
        );
        Ok(())
    }

    pub fn summary(&self, run: &Run) -> Result<Summary> {
        Summary::new(self.tests(run)?, self.read_json(run.objects.outcomes)?)
            .with_context(|| format!("run {} of {} is damaged", run.id, self.path.display()))
    }

    pub fn tests(&self, run: &Run) -> Result<TestList> {
        let mut lists = self.lists.lock().expect("no reader panics");
        if let Some(list) = lists.get(&run.objects.tests) {
            return Ok(list.clone());
        }
        let list: TestList = self.read_json(run.objects.tests)?;
        lists.insert(run.objects.tests, list.clone());
        Ok(list)
    }

    /// The named results of a run. It is fastest when the names are sorted.
    pub fn results<T: DeserializeOwned>(&self, run: &Run, names: &[&str]) -> Result<Vec<T>> {
        // The trees down to the last result's folder, and their names.
        let mut open = vec![(String::new(), self.repository.find_tree(run.objects.tree)?)];
        let read = |name: &&str| {
            let path = result_path(name);
            let mut id = run.objects.tree;
            for (depth, piece) in path.split('/').enumerate() {
                let entry = open[depth].1.get_name(piece).map(|entry| entry.id());
                id = entry.with_context(|| format!("run {} has no test {name}", run.short_id()))?;
                let is_open = open.get(depth + 1).is_some_and(|(folder, _)| folder == piece);
                if !is_open && !piece.ends_with(".json") {
                    open.truncate(depth + 1);
                    open.push((piece.to_owned(), self.repository.find_tree(id)?));
                }
            }
            self.read_json(id)
        };
        names.iter().map(read).collect()
    }

    pub fn result(&self, run: &Run, name: &str) -> Result<TestResult> {
        Ok(self.results(run, &[name])?.remove(0))
    }

    pub(super) fn read_json<T: DeserializeOwned>(&self, blob: Oid) -> Result<T> {
        let read =
            || anyhow::Ok(serde_json::from_slice(self.repository.find_blob(blob)?.content())?);
        read().with_context(|| format!("cannot read object {blob} of {}", self.path.display()))
    }
}

/// Nothing for a branch that is not named like a series.
pub(super) fn series_name(branch: &str) -> Option<&str> {
    branch.strip_prefix(BRANCHES).filter(|name| name.contains('/'))
}

pub fn open_bare(path: &Path) -> Result<Repository> {
    static TUNING: Once = Once::new();
    // SAFETY: these set globals of libgit2, and every bank is opened after this point.
    TUNING.call_once(|| unsafe {
        git2::opts::set_mwindow_file_limit(MOST_OPEN_PACKS).ok();
        // zlib's checksum still catches damage, in a fraction of the time.
        git2::opts::strict_hash_verification(false);
    });
    std::fs::read_dir(path).with_context(|| format!("cannot open the bank {}", path.display()))?;
    match Repository::open_bare(path) {
        Err(error) if error.code() == ErrorCode::NotFound => Err(not_a_bank(path)),
        opened => opened.with_context(|| format!("cannot open the bank {}", path.display())),
    }
}

fn not_a_bank(path: &Path) -> anyhow::Error {
    anyhow::anyhow!("{} is not a bank, which is a bare git repository", path.display())
}
