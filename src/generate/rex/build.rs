//! Expands blocks into statements, and statements into blocks, as the model says.

use std::rc::Rc;

use super::model::Model;
use super::shape::{Shape, Structure};
use super::syntax::{
    ARITHMETIC, Block, Branch, CONDITIONS, Expression, Function, Operand, Otherwise, Repeat,
    Statement, Term, Update,
};
use crate::generate::random::Random;
use crate::generate::selector::Selector;

/// A function is held in memory while it is made.
const MAX_FUNCTION_LINES: u64 = 20_000;
/// How often nested loops may run a statement, which keeps the run time linear in the size.
const MAX_REPEATS: u32 = 24;
const MAX_TURNS: u32 = 4;
const MAX_CALLEE_LINES: i64 = 24;
/// One terminal statement in this many is a call.
const CALL_RARITY: u32 = 40;

pub struct Builder {
    pub shape: Shape,
    random: Random,
    levels: Vec<Level>,
    structures: Selector<Structure>,
    /// The latest function that is short and has no loops or calls.
    callee: Option<Rc<Function>>,
    makes_calls: bool,
    functions: u64,
    current: Progress,
}

struct Level {
    breadths: Selector<u32>,
    nesting: f64,
    /// How many fewer blocks have been opened than `nesting` asks for.
    blocks_owed: f64,
}

#[derive(Default)]
struct Progress {
    lines_left: i64,
    sites: u32,
    has_loop_or_call: bool,
}

/// A block whose branches are being filled.
struct Open {
    scope: Scope,
    statements_left: u32,
    blocks_left: u32,
    breadth: u32,
}

#[derive(Clone, Copy)]
struct Scope {
    level: u8,
    repeats: u32,
    /// The level of the innermost `for` loop.
    index: Option<u8>,
}

impl Builder {
    pub fn new(model: &Model, mut random: Random, makes_calls: bool) -> Self {
        let levels = model.levels.iter().map(|growth| Level {
            breadths: Selector::new(growth.breadths.0.clone()).started_at_random(&mut random),
            nesting: growth.nesting,
            blocks_owed: 0.0,
        });
        Builder {
            levels: levels.collect(),
            structures: Selector::new(model.structures.0.clone()).started_at_random(&mut random),
            shape: Shape::default(),
            random,
            callee: None,
            makes_calls,
            functions: 0,
            current: Progress::default(),
        }
    }

    pub fn functions(&self) -> u64 {
        self.functions
    }

    /// The next function, cut short if it would pass `max_lines` by more than a few.
    pub fn function(&mut self, max_lines: u64) -> Rc<Function> {
        let budget = (max_lines.min(MAX_FUNCTION_LINES) as i64 - 3).max(1);
        self.current = Progress { lines_left: budget, ..Progress::default() };
        let mut open = self.open(Scope { level: 0, repeats: 1, index: None });
        let ends_with_digest = open.statements_left > open.blocks_left;
        open.statements_left -= u32::from(ends_with_digest);
        let mut body = self.fill_rest(&mut open);
        if ends_with_digest {
            body.push(Statement::Digest);
            self.shape.count_terminal(0);
            open.breadth += 1;
        }
        self.close(&open);

        let function =
            Rc::new(Function { number: self.functions, body, sites: self.current.sites });
        self.functions += 1;
        let is_short = budget - self.current.lines_left <= MAX_CALLEE_LINES;
        if self.makes_calls && is_short && !self.current.has_loop_or_call {
            self.callee = Some(function.clone());
        }
        function
    }

    fn open(&mut self, scope: Scope) -> Open {
        let level = &mut self.levels[usize::from(scope.level)];
        let breadth = level.breadths.select();
        level.blocks_owed += f64::from(breadth) * level.nesting;
        let dither = f64::from(self.random.below(256)) / 256.0;
        let blocks = ((level.blocks_owed + dither) as u32).min(breadth);
        level.blocks_owed -= f64::from(blocks);
        Open { scope, statements_left: breadth, blocks_left: blocks, breadth: 0 }
    }

    fn close(&mut self, open: &Open) {
        self.shape.count_block(open.scope.level.into(), open.breadth);
    }

    fn fill(&mut self, open: &mut Open, count: u32) -> Block {
        let mut block = Block::with_capacity(count as usize);
        while block.len() < count as usize && self.current.lines_left > 0 {
            let nests = self.random.below(open.statements_left) < open.blocks_left;
            open.statements_left -= 1;
            open.blocks_left -= u32::from(nests);
            open.breadth += 1;
            block.push(if nests { self.structure(open.scope) } else { self.terminal(open.scope) });
        }
        block
    }

    fn fill_rest(&mut self, open: &mut Open) -> Block {
        self.fill(open, open.statements_left)
    }

    /// Fills the first of several branches, leaving a statement for each of the others.
    fn fill_first(&mut self, open: &mut Open, branches: u32) -> Block {
        let spare = open.statements_left.saturating_sub(branches);
        let extra = if branches == 1 { spare } else { self.random.below(2 * spare / branches + 1) };
        self.fill(open, (1 + extra).min(open.statements_left))
    }

    fn structure(&mut self, outer: Scope) -> Statement {
        let mut open = self.open(Scope { level: outer.level + 1, ..outer });
        let structure = self.structures.select_among(|structure| match structure {
            Structure::ElseIf => open.can_chain(),
            Structure::IfElse | Structure::Switch | Structure::DoBreak => open.statements_left >= 2,
            _ => true,
        });
        self.current.lines_left -= 2;
        let statement = match structure {
            Structure::Block => Statement::Block(self.fill_rest(&mut open)),
            Structure::If | Structure::IfElse | Structure::ElseIf => {
                Statement::If(self.branch(&mut open, structure))
            }
            Structure::Switch => self.switch(&mut open),
            _ => self.repeat(&mut open, structure),
        };
        self.shape.count_structure(match &statement {
            Statement::If(Branch { otherwise: Otherwise::Else(_), .. }) => Structure::IfElse,
            _ => structure,
        });
        self.close(&open);
        statement
    }

