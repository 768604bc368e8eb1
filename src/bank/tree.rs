//! Turns a run into git objects.

use anyhow::{Result, bail};
use git2::{ObjectType, Oid};
use rayon::prelude::*;

use super::FORMAT;
use super::pack::{self, Part};
use super::paths::result_path;
use super::run::{Counts, OUTCOMES_FILE, OWN_FOLDER, RECORD_FILE, Record, TESTS_FILE, count};
use super::summary::{Columns, Listed};
use crate::results::{RunInfo, TestResult};

/// Results are encoded in groups of this many, which share no deltas.
const GROUP: usize = 64;
/// Fewer groups than this are encoded sooner than threads are started.
const GROUPS_WORTH_THREADS: usize = 8;

/// Everything in a run's commit but the commit itself, which depends on its parent.
pub struct Encoded {
    pub parts: Vec<Part>,
    pub tree: Oid,
    pub counts: Counts,
}

/// A path and its blob.
type File = (String, Oid);

/// `stored_list` is a list of tests that the bank has already, and most runs share.
pub fn encode(run: &RunInfo, results: &[TestResult], stored_list: Option<Oid>) -> Result<Encoded> {
    let mut results: Vec<&TestResult> = results.iter().collect();
    results.sort_by(|a, b| a.name.cmp(&b.name));
    if let Some(pair) = results.windows(2).find(|pair| pair[0].name == pair[1].name) {
        bail!("two results are named {}", pair[0].name);
    }
    let groups: Result<Vec<_>> = if results.len() >= GROUP * GROUPS_WORTH_THREADS {
        results.par_chunks(GROUP).map(encode_group).collect()
    } else {
        results.chunks(GROUP).map(encode_group).collect()
    };
    let (mut parts, files): (Vec<Part>, Vec<Vec<File>>) = groups?.into_iter().unzip();
    let mut files: Vec<File> = files.into_iter().flatten().collect();

    let counts = count(results.iter().map(|result| result.state));
    let record = Record { format: FORMAT, run: run.clone(), counts: counts.clone() };
    let list: Vec<Listed> = results.iter().map(|result| Listed::of(result)).collect();
    let mut part = Part::default();
    for (name, content) in [
        (RECORD_FILE, pretty_json(&record)?),
        (TESTS_FILE, serde_json::to_vec(&list)?),
        (OUTCOMES_FILE, serde_json::to_vec(&Columns::of(&results))?),
    ] {
        let id = pack::object_id(ObjectType::Blob, &content);
        if Some(id) != stored_list {
            part.add(ObjectType::Blob, &content);
        }
        files.push((format!("{OWN_FOLDER}/{name}"), id));
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    let tree = add_tree(&mut part, &files, 0);
    parts.push(part);
    Ok(Encoded { parts, tree, counts })
}

fn encode_group(results: &[&TestResult]) -> Result<(Part, Vec<File>)> {
    let mut part = Part::default();
    let add = |result: &&TestResult| {
        Ok((result_path(&result.name), part.add_similar(pretty_json(result)?)))
    };
    let files = results.iter().map(add).collect::<Result<_>>()?;
    Ok((part, files))
}

/// A field a line, so that `git diff` is readable.
fn pretty_json(value: &impl serde::Serialize) -> Result<Vec<u8>> {
    let mut json = Vec::with_capacity(512);
    serde_json::to_writer_pretty(&mut json, value)?;
    json.push(b'\n');
    Ok(json)
}

/// `files` are sorted by path, which is also git's order within a tree. They share their first
/// `skip` bytes.
fn add_tree(part: &mut Part, mut files: &[File], skip: usize) -> Oid {
    let mut tree = Vec::new();
    while let Some((path, blob)) = files.first() {
        let (mode, name, id, count) = match path[skip..].split_once('/') {
            None => ("100644 ", &path[skip..], *blob, 1),
            Some((folder, _)) => {
                let prefix = &path[..skip + folder.len() + 1];
                let count = files.partition_point(|(other, _)| other.starts_with(prefix));
                ("40000 ", folder, add_tree(part, &files[..count], prefix.len()), count)
            }
        };
        for piece in [mode.as_bytes(), name.as_bytes(), b"\0", id.as_bytes()] {
            tree.extend(piece);
        }
        files = &files[count..];
    }
    part.add(ObjectType::Tree, &tree)
}
