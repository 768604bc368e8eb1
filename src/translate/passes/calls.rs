//! The call graph of the functions that the entry reaches.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::translate::code::{FunctionId, Module};

/// Functions that all reach each other, or a single function.
pub struct Group {
    pub members: Vec<FunctionId>,
    pub is_recursive: bool,
}

pub struct CallGraph {
    /// Callees come before their callers.
    pub groups: Vec<Group>,
}

impl CallGraph {
    pub fn of(module: &Module) -> Self {
        let mut graph = DiGraphMap::<FunctionId, ()>::new();
        let mut unvisited = vec![graph.add_node(module.entry)];
        while let Some(caller) = unvisited.pop() {
            for callee in module.functions[caller].callees() {
                if !graph.contains_node(callee) {
                    unvisited.push(callee);
                }
                graph.add_edge(caller, callee, ());
            }
        }
        let group = |members: Vec<FunctionId>| Group {
            is_recursive: members.len() > 1 || graph.contains_edge(members[0], members[0]),
            members,
        };
        CallGraph { groups: kosaraju_scc(&graph).into_iter().map(group).collect() }
    }

    pub fn functions(&self) -> impl DoubleEndedIterator<Item = FunctionId> {
        self.groups.iter().flat_map(|group| group.members.iter().copied())
    }
}

pub fn callees_first(module: &Module) -> Vec<FunctionId> {
    CallGraph::of(module).functions().collect()
}
