//! Logic, shifts and the rearranging of bits.

use super::integer::Width;
use crate::program::{Operation, binary, scalar, ternary, unary};
use crate::syntax::Type;

/// The operation that PTX calls `name`, among `and`, `or` and `xor`.
pub fn logic(name: &str) -> Option<Operation> {
    Some(match name {
        "and" => binary(|a, b| a & b),
        "or" => binary(|a, b| a | b),
        "xor" => binary(|a, b| a ^ b),
        _ => return None,
    })
}

/// `a` if the predicate `c` is set, else `b`.
pub fn select() -> Operation {
    ternary(|a, b, c| if c & 1 != 0 { a } else { b })
}

/// `lop3`: any function of three bits, given by its truth table.
pub fn look_up(table: u64) -> Operation {
    scalar(move |a, b, c| {
        let literal = |value: u64, wanted: u64| if wanted != 0 { value } else { !value };
        let term = |row: u64| literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1);
        (0..8).filter(|row| table >> row & 1 != 0).fold(0, |sum, row| sum | term(row))
    })
}

pub fn shift_left() -> Operation {
    binary(|a, b| a.unbounded_shl(b as u32))
}

pub fn shift_right(ty: Type) -> Operation {
    let width = Width::of(ty);
    if ty.is_signed() {
        binary(move |a, b| (width.extend(a) as i64).unbounded_shr(b as u32) as u64)
    } else {
        binary(move |a, b| width.extend(a).unbounded_shr(b as u32))
    }
}

/// `shf`: 32 bits of `b:a`, shifted by `c`.
pub fn funnel_shift(left: bool, clamp: bool) -> Operation {
    ternary(move |a, b, c| {
        let amount = if clamp { (c as u32).min(32) } else { c as u32 & 31 };
        (b << 32 | a & 0xffff_ffff) >> if left { 32 - amount } else { amount }
    })
}

/// The `ty` that starts at bit `shift`, widened.
pub fn extract(ty: Type, shift: u32) -> Operation {
    let width = Width::of(ty);
    unary(move |a| width.extend(a.wrapping_shr(shift)))
}

/// `a` with the low `bits` of `b` put in at bit `shift`.
pub fn insert(bits: u32, shift: u32) -> Operation {
    let field = low_bits(bits) << shift;
    binary(move |a, b| a & !field | b.wrapping_shl(shift) & field)
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// A field's position or length. PTX counts only its low byte, but a card's code for 64 bits counts all.
fn field_number(ty: Type, register: u64) -> u32 {
    if ty.bits() == 64 { register as u32 } else { register as u32 & 0xff }
}

/// `bfe`: `c` bits of `a`, from bit `b` on.
pub fn extract_field(ty: Type) -> Operation {
    scalar(move |a, b, c| {
        let (start, length) = (field_number(ty, b), field_number(ty, c));
        let field = ty.value(a).unbounded_shr(start) as u64;
        let negative = ty.is_signed() && length > 0 && field >> (length.min(64) - 1) & 1 != 0;
        if negative { field | !low_bits(length) } else { field & low_bits(length) }
    })
}

/// `bfi`: `b` with `a` put in. The low half of `c` is the position and the high half the length.
pub fn insert_field(ty: Type) -> Operation {
    scalar(move |a, b, c| {
        let start = field_number(ty, c);
        let field = low_bits(field_number(ty, c >> 32)).unbounded_shl(start);
        b & !field | a.unbounded_shl(start) & field
    })
}

/// `bmsk`: `b` ones, from bit `a` on.
pub fn mask(clamp: bool) -> Operation {
    let bound = move |value: u64| if clamp { (value as u32).min(32) } else { value as u32 & 31 };
    scalar(move |a, b, _| low_bits(bound(b)) << bound(a))
}

/// `szext`: the low `b` bits of `a`, widened.
pub fn extend_field(ty: Type, clamp: bool) -> Operation {
    let field = extract_field(ty);
    scalar(move |a, b, _| field.lane(a, 0, if clamp { (b as u32).min(32).into() } else { b & 31 }))
}

pub fn count_ones(ty: Type) -> Operation {
    scalar(move |a, _, _| ty.extend(a).count_ones().into())
}

pub fn leading_zeros(ty: Type) -> Operation {
    scalar(move |a, _, _| (ty.extend(a).leading_zeros() - (64 - ty.bits())).into())
}

pub fn reverse(ty: Type) -> Operation {
    scalar(move |a, _, _| a.reverse_bits() >> (64 - ty.bits()))
}

/// `bfind`: the highest bit that is no sign bit, or the shift that would bring it to the top.
pub fn find_highest(ty: Type, as_shift: bool) -> Operation {
    scalar(move |a, _, _| {
        let value = ty.value(a);
        let position = (if value < 0 { !value } else { value }).checked_ilog2();
        position.map_or(u32::MAX, |bit| if as_shift { ty.bits() - 1 - bit } else { bit }).into()
    })
}

/// `fns`: the position of the `c`-th one of `a`, counted from bit `b`.
pub fn find_nth() -> Operation {
    scalar(|a, b, c| {
        let (base, offset) = (b & 31, c as i32);
        let set = |bit: &u64| a >> bit & 1 != 0;
        let skipped = (offset.unsigned_abs() as usize).saturating_sub(1);
        let found = match offset {
            0 => Some(base).filter(set),
            1.. => (base..32).filter(set).nth(skipped),
            _ => (0..=base).rev().filter(set).nth(skipped),
        };
        found.unwrap_or(u32::MAX.into())
    })
}

/// The selectors that a mode of `prmt` stands for, by the low two bits of its operand.
pub fn permute_mode(name: &str) -> Option<[u64; 4]> {
    Some(match name {
        "f4e" => [0x3210, 0x4321, 0x5432, 0x6543],
        "b4e" => [0x5670, 0x6701, 0x7012, 0x0123],
        "rc8" => [0x0000, 0x1111, 0x2222, 0x3333],
        "ecl" => [0x3210, 0x3211, 0x3222, 0x3333],
        "ecr" => [0x0000, 0x1110, 0x2210, 0x3210],
        "rc16" => [0x1010, 0x3232, 0x1010, 0x3232],
        _ => return None,
    })
}

/// `prmt`: four bytes of `b:a`, or their signs.
pub fn permute(mode: Option<[u64; 4]>) -> Operation {
    scalar(move |a, b, c| {
        let bytes = (b << 32 | a & 0xffff_ffff).to_le_bytes();
        let selectors = mode.map_or(c, |mode| mode[c as usize & 3]);
        let pick = |index: usize| {
            let selector = selectors >> (4 * index);
            let byte = bytes[selector as usize & 7];
            if selector & 8 != 0 { (byte as i8 >> 7) as u8 } else { byte }
        };
        u32::from_le_bytes(std::array::from_fn(pick)).into()
    })
}
