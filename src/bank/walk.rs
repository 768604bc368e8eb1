//! The runs of a series, newest first.

use std::collections::HashSet;

use anyhow::Result;
use git2::Oid;

use super::run::Run;
use super::store::{Bank, Series};

/// No commit is dated before its parents, so the newest of the frontier is always next, and a
/// reader that needs only recent runs reads only those.
pub struct Walk {
    series: String,
    unread: Vec<Oid>,
    frontier: Vec<Run>,
    seen: HashSet<Oid>,
}

impl Walk {
    pub fn new(series: &str, from: impl IntoIterator<Item = Oid>) -> Self {
        let unread = from.into_iter().collect();
        Walk { series: series.to_owned(), unread, frontier: Vec::new(), seen: HashSet::new() }
    }

    pub fn next(&mut self, bank: &Bank) -> Result<Option<Run>> {
        while let Some(id) = self.unread.pop() {
            if !self.seen.insert(id) {
                continue;
            }
            match bank.load(&self.series, id)? {
                Some(merge) if merge.objects.parents.len() > 1 => {
                    self.unread.extend(merge.objects.parents);
                }
                run => self.frontier.extend(run),
            }
        }
        let age =
            |&at: &usize| (self.frontier[at].objects.committed, self.frontier[at].info.started);
        let Some(newest) = (0..self.frontier.len()).max_by_key(age) else { return Ok(None) };
        let run = self.frontier.swap_remove(newest);
        self.unread.extend(&run.objects.parents);
        Ok(Some(run))
    }
}

impl Bank {
    pub fn runs(&self, series: &Series) -> impl Iterator<Item = Result<Run>> + use<'_> {
        let mut walk = Walk::new(&series.name, [series.tip]);
        std::iter::from_fn(move || walk.next(self).transpose())
    }
}