    fn branch(&mut self, open: &mut Open, structure: Structure) -> Branch {
        let condition = self.condition();
        if structure == Structure::If {
            return Branch { condition, then: self.fill_rest(open), otherwise: Otherwise::Nothing };
        }
        self.current.lines_left -= 1;
        if structure == Structure::IfElse || !open.can_chain() {
            let then = self.fill_first(open, 2);
            return Branch { condition, then, otherwise: Otherwise::Else(self.fill_rest(open)) };
        }

        // The `if` after `else` is one of this block's statements, and a block itself.
        open.statements_left -= 1;
        open.blocks_left -= 1;
        open.breadth += 1;
        let mut next = self.open(Scope { level: open.scope.level + 1, ..open.scope });
        let then = self.fill_rest(open);
        let rest = match next.statements_left {
            0 | 1 => Structure::If,
            _ if self.current.lines_left <= 0 => Structure::If,
            _ => *self.random.pick(&[Structure::IfElse, Structure::ElseIf]),
        };
        let otherwise = Otherwise::ElseIf(Box::new(self.branch(&mut next, rest)));
        self.close(&next);
        Branch { condition, then, otherwise }
    }

    fn switch(&mut self, open: &mut Open) -> Statement {
        let wanted = 2 + self.random.below(open.statements_left.saturating_sub(1));
        let mut arms = Vec::new();
        for left in (1..=wanted).rev() {
            if arms.len() >= 2 && self.current.lines_left <= 0 {
                break;
            }
            self.current.lines_left -= 2;
            arms.push(self.fill_first(open, left));
        }
        let doubled = self.random.below(arms.len() as u32);
        Statement::Switch { local: self.local(), doubled, arms }
    }

    fn repeat(&mut self, open: &mut Open, structure: Structure) -> Statement {
        self.current.has_loop_or_call = true;
        let allowed = MAX_REPEATS / open.scope.repeats;
        let turns = (2 + self.random.below(MAX_TURNS - 1)).min(allowed);
        open.scope.repeats *= turns;
        let level = open.scope.level;
        if structure == Structure::For {
            open.scope.index = Some(level);
            return Statement::For {
                level,
                local: self.local(),
                turns,
                body: self.fill_rest(open),
            };
        }
        let unless = (self.random.below(3) == 0).then(|| self.condition());
        // A test at the top has to pass once more often than the body runs.
        let period = turns + u32::from(structure == Structure::While);
        let repeat = Repeat { level, period, unless };
        match structure {
            Structure::While => Statement::While(repeat, self.fill_rest(open)),
            Structure::DoWhile => Statement::DoWhile(self.fill_rest(open), repeat),
            _ => {
                self.current.lines_left -= 1;
                Statement::DoBreak(self.fill_first(open, 2), repeat, self.fill_rest(open))
            }
        }
    }

    fn terminal(&mut self, scope: Scope) -> Statement {
        self.current.lines_left -= 1;
        self.shape.count_terminal(scope.level.into());
        let own = self.local();
        if let Some(callee) = &self.callee
            && self.random.below(CALL_RARITY) == 0
        {
            self.current.has_loop_or_call = true;
            return Statement::Call { callee: callee.clone(), first: own.into() };
        }

        let (target, updates) = match self.random.below(8) {
            0 | 1 => (Operand::Word(own), 3),
            2 => (Operand::Half(own), 3),
            3 => (Operand::Byte(own), 3),
            _ => (Operand::Local(own), 4),
        };
        let all = [Update::Add, Update::Subtract, Update::Xor, Update::RotateAndXor];
        let update = *self.random.pick(&all[..updates]);
        let value = self.expression(own, scope);
        self.current.sites += 1;
        Statement::Assign { target, update, value, site: self.current.sites - 1 }
    }

    /// Uses each local but `avoided` at most once: `a ^= a` would lose what `a` held.
    fn expression(&mut self, avoided: u8, scope: Scope) -> Expression {
        let start = self.random.below(3) as u8;
        let other = |nth: u8| (avoided + 1 + (start + nth) % 3) % 4;
        let first = Term {
            operator: self.random.pick(&ARITHMETIC),
            x: Operand::Local(other(0)),
            y: self.operand(other(1), scope),
        };
        let is_long = self.random.below(3) == 0;
        let then = is_long.then(|| (self.random.pick(&ARITHMETIC), self.operand(other(2), scope)));
        Expression { first, then }
    }

    fn operand(&mut self, local: u8, scope: Scope) -> Operand {
        match (self.random.below(12), scope.index) {
            (0, _) => Operand::Word(local),
            (1, _) => Operand::Half(local),
            (2, _) => Operand::Byte(local),
            (3 | 4, _) => Operand::Constant(1 + self.random.below(99)),
            (5, _) => Operand::Constant(1 + self.random.below(u32::MAX)),
            (6 | 7, Some(level)) => Operand::Index(level),
            _ => Operand::Local(local),
        }
    }

    fn condition(&mut self) -> Term {
        let x = self.local();
        let y = (x + 1 + self.random.below(3) as u8) % 4;
        Term { operator: self.random.pick(&CONDITIONS), x: Operand::Local(x), y: Operand::Local(y) }
    }

    fn local(&mut self) -> u8 {
        self.random.below(4) as u8
    }
}

impl Open {
    fn can_chain(&self) -> bool {
        self.statements_left >= 2 && self.blocks_left >= 1
    }
}
