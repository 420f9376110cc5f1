//! `cvt`, between any two scalar types.

use super::float::{Mode, Native};
use super::integer::Width;
use super::{Round, soft};
use crate::program::{Operation, scalar, unary};
use crate::syntax::Type;

/// With `integral`, a conversion between floating-point types also rounds to an integer.
pub fn convert(to: Type, from: Type, mode: Mode, integral: bool) -> Operation {
    // `.ftz` applies to `.f32` alone, and not on the way to `.f16`.
    let input = Mode { flush: mode.flush && from == Type::F32 && to != Type::F16, ..mode };
    let output = Mode { flush: mode.flush && to == Type::F32, ..mode };
    let plain = mode == Mode::PLAIN && !integral;
    let (source, target) = (Width::of(from), Width::of(to));
    match (to, from) {
        (Type::F64, Type::F32) if plain => unary(|a| f64::from(f32::read(a)).register()),
        (Type::F32, Type::F64) if plain => unary(|a| (f64::read(a) as f32).to_bits().into()),
        (Type::F32, Type::BF16) if plain => unary(|a| a << 16),
        (Type::F32 | Type::F64, _) if plain && to == from => unary(|a| a),
        _ if to.is_float() && from.is_float() => scalar(move |a, _, _| {
            // Flushing is an operation of its own, which loses the payload of a NaN.
            let value = soft::widen(
                from,
                if input.flush { Mode { flush: true, ..Mode::PLAIN }.result(from, a) } else { a },
            );
            let value = if integral { round_to_integer(value, mode.round) } else { value };
            let bits: u64 = soft::narrow(to, value, mode.round);
            let keeps_payload: bool =
                from == Type::F64 && to != from && value.is_nan() && !mode.saturate;
            if keeps_payload { bits } else { output.rounded_result(to, bits, || value) }
        }),
        (Type::F64 | Type::F32, _) if plain && from != Type::Unsigned(64) => match to {
            Type::F64 => unary(move |a| (source.extend(a) as i64 as f64).register()),
            _ => unary(move |a| (source.extend(a) as i64 as f32).register()),
        },
        _ if to.is_float() => scalar(move |a, _, _| {
            output.result(to, soft::from_integer(to, from.value(a), mode.round))
        }),
        _ if from.is_float() => scalar(move |a, _, _| match input.value(from, a) {
            value if !value.is_nan() => to.clamp(round_to_integer(value, mode.round) as i128),
            _ if from == Type::F64 || to.bits() == 64 => to.extend(1 << (to.bits() - 1)),
            _ => 0,
        }),
        _ if mode.saturate => scalar(move |a, _, _| to.clamp(from.value(a))),
        _ => unary(move |a| target.extend(source.extend(a))),
    }
}

fn round_to_integer(value: f64, round: Round) -> f64 {
    match round {
        Round::NearestTiesToEven => value.round_ties_even(),
        Round::NearestTiesToAway => value.round(),
        Round::TowardZero => value.trunc(),
        Round::TowardNegative => value.floor(),
        Round::TowardPositive => value.ceil(),
    }
}
