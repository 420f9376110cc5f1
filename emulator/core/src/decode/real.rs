//! Floating-point instructions and conversions.

use super::Decoded;
use super::function::Decoder;
use super::modifiers::{Modifiers, rounding};
use crate::arithmetic::approximate::{Function, approximate};
use crate::arithmetic::convert::convert;
use crate::arithmetic::float::{self, Basic, Mode};
use crate::arithmetic::{bits, integer};
use crate::program::{Operation, Source};
use crate::syntax::{Operand, Type};

impl<'a> Decoder<'a, '_> {
    pub fn real(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let (whole, mode) = (modifiers.ty()?, modifiers.mode());
        let ty = whole.element();
        // `ptxas` takes other roundings of `.bf16`, which PTX does not define and a card gets wrong.
        if !ty.is_float() || ty == Type::BF16 && mode.round != Mode::PLAIN.round {
            return Err(modifiers.unsupported());
        }
        let approximates = modifiers.take("approx") || modifiers.take("full");
        let basic = |basic| float::basic(basic, ty, mode);
        let (count, operation): (usize, Operation) = match modifiers.name {
            name if approximates && let Some(function) = Function::named(name) => {
                (function.arity(), approximate(function, ty, mode, self.program.approximations))
            }
            "add" => (2, basic(Basic::Add)),
            "sub" => (2, basic(Basic::Subtract)),
            "mul" => (2, basic(Basic::Multiply)),
            "fma" | "mad" => (3, basic(Basic::MultiplyAdd)),
            "div" => (2, basic(Basic::Divide)),
            "sqrt" => (1, basic(Basic::SquareRoot)),
            "rcp" => {
                let (result, inputs) = self.plain_operands(operands, 1, ty)?;
                let one = Source::constant(float::one(ty));
                self.compute(result, basic(Basic::Divide), &[one, inputs[0]]);
                return Ok(());
            }
            "abs" | "neg" => (1, float::set_sign(ty, mode, modifiers.name == "abs")),
            "copysign" => (2, float::copy_sign(ty)),
            "min" | "max" => {
                (2, float::extreme(ty, mode, modifiers.name == "max", modifiers.take("NaN")))
            }
            "testp" => (1, modifiers.require(|word| float::test(ty, word))?),
            _ => return Err(modifiers.unsupported()),
        };
        let operation = if whole == ty { operation } else { integer::packed(operation) };
        self.apply(operands, whole, (count, operation))
    }

    pub fn conversion(&mut self, modifiers: &mut Modifiers, operands: &[Operand<'a>]) -> Decoded {
        let (to, from, mode) = (modifiers.ty()?, modifiers.ty()?, modifiers.mode());
        let integral = modifiers.find(|word| rounding(word.strip_suffix('i')?));
        let mode = Mode { round: integral.unwrap_or(mode.round), ..mode };
        if from != from.element() {
            return Err(modifiers.unsupported());
        }
        let operation = || convert(to.element(), from, mode, integral.is_some());
        if to == to.element() {
            return self.apply(operands, from, (1, operation()));
        }
        let (result, inputs) = self.plain_operands(operands, 2, from)?;
        let high = self.temporary(operation(), &inputs[..1])?;
        let low = self.temporary(operation(), &inputs[1..])?;
        self.compute(result, bits::insert(Type::F16.bits(), 16), &[low, high]);
        Ok(())
    }
}
