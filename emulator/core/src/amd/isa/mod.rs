//! What each computing instruction computes, by AMD's ISA documents for CDNA 2 and 3 and RDNA 2 and 3.
//!
//! A name here has no prefix, and no suffix for its encoding. RDNA 3 has renamed many instructions,
//! so some have two.

pub mod compare;
mod division;
pub mod float;
pub mod integer;
mod operation;
mod real;
pub mod scalar;

pub use operation::{
    Compute, Half, Kind, Operands, Operation, Value, binary, flagged, fusing, ternary, test, unary,
};

/// How many bits come before the first one that is set, or -1 if none of all `width` is.
fn position(count: u32, width: u32) -> u32 {
    if count == width { u32::MAX } else { count }
}

/// The `width` bits of `value` from `offset` on, with their sign if `value` has one.
fn field(value: i128, offset: u32, width: u32, is_signed: bool) -> u64 {
    let (shifted, unused) = (value >> offset, 128 - width);
    match width {
        0 => 0,
        _ if is_signed => (shifted << unused >> unused) as u64,
        _ => ((shifted as u128) << unused >> unused) as u64,
    }
}

/// `a + b + carry`, and the new carry.
fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = u64::from(a) + u64::from(b) + u64::from(carry);
    (sum as u32, sum >> 32 != 0)
}

/// `a - b - borrow`, and the new borrow.
fn subtract_with_borrow(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    let difference = i64::from(a) - i64::from(b) - i64::from(borrow);
    (difference as u32, difference < 0)
}
