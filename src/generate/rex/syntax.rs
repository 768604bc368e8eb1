//! The subset of C that is generated. Every value is a `u32`, and no operator is undefined for any
//! operands.

use std::rc::Rc;

pub const LOCALS: [&str; 4] = ["a", "b", "c", "d"];

pub struct Function {
    pub number: u64,
    pub body: Block,
    /// Its assignments are numbered from 0 up to this.
    pub sites: u32,
}

pub type Block = Vec<Statement>;

pub enum Statement {
    Assign {
        target: Operand,
        update: Update,
        value: Expression,
        site: u32,
    },
    /// Passes the locals, starting with this one.
    Call {
        callee: Rc<Function>,
        first: usize,
    },
    /// Adds the locals to the checksum.
    Digest,
    Block(Block),
    If(Branch),
    /// The last arm is the default, and the first `doubled` arms have two labels.
    Switch {
        local: u8,
        doubled: u32,
        arms: Vec<Block>,
    },
    While(Repeat, Block),
    DoWhile(Block, Repeat),
    DoBreak(Block, Repeat, Block),
    /// Runs while its index is at most `local % turns`.
    For {
        level: u8,
        local: u8,
        turns: u32,
        body: Block,
    },
}

pub struct Branch {
    pub condition: Term,
    pub then: Block,
    pub otherwise: Otherwise,
}

pub enum Otherwise {
    Nothing,
    Else(Block),
    ElseIf(Box<Branch>),
}

/// A loop goes on until its level's counter reaches a multiple of `period`, or `unless` holds.
/// Nothing inside the loop touches that counter, so it always ends.
pub struct Repeat {
    pub level: u8,
    pub period: u32,
    pub unless: Option<Term>,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Local(u8),
    /// An element of one of the state's arrays, at the index that a local gives.
    Word(u8),
    Half(u8),
    Byte(u8),
    /// The index of the `for` loop at this level.
    Index(u8),
    Constant(u32),
}

/// Each can be undone, so that a wrong value is carried to the checksum.
#[derive(Clone, Copy)]
pub enum Update {
    Add,
    Subtract,
    Xor,
    RotateAndXor,
}

pub struct Term {
    pub operator: &'static Operator,
    pub x: Operand,
    pub y: Operand,
}

pub struct Expression {
    pub first: Term,
    pub then: Option<(&'static Operator, Operand)>,
}

pub struct Operator {
    /// What stands before, between and after the operands.
    pub text: [&'static str; 3],
    pub apply: fn(u32, u32) -> u32,
}

const fn operator(text: [&'static str; 3], apply: fn(u32, u32) -> u32) -> Operator {
    Operator { text, apply }
}

/// The plainest are listed twice, as real programs use them most.
pub static ARITHMETIC: [Operator; 24] = [
    operator(["", " + ", ""], u32::wrapping_add),
    operator(["", " + ", ""], u32::wrapping_add),
    operator(["", " - ", ""], u32::wrapping_sub),
    operator(["", " - ", ""], u32::wrapping_sub),
    operator(["", " * ", ""], u32::wrapping_mul),
    operator(["", " * ", ""], u32::wrapping_mul),
    operator(["", " ^ ", ""], |x, y| x ^ y),
    operator(["", " ^ ", ""], |x, y| x ^ y),
    operator(["", " | ", ""], |x, y| x | y),
    operator(["", " & ~", ""], |x, y| x & !y),
    operator(["", " << (", " & 7)"], |x, y| x << (y & 7)),
    operator(["", " >> (", " & 15)"], |x, y| x >> (y & 15)),
    operator(["", " / (", " % 255 + 1)"], |x, y| x / (y % 255 + 1)),
    operator(["", " % (", " | 1)"], |x, y| x % (y | 1)),
    operator(["ROTATE(", ", ", ")"], u32::rotate_left),
    operator(["SMALLER(", ", ", " | 1)"], |x, y| x.min(y | 1)),
    operator(["(u32)((i32)", " >> (", " & 31))"], |x, y| (x as i32 >> (y & 31)) as u32),
    operator(["(u32)((i16)", " * (i8)", ")"], |x, y| (half(x) * byte(y)) as u32),
    operator(["(u32)((i16)", " / ((i8)", " | 1))"], |x, y| (half(x) / (byte(y) | 1)) as u32),
    operator(["(u32)((i16)", " % ((i8)", " | 1))"], |x, y| (half(x) % (byte(y) | 1)) as u32),
    operator(["(u32)((u64)", " * ", " >> 16)"], |x, y| ((x as u64 * y as u64) >> 16) as u32),
    operator(["(u32)((i64)(i32)", " * (i32)", " >> 24)"], |x, y| {
        ((x as i32 as i64 * y as i32 as i64) >> 24) as u32
    }),
    operator(["(u32)(((u64)", " << 20) / (", " | 1))"], |x, y| {
        (((x as u64) << 20) / (y | 1) as u64) as u32
    }),
    // Exact in a float, whatever the rounding and contraction.
    operator(["(u32)((float)(", " & 1023) * 2.25f + (float)(u8)", ")"], |x, y| {
        (x & 1023) * 9 / 4 + (y & 255)
    }),
];

/// Each holds for about half of all operands.
pub static CONDITIONS: [Operator; 8] = [
    operator(["", " < ", ""], |x, y| u32::from(x < y)),
    operator(["(i32)", " >= (i32)", ""], |x, y| u32::from(x as i32 >= y as i32)),
    operator(["(u8)", " > (u8)", ""], |x, y| u32::from(x as u8 > y as u8)),
    operator(["(i16)", " <= (i8)", ""], |x, y| u32::from(half(x) <= byte(y))),
    operator(["(", " ^ ", ") & 16"], |x, y| (x ^ y) & 16),
    operator(["(", " + ", ") % 3 != 0"], |x, y| x.wrapping_add(y) % 3),
    operator(["", " % 4 != 1 && ", " >> 30"], |x, y| u32::from(x % 4 != 1 && y >> 30 != 0)),
    operator(["!(", " & 6) || ", " % 5 == 2"], |x, y| u32::from(x & 6 == 0 || y % 5 == 2)),
];

fn half(value: u32) -> i32 {
    (value as i16).into()
}

fn byte(value: u32) -> i32 {
    (value as i8).into()
}
