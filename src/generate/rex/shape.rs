//! The breadth, depth and control structures of a program.
//!
//! A block is a function's body or a control structure. Its breadth is the number of statements
//! directly inside it, in all its branches together. A terminal statement has no block, and its
//! depth is the number of blocks around it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use crate::generate::Shares;

/// A `switch` opens two braces, and clang allows 256.
pub const MAX_DEPTH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Structure {
    Block,
    If,
    IfElse,
    ElseIf,
    Switch,
    While,
    DoWhile,
    /// A loop with its exit in the middle.
    DoBreak,
    For,
}

const STRUCTURES: [(Structure, &str); 9] = [
    (Structure::Block, "block"),
    (Structure::If, "if"),
    (Structure::IfElse, "if-else"),
    (Structure::ElseIf, "else-if"),
    (Structure::Switch, "switch"),
    (Structure::While, "while"),
    (Structure::DoWhile, "do-while"),
    (Structure::DoBreak, "do-break"),
    (Structure::For, "for"),
];

impl FromStr for Structure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = STRUCTURES.iter().find(|(_, name)| *name == text);
        found.map(|&(structure, _)| structure).ok_or_else(|| {
            format!("no such structure; use {}", STRUCTURES.map(|(_, name)| name).join(", "))
        })
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(STRUCTURES[*self as usize].1)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Function bodies come first.
    pub(super) levels: Vec<Level>,
    structures: [u64; STRUCTURES.len()],
}

/// The blocks at one level of nesting.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Level {
    pub blocks_by_breadth: BTreeMap<u32, u64>,
    /// Directly inside those blocks.
    pub terminals: u64,
}

impl Shape {
    pub(super) fn count_block(&mut self, level: usize, breadth: u32) {
        *self.level(level).blocks_by_breadth.entry(breadth).or_default() += 1;
    }

    /// `level` is that of the block which holds it.
    pub(super) fn count_terminal(&mut self, level: usize) {
        self.level(level).terminals += 1;
    }

    pub(super) fn count_structure(&mut self, structure: Structure) {
        self.structures[structure as usize] += 1;
    }

    fn level(&mut self, level: usize) -> &mut Level {
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, Level::default);
        }
        &mut self.levels[level]
    }

    pub(super) fn add(&mut self, other: &Shape) {
        for (index, theirs) in other.levels.iter().enumerate() {
            let ours = self.level(index);
            ours.terminals += theirs.terminals;
            for (&breadth, count) in &theirs.blocks_by_breadth {
                *ours.blocks_by_breadth.entry(breadth).or_default() += count;
            }
        }
        self.structures.iter_mut().zip(other.structures).for_each(|(ours, more)| *ours += more);
    }

    pub fn functions(&self) -> u64 {
        self.levels.first().map_or(0, |bodies| bodies.blocks_by_breadth.values().sum())
    }

    pub fn breadths(&self) -> Shares<u32> {
        let counts = self.levels.iter().flat_map(|level| &level.blocks_by_breadth);
        Shares::from_counts(counts.map(|(&breadth, &count)| (breadth, count)))
    }

    pub fn depths(&self) -> Shares<u32> {
        Shares::from_counts((1..).zip(self.levels.iter().map(|level| level.terminals)))
    }

    pub fn structures(&self) -> Shares<Structure> {
        let kinds = STRUCTURES.iter().map(|&(structure, _)| structure);
        Shares::from_counts(kinds.zip(self.structures))
    }
}
