//! A PCVS bank: a branch per series, a commit per run, a blob per job.

use anyhow::{Context, Result};
use git2::{BranchType, Commit, ObjectType, Oid, Repository, Tree};
use jiff::Timestamp;

use super::record::{Job, PcvsRun};
use crate::bank::store::PCVS_FOLDER;

/// The only file of the commit that every series starts from.
const README: &str = "README";

pub struct Branch {
    name: String,
    tip: Oid,
}

pub fn branches(bank: &Repository) -> Result<Vec<Branch>> {
    let mut all = Vec::new();
    for branch in bank.branches(Some(BranchType::Local))? {
        let (branch, _) = branch?;
        let name = String::from_utf8_lossy(branch.name_bytes()?).into_owned();
        all.extend(branch.get().target().map(|tip| Branch { name, tip }));
    }
    Ok(all)
}

/// Oldest first.
pub fn runs(bank: &Repository, branch: &Branch) -> Result<impl Iterator<Item = Result<PcvsRun>>> {
    let tip = bank.find_commit(branch.tip)?;
    let commits: Vec<Commit> = std::iter::successors(Some(tip), |c| c.parent(0).ok()).collect();
    let runs = commits.into_iter().rev().map(move |commit| {
        read(bank, &branch.name, &commit)
            .with_context(|| format!("in commit {} of {}", commit.id(), branch.name))
    });
    Ok(runs.filter(|run| !run.as_ref().is_ok_and(|run| run.jobs.is_empty())))
}

fn read(bank: &Repository, branch: &str, commit: &Commit) -> Result<PcvsRun> {
    let mut jobs = Vec::new();
    read_jobs(bank, &commit.tree()?, "", &mut jobs)?;
    let (project, hash) = branch.rsplit_once('/').map_or((branch, None), |(p, h)| (p, Some(h)));
    let message = String::from_utf8_lossy(commit.message_bytes());
    let (text, metadata) = message.trim().rsplit_once('\n').unwrap_or((&message, ""));
    let metadata: serde_json::Value = serde_json::from_str(metadata).unwrap_or_default();
    Ok(PcvsRun {
        project: project.to_owned(),
        profile_hash: hash.map(Into::into),
        started: Timestamp::from_second(commit.author().when().seconds())?,
        message: text.trim().to_owned(),
        counts: serde_json::from_value(metadata["cnt"].clone()).unwrap_or_default(),
        jobs,
    })
}

fn read_jobs(bank: &Repository, tree: &Tree, folder: &str, jobs: &mut Vec<Job>) -> Result<()> {
    for entry in tree {
        let path = format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes()));
        if path == PCVS_FOLDER || path == README {
            continue;
        }
        if entry.kind() == Some(ObjectType::Tree) {
            read_jobs(bank, &bank.find_tree(entry.id())?, &format!("{path}/"), jobs)?;
        } else {
            let job = serde_json::from_slice(bank.find_blob(entry.id())?.content());
            jobs.push(job.with_context(|| format!("{path} is not a result of PCVS"))?);
        }
    }
    Ok(())
}
