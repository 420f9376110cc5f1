//! Moves, comparisons, and instructions on integers and bits.

use super::function::Decoder;
use super::modifiers::Modifiers;
use super::operands::{exactly, integer};
use super::{Decoded, malformed};
use crate::arithmetic::integer::{self as int, Part};
use crate::arithmetic::{Comparison, bits, float};
use crate::program::{Check, Op, Operation, Register, Source};
use crate::syntax::{Operand, Type};

const PARTS: [(&str, Part); 3] = [("lo", Part::Low), ("hi", Part::High), ("wide", Part::Wide)];
const CLAMPS: [(&str, bool); 2] = [("clamp", true), ("wrap", false)];

impl<'a> Decoder<'a, '_> {
    pub fn movement(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let [to, from] = exactly(operands)?;
        if let length @ 2.. = modifiers.vector_length() {
            return self.move_vector(modifiers, operands, length);
        } else if modifiers.take("b128") {
            return self.move_128(to, from);
        }
        let ty = modifiers.ty()?;
        let piece_bits = |pieces: &[Operand]| match pieces.len() {
            count @ (1 | 2 | 4) if ty.bits() >= 8 * count as u32 => Ok(ty.bits() / count as u32),
            _ => Err(malformed("the vector does not fit the type")),
        };
        match (to, from) {
            (Operand::Vector(pieces), _) => {
                let (width, whole) = (piece_bits(pieces)?, self.source(from, ty)?);
                for (piece, shift) in pieces.iter().zip((0..).step_by(width as usize)) {
                    let operation = bits::extract(Type::Bits(width as u8), shift);
                    self.compute(self.result(piece)?, operation, &[whole]);
                }
            }
            (_, Operand::Vector(pieces)) => {
                let (width, mut whole) = (piece_bits(pieces)?, self.source(&pieces[0], ty)?);
                for (index, piece) in (1..).zip(&pieces[1..]) {
                    let piece = self.source(piece, Type::Bits(width as u8))?;
                    whole = self.temporary(bits::insert(width, index * width), &[whole, piece])?;
                }
                self.emit(Op::Copy(self.result(to)?, whole));
            }
            _ => {
                let source = self.source(from, ty)?;
                self.emit(Op::Copy(self.result(to)?, source));
            }
        }
        Ok(())
    }

    fn move_128(&mut self, to: &Operand<'a>, from: &Operand<'a>) -> Decoded {
        let results = match to {
            Operand::Vector(halves) => {
                let [low, high] = exactly(halves)?;
                [self.result(low)?, self.result(high)?]
            }
            _ => self.halves(to)?,
        };
        let sources = match from {
            Operand::Vector(halves) => {
                let [low, high] = exactly(halves)?;
                [self.source(low, Type::B64)?, self.source(high, Type::B64)?]
            }
            _ => self.halves(from)?.map(Source::from),
        };
        (0..2).for_each(|half| self.emit(Op::Copy(results[half], sources[half])));
        Ok(())
    }

    /// `setp`, `set`, `selp` and `slct`.
    pub fn comparison(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let first_type = modifiers.ty()?;
        if modifiers.name == "selp" {
            return self.apply(operands, first_type, (3, bits::select()));
        }
        let ty = if modifiers.name == "setp" { first_type } else { modifiers.ty()? };
        let mode = float::Mode { flush: modifiers.take("ftz"), ..float::Mode::PLAIN };
        let compare = |comparison| match ty.is_float() {
            true => float::compare(ty.element(), mode, comparison),
            false => int::compare(ty, comparison),
        };
        if modifiers.name == "slct" {
            let [to, a, b, c] = exactly(operands)?;
            let (a, b) = (self.source(a, first_type)?, self.source(b, first_type)?);
            let at_least = Comparison { less: false, equal: true, greater: true, unordered: false };
            let c = self.source(c, ty)?;
            let chosen = self.temporary(compare(at_least), &[c, Source::ZERO])?;
            self.compute(self.result(to)?, bits::select(), &[a, b, chosen]);
            return Ok(());
        }
        let comparison = modifiers.require(Comparison::named)?;
        let combiner = modifiers.find(|word| bits::logic(word).map(|_| word));
        let (to, a, b, c) = match (operands, combiner) {
            ([to, a, b], None) => (to, a, b, Source::constant(1)),
            ([to, a, b, c], Some(_)) => (to, a, b, self.source(c, Type::Pred)?),
            _ => return Err(malformed("the comparison has the wrong number of operands")),
        };
        let (inputs, results) = ([self.source(a, ty)?, self.source(b, ty)?], self.result_pair(to)?);
        let is_packed = ty != ty.element();
        if modifiers.name == "setp" && combiner.is_none() && results[1] == Register::SINK {
            self.compute(results[0], compare(comparison), &inputs);
            return Ok(());
        }
        // The second outcome is that of the high halves, or else the opposite of the first.
        let mut outcomes = if is_packed {
            let both = self.temporary(int::packed(compare(comparison)), &inputs)?;
            [both, self.temporary(bits::extract(Type::B32, 16), &[both])?]
        } else {
            let outcome = self.temporary(compare(comparison), &inputs)?;
            [outcome, outcome.plus(1)]
        };
        for outcome in &mut outcomes {
            if let Some(combine) = combiner.and_then(bits::logic) {
                *outcome = self.temporary(combine, &[*outcome, c])?;
            }
        }
        if modifiers.name == "setp" {
            (0..2).for_each(|index| self.emit(Op::Copy(results[index], outcomes[index])));
            return Ok(());
        }
        let truth = if first_type.is_float() { float::one(first_type.element()) } else { u64::MAX };
        let select = |outcome| [Source::constant(truth), Source::ZERO, outcome];
        let mut value = self.temporary(bits::select(), &select(outcomes[0]))?;
        if is_packed {
            let high = self.temporary(bits::select(), &select(outcomes[1]))?;
            value = self.temporary(bits::insert(16, 16), &[value, high])?;
        }
        self.emit(Op::Copy(results[0], value));
        Ok(())
    }

    pub fn integer(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let halves =
            modifiers.choice(&[("s16x2", Type::Signed(16)), ("u16x2", Type::Unsigned(16))]);
        let ty = halves.map_or_else(|| modifiers.ty(), Ok)?;
        let carries_out = modifiers.take("cc");
        if carries_out || matches!(modifiers.name, "addc" | "subc" | "madc") {
            return self.with_carry(modifiers, operands, ty, carries_out);
        }
        let name = modifiers.name;
        let (count, mut operation) = match name {
            "add" | "sub" | "neg" | "not" | "cnot" | "bfi" | "lop3" if halves.is_none() => {
                return self.rewritten(modifiers, operands, ty);
            }
            "mad24" | "mul24" => {
                let product = int::multiply_24(ty, modifiers.one_of(&PARTS[..2])?);
                let count = if modifiers.name == "mad24" { 3 } else { 2 };
                (count, int::accumulate(product, modifiers.take("sat")))
            }
            "mad" if modifiers.take("sat") => {
                (3, int::accumulate(int::multiply_add(ty, modifiers.one_of(&PARTS[1..2])?), true))
            }
            _ => simple_operation(modifiers, ty)?,
        };
        if matches!(modifiers.name, "min" | "max") && modifiers.take("relu") {
            operation = int::rectified(ty, operation);
        }
        if let ("div" | "rem", [_, _, divisor], true) = (name, operands, self.program.is_checked) {
            let sources =
                [self.source(divisor, ty)?, Source::constant(u64::MAX >> (64 - ty.bits()))];
            self.emit(Op::Check(Check::Divisor, sources));
        }
        let operation = if halves.is_some() { int::packed(operation) } else { operation };
        self.apply(operands, ty, (count, operation))
    }

    /// The instructions whose operands differ from those of their operation.
    fn rewritten(
        &mut self,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
        ty: Type,
    ) -> Decoded {
        let count = match modifiers.name {
            "add" | "sub" => 2,
            "bfi" | "lop3" => 4,
            _ => 1,
        };
        let (result, inputs) = self.plain_operands(operands, count, ty)?;
        let (a, b) = (inputs[0], inputs.get(1).copied().unwrap_or(Source::ZERO));
        match (modifiers.name, b.as_constant()) {
            ("add", _) if modifiers.take("sat") => {
                self.compute(result, int::saturating_sum(1), &inputs)
            }
            ("sub", _) if modifiers.take("sat") => {
                self.compute(result, int::saturating_sum(-1), &inputs)
            }
            ("add", Some(constant)) => self.emit(Op::Copy(result, a.plus(constant))),
            ("add", None) => self.compute(result, int::add(), &inputs),
            ("sub", _) => self.compute(result, int::subtract(), &inputs),
            ("neg", _) => self.compute(result, int::subtract(), &[Source::ZERO, a]),
            ("not", _) => self.compute(result, int::subtract(), &[Source::constant(u64::MAX), a]),
            ("cnot", _) => {
                let equal =
                    Comparison { less: false, equal: true, greater: false, unordered: false };
                self.compute(result, int::compare(ty, equal), &inputs);
            }
            ("bfi", _) => {
                let field = self.temporary(bits::insert(32, 32), &inputs[2..])?;
                self.compute(result, bits::insert_field(ty), &[a, b, field]);
            }
            _ => self.compute(result, bits::look_up(integer(&operands[4])?), &inputs),
        }
        Ok(())
    }

    /// `add.cc`, `addc` and their kin.
    fn with_carry(
        &mut self,
        modifiers: &mut Modifiers,
        operands: &[Operand<'a>],
        ty: Type,
        carries_out: bool,
    ) -> Decoded {
        let (inverted, count) = match modifiers.name {
            "add" | "addc" => (0, 2),
            "sub" | "subc" => (u64::MAX, 2),
            "mad" | "madc" => (0, 3),
            _ => return Err(modifiers.unsupported()),
        };
        let (result, mut inputs) = self.plain_operands(operands, count, ty)?;
        if count == 3 {
            let multiply = int::multiply_add(ty, modifiers.one_of(&PARTS[..2])?);
            inputs = vec![self.temporary(multiply, &inputs[..2])?, inputs[2]];
        }
        inputs.push(if modifiers.name.ends_with('c') {
            self.carry.into()
        } else {
            Source::constant(inverted & 1)
        });
        let sum = self.temporary(int::sum_with_carry(inverted), &inputs)?;
        if carries_out {
            self.compute(self.carry, int::carry(ty, inverted), &inputs);
        }
        self.emit(Op::Copy(result, sum));
        Ok(())
    }
}

