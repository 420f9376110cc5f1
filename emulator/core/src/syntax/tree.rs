//! The syntax tree, which borrows its names from the text.

use std::borrow::Cow;
use std::collections::HashMap;

use super::{Space, Type};
use crate::report::LoadError;

#[derive(Default)]
pub struct Module<'a> {
    pub header: Header,
    pub address_bits: u64,
    pub variables: Vec<Variable<'a>>,
    /// Declarations and definitions, in the order of the text.
    pub functions: Vec<Function<'a>>,
    pub aliases: Vec<Alias<'a>>,
    /// Source files by the numbers that `.loc` uses.
    pub files: HashMap<u32, String>,
}

/// `.target` and `.version`, as in 90 and 78 for sm_90 and 7.8.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub target: u32,
    pub version: u32,
}

impl Header {
    /// From numbers as the text has them, as in `90a` and `7.8`.
    pub fn new(target: &str, version: &str) -> Option<Header> {
        let (major, minor) = version.split_once('.')?;
        let version =
            u32::from(major.parse::<u8>().ok()?) * 10 + u32::from(minor.parse::<u8>().ok()?);
        Some(Header { target: target.trim_end_matches(['a', 'f']).parse().ok()?, version })
    }

    /// Whether it is `least` or later in both.
    pub fn has(self, least: Header) -> bool {
        self.target >= least.target && self.version >= least.version
    }
}

impl std::fmt::Display for Header {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "PTX {}.{} for sm_{} or later",
            self.version / 10,
            self.version % 10,
            self.target.max(70)
        )
    }
}

pub struct Alias<'a> {
    pub line: u32,
    pub name: &'a str,
    pub target: &'a str,
}

pub struct Variable<'a> {
    pub line: u32,
    pub name: &'a str,
    pub space: Space,
    pub ty: Type,
    pub external: bool,
    /// Whether it has a linkage, such as `.visible`, that lets other modules name it.
    pub is_exported: bool,
    /// Whether another unit's definition may take its place.
    pub is_weak: bool,
    pub is_array: bool,
    /// Whether the host may use it too.
    pub is_managed: bool,
    /// Whether it is a texture, a sampler or a surface.
    pub is_opaque: bool,
    pub alignment: u64,
    pub size: u64,
    /// `name<count>` declares `name0` and its successors.
    pub count: Option<u64>,
    /// The first bytes of the initial value; the others are zero.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation<'a>>,
}

/// An element of an initialiser that holds an address, or some bytes of one.
pub struct Relocation<'a> {
    pub offset: u64,
    pub symbol: &'a str,
    pub addend: u64,
    pub mask: u64,
}

#[derive(Default)]
pub struct Signature<'a> {
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    pub no_return: bool,
}

pub struct Function<'a> {
    pub line: u32,
    pub name: &'a str,
    pub is_kernel: bool,
    pub external: bool,
    /// As a variable's.
    pub is_exported: bool,
    pub signature: Signature<'a>,
    pub bounds: LaunchBounds,
    pub body: Option<Vec<Statement<'a>>>,
}

impl<'a> Function<'a> {
    /// The function itself, and those that its body declares.
    pub fn with_declarations(&self) -> Vec<&Self> {
        let (mut found, mut scopes): (Vec<&Self>, Vec<&[Statement<'a>]>) =
            (vec![self], self.body.as_deref().into_iter().collect());
        while let Some(scope) = scopes.pop() {
            for statement in scope {
                match statement {
                    Statement::Declaration(function) => found.push(function),
                    Statement::Scope(inner) => scopes.push(inner),
                    _ => {}
                }
            }
        }
        found
    }
}

/// What `.maxntid` and `.reqntid` demand of a launch.
#[derive(Clone, Copy, Default)]
pub struct LaunchBounds {
    pub most_threads: Option<u64>,
    pub required_threads: Option<[u64; 3]>,
}

pub enum Statement<'a> {
    Variable(Box<Variable<'a>>),
    /// Of a function.
    Declaration(Box<Function<'a>>),
    Label {
        line: u32,
        name: &'a str,
    },
    Prototype {
        name: &'a str,
        signature: Box<Signature<'a>>,
    },
    /// `.branchtargets` or `.calltargets`.
    Targets {
        name: &'a str,
        targets: Vec<&'a str>,
    },
    Source(SourceLine),
    Scope(Vec<Statement<'a>>),
    Instruction(Instruction<'a>),
}

/// The place that a `.loc` names. Line 0 means none.
#[derive(Clone, Copy, Default)]
pub struct SourceLine {
    pub file: u32,
    pub line: u32,
}

pub struct Instruction<'a> {
    pub line: u32,
    /// The guard's register, and the value that lets the instruction run.
    pub guard: Option<(&'a str, bool)>,
    /// The opcode with all its modifiers.
    pub opcode: Cow<'a, str>,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Clone)]
pub enum Operand<'a> {
    /// A register, variable, function or label, and a constant added to it.
    Name(&'a str, u64),
    /// `!name`
    Not(&'a str),
    /// `first|second`
    Pair(&'a str, &'a str),
    Literal(Literal),
    /// `[base+offset]`
    Address(Option<&'a str>, u64),
    /// `{a, b}`
    Vector(Vec<Operand<'a>>),
    /// `(a, b)`
    List(Vec<Operand<'a>>),
    /// `array[index]`
    Subscript(Box<Subscript<'a>>),
    /// The element with this number of a vector register. Only the decoder makes these.
    Element(&'a str, u32),
    /// Well-bracketed text in none of the forms above, such as texture coordinates, and why it is none.
    /// It stands for all the operands.
    Other(Box<LoadError>),
}

#[derive(Clone, Copy)]
pub struct Subscript<'a> {
    pub array: &'a str,
    /// The index is the sum of these two.
    pub register: Option<&'a str>,
    pub constant: u64,
}

#[derive(Clone, Copy)]
pub enum Literal {
    Integer(u64),
    Single(u32),
    Double(u64),
}

impl Literal {
    pub fn negated(self) -> Literal {
        match self {
            Literal::Integer(value) => Literal::Integer(value.wrapping_neg()),
            Literal::Single(bits) => Literal::Single(bits ^ (1 << 31)),
            Literal::Double(bits) => Literal::Double(bits ^ (1 << 63)),
        }
    }

    /// The bits that the literal stands for where a `ty` is expected.
    pub fn bits(self, ty: Type) -> u64 {
        match (self, ty) {
            (Literal::Single(bits), Type::F64) => f64::from(f32::from_bits(bits)).to_bits(),
            (Literal::Double(bits), Type::F32) => (f64::from_bits(bits) as f32).to_bits().into(),
            (Literal::Single(bits), _) => bits.into(),
            (Literal::Integer(bits) | Literal::Double(bits), _) => bits,
        }
    }
}
