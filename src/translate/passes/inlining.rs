//! Chooses which functions a GPU's compiler may not inline.
//!
//! Inlined code is faster, but the time to build it grows faster than its size.

use super::callees_first;
use crate::translate::code::{FunctionId, Module};

/// Instructions that inlining may add to a program.
const GROWTH_BUDGET: usize = 6000;
/// Instructions that a call costs anyway.
const TRIVIAL_SIZE: usize = 24;
/// No function is inlined into one that would then be larger.
const LARGEST_FUNCTION: usize = 10_000;

/// Returns the size of the program with the others inlined.
pub fn choose_shared(module: &mut Module) -> usize {
    let order = callees_first(module);
    let own_size: usize = order.iter().map(|&id| module.functions[id].body.len()).sum();
    let mut allowance = GROWTH_BUDGET;
    loop {
        let size = share_beyond(module, &order, allowance);
        if size <= own_size + GROWTH_BUDGET || allowance == 0 {
            return size;
        }
        allowance /= 2;
    }
}

/// Shares each function whose copies would add more than `allowance`. Returns the program's size.
fn share_beyond(module: &mut Module, order: &[FunctionId], allowance: usize) -> usize {
    let mut site_counts = vec![0usize; module.functions.len()];
    for callee in order.iter().flat_map(|&id| module.functions[id].callees()) {
        site_counts[callee] += 1;
    }
    let mut sizes = vec![0usize; module.functions.len()];
    for &id in order {
        let mut callees: Vec<_> = module.functions[id].callees().collect();
        callees.sort_by_key(|&callee| sizes[callee]);
        let mut size = module.functions[id].body.len();
        for callee in callees {
            let shared = &mut module.functions[callee].shared;
            *shared |= size + sizes[callee] > LARGEST_FUNCTION && sizes[callee] > TRIVIAL_SIZE;
            size += if *shared { 0 } else { sizes[callee] };
        }
        sizes[id] = size;
        module.functions[id].shared =
            size > TRIVIAL_SIZE && size * site_counts[id].saturating_sub(1) > allowance;
    }
    order
        .iter()
        .filter(|&&id| module.functions[id].shared || id == module.entry)
        .map(|&id| sizes[id])
        .sum()
}
