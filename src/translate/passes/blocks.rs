//! A function as basic blocks, which may be put in any order, and the loops that they form.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::flow::label_positions;
use crate::translate::code::{Function, Instr, Label};

/// Positions of blocks.
pub type Members = BTreeSet<usize>;

/// It never falls through: its code ends in a jump to what followed it.
#[derive(Clone)]
pub struct Block {
    pub label: Label,
    pub code: Vec<Instr>,
}

impl Block {
    pub fn redirect(&mut self, from: Label, to: Label) {
        let labels = self.code.iter_mut().flat_map(Instr::labels_mut);
        labels.filter(|label| **label == from).for_each(|label| *label = to);
    }
}

/// Each loop gets an empty block before its top, so that it is still entered by falling through
/// wherever it is moved.
pub fn split(function: &mut Function) -> Vec<Block> {
    let body = std::mem::take(&mut function.body);
    let positions = label_positions(&body);
    let jumps = body.iter().enumerate().map(|(at, instr)| (at, instr.jumps_to()));
    let backward = jumps.flat_map(|(at, labels)| labels.into_iter().map(move |label| (at, label)));
    let tops: HashSet<_> = backward.filter(|(at, to)| positions[to] < *at).map(|it| it.1).collect();

    let mut blocks = Vec::<Block>::new();
    let open = |blocks: &mut Vec<Block>, label| {
        if let Some(last) = blocks.last_mut()
            && last.code.last().is_none_or(Instr::falls_through)
        {
            last.code.push(Instr::jump(label));
        }
        blocks.push(Block { label, code: Vec::new() });
    };
    let mut is_closed = true;
    for instr in body {
        if let Instr::Label(label) = instr {
            if tops.contains(&label) {
                open(&mut blocks, function.new_label());
            }
            open(&mut blocks, label);
            is_closed = false;
            continue;
        }
        if is_closed {
            open(&mut blocks, function.new_label());
        }
        is_closed = !instr.falls_through() || !instr.jumps_to().is_empty();
        blocks.last_mut().expect("a block is open").code.push(instr);
    }
    blocks
}

/// Leaves out the jumps and labels that the order makes needless.
pub fn join(blocks: impl Iterator<Item = Block>) -> Vec<Instr> {
    let mut body = Vec::new();
    for Block { label, code } in blocks {
        body.pop_if(|last| matches!(last, Instr::Jump { to, condition: None } if *to == label));
        body.push(Instr::Label(label));
        body.extend(code);
    }
    let used: HashSet<_> = body.iter().flat_map(Instr::jumps_to).collect();
    body.retain(|instr| !matches!(instr, Instr::Label(label) if !used.contains(label)));
    body
}

pub struct Graph {
    predecessors: Vec<Vec<usize>>,
    /// By the position of each loop's top.
    pub loops: BTreeMap<usize, Members>,
}

impl Graph {
    pub fn of(blocks: &[Block]) -> Self {
        let positions: HashMap<_, _> = blocks.iter().map(|block| block.label).zip(0..).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (at, block) in blocks.iter().enumerate() {
            let targets: BTreeSet<_> = block.code.iter().flat_map(Instr::jumps_to).collect();
            targets.iter().for_each(|label| predecessors[positions[label]].push(at));
        }
        let mut graph = Graph { predecessors, loops: BTreeMap::new() };
        for top in 0..blocks.len() {
            let ways_back = graph.ways_back(top);
            if !ways_back.is_empty() {
                graph.loops.insert(top, graph.between(top, &ways_back));
            }
        }
        graph
    }

    /// The blocks that jump back to `top`.
    pub fn ways_back(&self, top: usize) -> Vec<usize> {
        self.predecessors[top].iter().copied().filter(|&from| from >= top).collect()
    }

    /// The blocks on the paths from a loop's top to these blocks of it.
    pub fn between(&self, top: usize, ends: &[usize]) -> Members {
        let (mut members, mut unvisited) = (Members::from([top]), ends.to_vec());
        while let Some(block) = unvisited.pop() {
            if block > top && members.insert(block) {
                unvisited.extend(&self.predecessors[block]);
            }
        }
        members
    }
}