/// The number of inputs and the operation of an instruction that is nothing more.
fn simple_operation(modifiers: &mut Modifiers, ty: Type) -> Decoded<(usize, Operation)> {
    Ok(match modifiers.name {
        "add" => (2, int::add()),
        "mul" => (2, int::multiply_add(ty, modifiers.one_of(&PARTS)?)),
        "mad" => (3, int::multiply_add(ty, modifiers.one_of(&PARTS)?)),
        "div" | "rem" => (2, int::divide(ty, modifiers.name == "rem")),
        "abs" => (1, int::absolute(ty)),
        "sad" => (3, int::absolute_difference(ty)),
        "min" | "max" => (2, int::extreme(ty, modifiers.name == "max")),
        "dp4a" => (3, int::dot_product([ty, modifiers.ty()?], 4, 0)),
        "dp2a" => {
            let first_byte = modifiers.one_of(&[("lo", 0), ("hi", 2)])?;
            (3, int::dot_product([ty, modifiers.ty()?], 2, first_byte))
        }
        "shl" => (2, bits::shift_left()),
        "shr" => (2, bits::shift_right(ty)),
        "shf" => {
            let left = modifiers.one_of(&[("l", true), ("r", false)])?;
            (3, bits::funnel_shift(left, modifiers.one_of(&CLAMPS)?))
        }
        "popc" => (1, bits::count_ones(Type::Bits(ty.bits() as u8))),
        "clz" => (1, bits::leading_zeros(Type::Bits(ty.bits() as u8))),
        "brev" => (1, bits::reverse(ty)),
        "bfind" => (1, bits::find_highest(ty, modifiers.take("shiftamt"))),
        "fns" => (3, bits::find_nth()),
        "bfe" => (3, bits::extract_field(ty)),
        "bmsk" => (2, bits::mask(modifiers.one_of(&CLAMPS)?)),
        "szext" => (2, bits::extend_field(ty, modifiers.one_of(&CLAMPS)?)),
        "prmt" => (3, bits::permute(modifiers.find(bits::permute_mode))),
        name => (2, bits::logic(name).ok_or_else(|| modifiers.unsupported())?),
    })
}
