//! Makes one loop of the tangle that recursion leaves, in which a GPU's threads would never meet.
//!
//! The blocks are ordered so that a thread can resume, call again, enter and return in one trip,
//! beside the others, however deep each is. What still goes backwards passes through a dispatcher.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;

use super::blocks::{self, Block};
use super::halting::repeat;
use crate::translate::code::{Function, Instr, Label, Type, Value, Var};

pub struct Dispatcher {
    /// Holds the number of the place to go to next.
    pub next: Var,
    /// Jumps from outside go to the loop's top, and those from inside to its end.
    pub top: Label,
    pub end: Label,
    /// The tops of the loops that make no recursive call, which stay as they are.
    pub plain_loops: HashSet<Label>,
    places: Vec<Label>,
}

impl Dispatcher {
    pub fn new(function: &mut Function) -> Self {
        Dispatcher {
            next: function.new_variable(Type::I32),
            top: function.new_label(),
            end: function.new_label(),
            plain_loops: HashSet::new(),
            places: Vec::new(),
        }
    }

    pub fn number_of(&mut self, place: Label) -> u32 {
        let number = self.places.iter().position(|&known| known == place).unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        });
        number as u32
    }

    pub fn head_for(&mut self, place: Label) -> Instr {
        Instr::copy(self.next, Value::Const(Type::I32, self.number_of(place).into()))
    }

    /// Makes the loop of the function's body. The places that are known so far start its trips,
    /// the first most often.
    pub fn enclose(&mut self, function: &mut Function) {
        let corrupt = function.new_label();
        function.body.extend([Instr::Label(self.end), Instr::Trap]);
        let mut blocks = blocks::split(function);
        blocks.pop();

        let (mut passed, mut ordered) = (HashSet::new(), Vec::new());
        for stretch in self.in_order(&blocks) {
            // A block may call its own function, and that jump must pay fuel like any other.
            let first = blocks[stretch.start].label;
            passed.extend((!self.plain_loops.contains(&first)).then_some(first));
            for block in &blocks[stretch.clone()] {
                let code = block.code.iter().flat_map(|it| self.forwards(function, it, &passed));
                ordered.push(Block { label: block.label, code: code.collect() });
            }
            passed.extend(blocks[stretch].iter().map(|block| block.label));
        }
        let cases = (0..).zip(self.places.iter().copied()).collect();
        let switch = Instr::Switch { on: Value::Var(self.next), cases, default: corrupt };
        ordered.insert(0, Block { label: self.top, code: vec![switch] });
        repeat(function, self.top, None);
        ordered.push(Block { label: self.end, code: std::mem::take(&mut function.body) });
        ordered.push(Block { label: corrupt, code: vec![Instr::Trap] });
        function.body = blocks::join(ordered.into_iter());
    }

    /// The instruction, with its jumps to what has been `passed` sent through the dispatcher.
    fn forwards(
        &mut self,
        function: &mut Function,
        instr: &Instr,
        passed: &HashSet<Label>,
    ) -> Vec<Instr> {
        if let Instr::Jump { to, condition } = *instr
            && passed.contains(&to)
        {
            return vec![self.head_for(to), Instr::Jump { to: self.end, condition }];
        }
        let (mut instr, mut stubs) = (instr.clone(), Vec::new());
        for label in instr.labels_mut().into_iter().filter(|label| passed.contains(label)) {
            let stub = function.new_label();
            stubs.extend([Instr::Label(stub), self.head_for(*label), Instr::jump(self.end)]);
            *label = stub;
        }
        [vec![instr], stubs].concat()
    }

    /// Each stretch comes before those that it leads to, as far as cycles allow.
    fn in_order(&self, blocks: &[Block]) -> Vec<Range<usize>> {
        let stretches = self.stretches(blocks);
        let labels = |at: usize| blocks[stretches[at].clone()].iter().map(|block| block.label);
        let owners = (0..stretches.len()).flat_map(|at| labels(at).map(move |label| (label, at)));
        let owners: HashMap<_, _> = owners.collect();
        let mut graph = DiGraphMap::<usize, ()>::new();
        for (at, stretch) in stretches.iter().enumerate() {
            let code = blocks[stretch.clone()].iter().flat_map(|block| &block.code);
            let targets = code.flat_map(Instr::jumps_to).filter_map(|label| owners.get(&label));
            let mut targets: Vec<_> = targets.collect();
            targets.sort_unstable();
            graph.add_node(at);
            graph.extend(targets.into_iter().map(|&target| (at, target)));
        }
        let (mut search, mut order) = (DfsPostOrder::empty(&graph), Vec::new());
        for place in &self.places {
            search.move_to(owners[place]);
            order.extend(std::iter::from_fn(|| search.next(&graph)));
        }
        order.into_iter().rev().map(|at| stretches[at].clone()).collect()
    }

    /// Each is a plain loop or a single block.
    fn stretches(&self, blocks: &[Block]) -> Vec<Range<usize>> {
        let mut last_jumps = HashMap::new();
        for (at, block) in blocks.iter().enumerate() {
            last_jumps.extend(block.code.iter().flat_map(Instr::jumps_to).map(|label| (label, at)));
        }
        let mut stretches = Vec::<Range<usize>>::new();
        for (at, Block { label, .. }) in blocks.iter().enumerate() {
            let end = 1 + if self.plain_loops.contains(label) { last_jumps[label] } else { at };
            match stretches.last_mut().filter(|last| last.contains(&at)) {
                Some(last) => last.end = last.end.max(end),
                None => stretches.push(at..end),
            }
        }
        stretches
    }
}
