//! Moves runs between banks. A series that grew in both is merged, and nothing is ever replaced.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use git2::Oid;
use jiff::Timestamp;

use super::location::Location;
use super::run::OWN_FOLDER;
use super::store::{BRANCHES, Bank, FORMAT_KEY, Series, series_name};
use super::{git, pcvs};

const PUSH_ATTEMPTS: usize = 10;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const BUNDLE_MAGICS: [&[u8]; 2] = [b"# v2 git bundle", b"# v3 git bundle"];

/// How many runs each series gained.
pub type Moved = BTreeMap<String, usize>;

impl Bank {
    /// `remote` is a bank's name, or anything that git can fetch from.
    pub fn pull(&self, remote: &str, project: Option<&str>) -> Result<Moved> {
        let is_wanted = |series: &Series| project.is_none_or(|project| series.is_in(project));
        let moved = self.receive(&self.address(remote)?, is_wanted);
        let moved = moved.with_context(|| format!("cannot pull from {remote}"))?;
        if let Some(project) = project {
            ensure!(!moved.is_empty(), "{remote} has no project {project}");
        }
        Ok(moved)
    }

    pub fn push(&self, remote: &str, series: &[&Series]) -> Result<Moved> {
        let address = self.address(remote)?;
        let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
        // Git would keep neither the permissions nor the HEAD of a bank on this machine.
        let pushed = match Bank::open(Path::new(&address)) {
            Ok(bank) if bank.repository.config()?.get_i64(FORMAT_KEY).is_ok() => {
                let is_wanted = |series: &Series| names.contains(&series.name.as_str());
                bank.series().and_then(|_| bank.receive(self.path().as_os_str(), is_wanted))
            }
            _ => self.send(&address, &names),
        };
        pushed.with_context(|| format!("cannot push to {remote}"))
    }

    /// Writes a git bundle. With `since`, only a bank that has the earlier runs can import it.
    pub fn export(&self, file: &Path, series: &[&Series], since: Option<Timestamp>) -> Result<()> {
        let is_recent = |series: &&&Series| {
            since.is_none_or(|since| series.latest.objects.committed >= since.as_second())
        };
        let branches = series.iter().filter(is_recent).map(|s| format!("{BRANCHES}{}", s.name));
        let branches: Vec<String> = branches.collect();
        ensure!(!branches.is_empty(), "there are no runs to export");
        let mut git = self.git()?;
        git.args(["bundle", "create", "--quiet"]).arg(std::path::absolute(file)?);
        git.args(since.map(|since| format!("--max-age={}", since.as_second()))).args(branches);
        git::run(&mut git).map(drop).with_context(|| format!("cannot export to {}", file.display()))
    }

    /// Reads an export, another bank, or a PCVS bank or archive, whose runs go to `project`.
    pub fn import(&self, source: &Path, project: Option<&str>) -> Result<Moved> {
        let imported = self.import_by_content(source, project);
        imported.with_context(|| format!("cannot import {}", source.display()))
    }

    fn import_by_content(&self, source: &Path, project: Option<&str>) -> Result<Moved> {
        if !source.is_dir() {
            let mut start = Vec::new();
            File::open(source)?.take(16).read_to_end(&mut start)?;
            if start.starts_with(GZIP_MAGIC) {
                return pcvs::import_archive(self, source, project);
            } else if !BUNDLE_MAGICS.iter().any(|magic| start.starts_with(magic)) {
                bail!("it is neither an export of gpubench nor an archive of PCVS");
            }
        } else if Bank::open(source)?.is_foreign()? {
            return pcvs::import_bank(self, source, project);
        }
        ensure!(project.is_none(), "gpubench's own runs keep their project; leave out PROJECT@");
        self.receive(std::path::absolute(source)?.as_os_str(), |_| true)
    }

    /// Whether no branch ends in a run of gpubench, of any format.
    fn is_foreign(&self) -> Result<bool> {
        let mut branches = self.repository.references_glob(&format!("{BRANCHES}*"))?.flatten();
        let holds_run = |tree: git2::Tree| tree.get_name(OWN_FOLDER).is_some();
        Ok(!branches.any(|branch| branch.peel_to_tree().is_ok_and(holds_run)))
    }

    fn address(&self, remote: &str) -> Result<OsString> {
        if self.repository.find_remote(remote).is_err() && !remote.contains(['@', ':']) {
            let path = Location::parse(Some(remote))?.path;
            ensure!(path.exists(), "there is no bank, folder or git remote {remote}");
            return Ok(path.into());
        }
        Ok(remote.into())
    }

    fn receive(&self, address: &OsStr, is_wanted: impl Fn(&Series) -> bool) -> Result<Moved> {
        let mut moved = Moved::new();
        for series in self.fetch(address)?.into_iter().filter(is_wanted) {
            moved.insert(series.name.clone(), self.merge(&series.name, series.tip)?);
        }
        self.tidy();
        Ok(moved)
    }

    fn send(&self, address: &OsStr, names: &[&str]) -> Result<Moved> {
        let mut refusal = None;
        for _ in 0..PUSH_ATTEMPTS {
            let theirs = self.fetch(address)?;
            let tips: Vec<_> = theirs.iter().map(|series| series.tip).collect();
            // It is worth another try only if somebody else's push came between.
            if let Some((error, _)) = refusal.take_if(|(_, before)| *before == tips) {
                return Err(error);
            }
            let mut moved = Moved::new();
            for &name in names {
                let their_tip = theirs.iter().find(|series| series.name == name).map(|s| s.tip);
                their_tip.map(|tip| self.merge(name, tip)).transpose()?;
                let tip = self.tip(name)?.with_context(|| format!("{name} has been deleted"))?;
                moved.insert(name.to_owned(), self.count_runs(tip, their_tip)?);
            }
            if moved.values().all(|&runs| runs == 0) {
                return Ok(moved);
            }
            let mut git = self.git()?;
            git.args(["push", "--quiet", "--"]).arg(address);
            match git::run(git.args(names.iter().map(|n| format!("{BRANCHES}{n}:{BRANCHES}{n}")))) {
                Ok(_) => return Ok(moved),
                Err(error) => refusal = Some((error, tips)),
            }
        }
        bail!("other pushes came first {PUSH_ATTEMPTS} times; try again")
    }

    /// The series at `address`, whose objects are in this bank afterwards. It makes no temporary
    /// references, as git fails when one that it has listed is deleted by another transfer.
    fn fetch(&self, address: &OsStr) -> Result<Vec<Series>> {
        let listing = git::run(self.git()?.args(["ls-remote", "--heads", "--"]).arg(address))?;
        let branches = listing.lines().filter_map(|line| line.split_once('\t'));
        let mut tips = BTreeMap::new();
        for (tip, branch) in branches.filter(|(_, branch)| series_name(branch).is_some()) {
            tips.insert(branch, Oid::from_str(tip)?);
        }
        if !tips.is_empty() {
            // A branch that has grown since it was listed still has that tip in it.
            let mut git = self.git()?;
            git.args(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--refmap="]);
            git::run(git.arg("--").arg(address).args(tips.keys()))?;
        }
        self.series_of(tips)
    }
}
