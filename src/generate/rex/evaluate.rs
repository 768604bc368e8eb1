//! Computes what the generated C must compute. `templates/generate/steps.h` is the other side.

use super::shape::MAX_DEPTH;
use super::syntax::{
    Block, Branch, Expression, Function, Operand, Otherwise, Repeat, Statement, Term, Update,
};

/// The state of one case, as it goes through a file's functions.
pub struct State {
    hash: u32,
    words: [u32; 16],
    halves: [i16; 16],
    bytes: [u8; 16],
    turns: [u32; MAX_DEPTH],
    indices: [u32; MAX_DEPTH],
}

impl State {
    pub fn new(seed: u32) -> Self {
        let levels = [0; MAX_DEPTH];
        State {
            hash: seed,
            words: [0; 16],
            halves: [0; 16],
            bytes: [0; 16],
            turns: levels,
            indices: levels,
        }
    }

    /// `on_site` hears of each assignment that runs.
    pub fn step(&mut self, function: &Function, on_site: impl FnMut(u32)) {
        let h = (self.hash ^ (self.hash >> 15)).wrapping_mul(0x2c1b_3c6d).wrapping_add(1);
        self.hash = h;
        let locals = [
            h ^ (h >> 16),
            h.rotate_left(8).wrapping_mul(69069),
            h.rotate_left(16).wrapping_mul(40503),
            h.rotate_left(24),
        ];
        Call { state: self, locals, on_site }.block(&function.body);
    }

    pub fn checksum(&self) -> u32 {
        let values =
            (0..16).flat_map(|i| [self.words[i], self.halves[i] as u32, self.bytes[i].into()]);
        values.fold(self.hash, |hash, value| hash.wrapping_mul(31).wrapping_add(value))
    }
}

struct Call<'a, F> {
    state: &'a mut State,
    locals: [u32; 4],
    on_site: F,
}

impl<F: FnMut(u32)> Call<'_, F> {
    fn block(&mut self, block: &Block) {
        for statement in block {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Assign { target, update, value, site } => {
                self.assign(*target, *update, self.expression(value));
                (self.on_site)(*site);
            }
            Statement::Call { callee, first } => {
                let kept = self.locals;
                self.locals.rotate_left(*first);
                self.block(&callee.body);
                self.locals = kept;
            }
            Statement::Digest => {
                let [a, b, c, d] = self.locals;
                self.state.hash = self.state.hash.wrapping_add(a ^ b).wrapping_add(c ^ d);
            }
            Statement::Block(body) => self.block(body),
            Statement::If(branch) => self.branch(branch),
            Statement::Switch { local, doubled, arms } => {
                let label = self.local(*local) % (arms.len() as u32 + doubled);
                self.block(&arms[label as usize % arms.len()]);
            }
            Statement::While(repeat, body) => self.repeat(&Block::new(), repeat, body),
            Statement::DoWhile(body, repeat) => self.repeat(body, repeat, &Block::new()),
            Statement::DoBreak(before, repeat, after) => self.repeat(before, repeat, after),
            Statement::For { level, local, turns, body } => {
                let mut index = 0;
                while index <= self.local(*local) % turns {
                    self.state.indices[usize::from(*level)] = index;
                    self.block(body);
                    index += 1;
                }
            }
        }
    }

    fn branch(&mut self, branch: &Branch) {
        match (self.term(&branch.condition), &branch.otherwise) {
            (1.., _) => self.block(&branch.then),
            (0, Otherwise::Nothing) => {}
            (0, Otherwise::Else(body)) => self.block(body),
            (0, Otherwise::ElseIf(next)) => self.branch(next),
        }
    }

    fn repeat(&mut self, before: &Block, repeat: &Repeat, after: &Block) {
        loop {
            self.block(before);
            let turn = &mut self.state.turns[usize::from(repeat.level)];
            *turn = turn.wrapping_add(1);
            let is_last = turn.is_multiple_of(repeat.period);
            if is_last || repeat.unless.as_ref().is_some_and(|unless| self.term(unless) != 0) {
                return;
            }
            self.block(after);
        }
    }

    fn assign(&mut self, target: Operand, update: Update, value: u32) {
        let old = self.operand(target);
        let new = match update {
            Update::Add => old.wrapping_add(value),
            Update::Subtract => old.wrapping_sub(value),
            Update::Xor => old ^ value,
            Update::RotateAndXor => old.rotate_left(7) ^ value,
        };
        match target {
            Operand::Local(local) => self.locals[usize::from(local)] = new,
            Operand::Word(local) => self.state.words[self.element(local)] = new,
            Operand::Half(local) => self.state.halves[self.element(local)] = new as i16,
            Operand::Byte(local) => self.state.bytes[self.element(local)] = new as u8,
            Operand::Index(_) | Operand::Constant(_) => unreachable!("never assigned to"),
        }
    }

    fn expression(&self, expression: &Expression) -> u32 {
        let first = self.term(&expression.first);
        expression.then.map_or(first, |(operator, y)| (operator.apply)(first, self.operand(y)))
    }

    fn term(&self, term: &Term) -> u32 {
        (term.operator.apply)(self.operand(term.x), self.operand(term.y))
    }

    fn operand(&self, operand: Operand) -> u32 {
        match operand {
            Operand::Local(local) => self.local(local),
            Operand::Word(local) => self.state.words[self.element(local)],
            Operand::Half(local) => self.state.halves[self.element(local)] as u32,
            Operand::Byte(local) => self.state.bytes[self.element(local)].into(),
            Operand::Index(level) => self.state.indices[usize::from(level)],
            Operand::Constant(value) => value,
        }
    }

    fn element(&self, local: u8) -> usize {
        (self.local(local) & 15) as usize
    }

    fn local(&self, local: u8) -> u32 {
        self.locals[usize::from(local)]
    }
}
