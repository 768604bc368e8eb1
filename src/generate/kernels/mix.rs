//! Which kernels a workload has, and in what shares.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::library::{GROUPS, Kernel, Library};
use crate::generate::Shares;

pub struct Mix<'a> {
    /// In the order of their codes. Every share is positive.
    pub kernels: Vec<(&'a Kernel, f64)>,
}

impl<'a> Mix<'a> {
    /// A group's share is divided equally among its kernels. Without shares, the built-in kernels
    /// that run on devices and all the user's get the same.
    pub fn new(library: &'a Library, shares: Option<&Shares<String>>) -> Result<Self> {
        let mut by_code = BTreeMap::<&str, f64>::new();
        let mut divide = |kernels: &[&'a Kernel], share: f64| {
            for kernel in kernels {
                *by_code.entry(&kernel.code).or_default() += share / kernels.len() as f64;
            }
        };
        if shares.is_none() {
            let usual = library.kernels().filter(|k| k.runs_on_devices() || !k.is_built_in);
            divide(&usual.collect::<Vec<_>>(), 1.0);
        }
        for (name, &share) in shares.iter().flat_map(|shares| &shares.0) {
            let named: Vec<_> = library.kernels().filter(|kernel| is_named(kernel, name)).collect();
            ensure!(
                !named.is_empty(),
                "no kernel is or belongs to `{name}`; use a code from `gpubench generate kernels \
                 --list`, its first digits, or one of {}",
                GROUPS.map(|(name, _)| name).join(", ")
            );
            divide(&named, share);
        }
        let present = by_code.into_iter().filter(|&(_, share)| share > 0.0);
        Ok(Mix { kernels: present.map(|(code, share)| (&library.by_code[code], share)).collect() })
    }

    /// The first kernel that keeps the workload off devices.
    pub fn native_only(&self) -> Option<&Kernel> {
        self.kernels.iter().map(|&(kernel, _)| kernel).find(|kernel| !kernel.runs_on_devices())
    }

    pub(super) fn file_name(&self) -> &'static str {
        let has_cpp = self.kernels.iter().any(|(kernel, _)| kernel.is_cpp());
        if has_cpp { "workload.cpp" } else { "workload.c" }
    }

    /// The `sources` key of a build.
    pub(super) fn build_flags(&self) -> &'static str {
        match self.native_only() {
            Some(_) => "{binary: workload, cflags: -O2 -pthread, ldflags: -lm}",
            None => "{ldflags: -lm}",
        }
    }
}

/// By code, by the start of a code with or without its letter, or by group.
fn is_named(kernel: &Kernel, name: &str) -> bool {
    let starts_code = kernel.code.starts_with(name) || kernel.code[1..].starts_with(name);
    let is_group = kernel.group().replace('-', "") == name.replace('-', "");
    !name.is_empty() && (starts_code || is_group)
}
