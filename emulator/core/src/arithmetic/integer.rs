//! Integer arithmetic.

use super::Comparison;
use crate::program::{Operation, binary, scalar, ternary, unary};
use crate::syntax::Type;

/// An integer type, as the two constants that widen it without a branch.
#[derive(Clone, Copy)]
pub struct Width {
    mask: u64,
    /// The sign bit, or zero if there is none.
    sign: u64,
}

impl Width {
    pub fn of(ty: Type) -> Width {
        let mask = u64::MAX >> (64 - ty.bits());
        Width { mask, sign: u64::from(ty.is_signed()) << (ty.bits() - 1) }
    }

    #[inline(always)]
    pub fn extend(self, value: u64) -> u64 {
        ((value & self.mask) ^ self.sign).wrapping_sub(self.sign)
    }

    /// A number that sorts as the value does.
    #[inline(always)]
    fn rank(self, value: u64) -> u64 {
        (value & self.mask) ^ self.sign
    }
}

/// Which part of a product an instruction keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Low,
    High,
    Wide,
}

pub fn add() -> Operation {
    binary(u64::wrapping_add)
}

pub fn subtract() -> Operation {
    binary(u64::wrapping_sub)
}

/// `a + sign * b`, clamped to the range of `.s32`.
pub fn saturating_sum(sign: i128) -> Operation {
    const TYPE: Type = Type::Signed(32);
    scalar(move |a, b, _| TYPE.clamp(TYPE.value(a) + sign * TYPE.value(b)))
}

/// The carry out of `a + (b ^ inverted) + c`. A GPU subtracts by adding the inverse, so its flag is
/// set if nothing was borrowed.
pub fn carry(ty: Type, inverted: u64) -> Operation {
    let ty = Type::Unsigned(ty.bits() as u8);
    scalar(move |a, b, c| {
        u64::from((ty.value(a) + ty.value(b ^ inverted) + i128::from(c & 1)) >> ty.bits() != 0)
    })
}

/// That sum.
pub fn sum_with_carry(inverted: u64) -> Operation {
    scalar(move |a, b, c| a.wrapping_add(b ^ inverted).wrapping_add(c & 1))
}

/// A part of `a * b`, plus `c`.
pub fn multiply_add(ty: Type, part: Part) -> Operation {
    let low = |value: u64| value & 0xffff_ffff;
    let signed = |value: u64| i64::from(value as i32);
    match (part, ty) {
        (Part::Low, _) if ty.bits() == 64 => ternary(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        (Part::Low, _) | (Part::Wide, Type::Unsigned(32)) => {
            ternary(move |a, b, c| (low(a) * low(b)).wrapping_add(c))
        }
        (Part::Wide, Type::Signed(32)) => {
            ternary(move |a, b, c| c.wrapping_add_signed(signed(a) * signed(b)))
        }
        (Part::High, _) if ty.bits() == 64 => scalar(move |a, b, c| {
            c.wrapping_add((ty.value(a).wrapping_mul(ty.value(b)) >> 64) as u64)
        }),
        _ => {
            let (width, shift) = (Width::of(ty), if part == Part::High { ty.bits() } else { 0 });
            ternary(move |a, b, c| {
                width.extend(a).wrapping_mul(width.extend(b)).wrapping_shr(shift).wrapping_add(c)
            })
        }
    }
}

/// The low or high 32 bits of a 48-bit product of 24-bit numbers.
pub fn multiply_24(ty: Type, part: Part) -> Operation {
    let narrow = if ty.is_signed() { Type::Signed(24) } else { Type::Unsigned(24) };
    let shift = if part == Part::High { 16 } else { 0 };
    scalar(move |a, b, _| ((narrow.value(a) * narrow.value(b)) >> shift) as u64)
}

/// PTX leaves division by zero unspecified. An H100 gives all ones, also as the remainder.
pub fn divide(ty: Type, remainder: bool) -> Operation {
    let (width, signed) = (Width::of(ty), ty.is_signed());
    scalar(move |a, b, _| {
        let (a, b) = (width.extend(a), width.extend(b));
        let quotient = match b {
            0 => return u64::MAX,
            _ if signed => (a as i64).wrapping_div(b as i64) as u64,
            _ => a / b,
        };
        if remainder { a.wrapping_sub(quotient.wrapping_mul(b)) } else { quotient }
    })
}

pub fn absolute(ty: Type) -> Operation {
    let width = Width::of(ty);
    unary(move |a| (width.extend(a) as i64).unsigned_abs())
}

/// `|a - b| + c`
pub fn absolute_difference(ty: Type) -> Operation {
    scalar(move |a, b, c| c.wrapping_add(ty.value(a).abs_diff(ty.value(b)) as u64))
}

pub fn extreme(ty: Type, greatest: bool) -> Operation {
    let width = Width::of(ty);
    binary(move |a, b| if (width.rank(a) > width.rank(b)) == greatest { a } else { b })
}

pub fn compare(ty: Type, comparison: Comparison) -> Operation {
    let width = Width::of(ty);
    let Comparison { less, equal, greater, .. } = comparison;
    // Bit 0 is flipped for `ne`, `le` and `ge`.
    let flip = u64::from(u8::from(less) + u8::from(equal) + u8::from(greater) == 2);
    if less == greater {
        binary(move |a, b| u64::from((a ^ b) & width.mask == 0) ^ flip)
    } else if less != equal {
        binary(move |a, b| u64::from(width.rank(a) < width.rank(b)) ^ flip)
    } else {
        binary(move |a, b| u64::from(width.rank(a) > width.rank(b)) ^ flip)
    }
}

/// `c` plus the dot product of the `count` pieces of `a` with bytes of `b`, from `first_byte` on.
pub fn dot_product(types: [Type; 2], count: u32, first_byte: u32) -> Operation {
    let piece = |ty: Type, bits: u32| match ty.is_signed() {
        true => Type::Signed(bits as u8),
        false => Type::Unsigned(bits as u8),
    };
    let (left, right) = (piece(types[0], 32 / count), piece(types[1], 8));
    scalar(move |a, b, c| {
        let term =
            |i| left.value(a >> (i * left.bits())) * right.value(b >> (8 * (first_byte + i)));
        c.wrapping_add((0..count).map(term).sum::<i128>() as u64)
    })
}

/// `atom.inc`
pub fn wrapping_increment() -> Operation {
    scalar(|old, bound, _| if old as u32 >= bound as u32 { 0 } else { old.wrapping_add(1) })
}

/// `atom.dec`
pub fn wrapping_decrement() -> Operation {
    scalar(
        |old, bound, _| if old as u32 == 0 || old as u32 > bound as u32 { bound } else { old - 1 },
    )
}

/// Applies a 16-bit operation to both halves of a word.
pub fn packed(half: Operation) -> Operation {
    scalar(move |a, b, c| {
        (half.lane(a, b, c) & 0xffff) | half.lane(a >> 16, b >> 16, c >> 16) << 16
    })
}

/// `c` plus the `.s32` that `product` makes of `a` and `b`.
pub fn accumulate(product: Operation, saturate: bool) -> Operation {
    let sum = if saturate { saturating_sum(1) } else { add() };
    scalar(move |a, b, c| sum.lane(product.lane(a, b, 0), c, 0))
}

/// Turns the negative results of `operation` into zero.
pub fn rectified(ty: Type, operation: Operation) -> Operation {
    scalar(move |a, b, c| ty.value(operation.lane(a, b, c)).max(0) as u64)
}
