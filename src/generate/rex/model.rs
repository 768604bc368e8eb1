//! A wanted shape as a branching process: at each level, how broad a block is, and what share of
//! its statements open a block of their own.

use anyhow::{Result, ensure};

use super::shape::{MAX_DEPTH, Shape, Structure};
use crate::generate::Shares;

const MAX_BREADTH: u32 = 1000;
const DEFAULT_BREADTHS: &str = "1=20,2=26,3=20,4=13,5=9,6=6,8=4,12=2";
const DEFAULT_DEPTHS: &str = "1=14,2=22,3=26,4=21,5=11,6=6";
const DEFAULT_STRUCTURES: &str =
    "block=3,if=27,if-else=18,else-if=7,switch=7,while=10,do-while=5,do-break=5,for=18";

pub struct Model {
    pub(super) levels: Vec<Growth>,
    pub breadths: Shares<u32>,
    pub depths: Shares<u32>,
    pub structures: Shares<Structure>,
}

pub(super) struct Growth {
    pub breadths: Shares<u32>,
    pub nesting: f64,
}

impl Model {
    /// What is absent takes its default.
    pub fn new(breadths: Option<Shares<u32>>, depths: Option<Shares<u32>>) -> Result<Self> {
        let breadths = breadths.unwrap_or_else(|| parsed(DEFAULT_BREADTHS));
        let mut depths = depths.unwrap_or_else(|| parsed(DEFAULT_DEPTHS));
        depths.0.retain(|_, share| *share > 0.0);
        for breadth in breadths.0.keys() {
            ensure!(*breadth <= MAX_BREADTH, "breadth {breadth} is over the limit, {MAX_BREADTH}");
        }
        for &depth in depths.0.keys() {
            let range = 1..=MAX_DEPTH as u32;
            ensure!(range.contains(&depth), "depth {depth} is not from 1 to {MAX_DEPTH}");
        }
        let mean: f64 = breadths.0.iter().map(|(&breadth, share)| f64::from(breadth) * share).sum();
        ensure!(mean >= 0.5, "a mean breadth of {mean} leaves no room for statements");

        // From the deepest level up: the statements at a depth fill the blocks one level higher.
        let (mut levels, mut blocks) = (Vec::new(), 0.0);
        for depth in (1..=depths.0.keys().copied().max().unwrap_or(1)).rev() {
            let statements = depths.of(&depth) + blocks;
            levels.push(Growth { breadths: breadths.clone(), nesting: blocks / statements });
            blocks = (statements / mean).max(f64::MIN_POSITIVE);
        }
        levels.reverse();
        Ok(Model { levels, breadths, depths, structures: parsed(DEFAULT_STRUCTURES) })
    }

    pub fn like(shape: &Shape) -> Self {
        let growth = |level: &super::shape::Level| {
            let blocks = level.blocks_by_breadth.iter().map(|(&breadth, &count)| (breadth, count));
            let statements: u64 = blocks.clone().map(|(b, count)| u64::from(b) * count).sum();
            let nesting = (statements - level.terminals) as f64 / statements.max(1) as f64;
            Growth { breadths: Shares::from_counts(blocks), nesting }
        };
        let structures = Some(shape.structures()).filter(|shares| !shares.0.is_empty());
        Model {
            levels: shape.levels.iter().map(growth).collect(),
            breadths: shape.breadths(),
            depths: shape.depths(),
            structures: structures.unwrap_or_else(|| parsed(DEFAULT_STRUCTURES)),
        }
    }

    /// The text of `state.h`, which has a loop counter for each level.
    pub(in crate::generate) fn header(&self) -> String {
        let template = include_str!("../../../templates/generate/state.h");
        template.replace("LOOP_LEVELS", &self.levels.len().to_string())
    }
}

fn parsed<T: std::str::FromStr<Err = String>>(default: &str) -> T {
    default.parse().expect("the defaults add up")
}
