//! Instructions that work on both halves of their operands, or on floats of two widths.

use super::Decoder;
use super::text::Text;
use super::vector::{Bare, Field, RESULT, Rest, SECOND_RESULT, operation};
use crate::amd::isa::{self, Kind, binary};
use crate::amd::registers::Place;

fn is_set(bits: &Option<Vec<bool>>, at: usize) -> Option<bool> {
    bits.as_ref()?.get(at).copied()
}

impl Decoder<'_> {
    /// The operation `name`, once for each half of the result.
    pub fn packed(&mut self, name: &str, text: &mut Text) -> Option<()> {
        let clamps = text.flag("clamp");
        let selections = ["op_sel", "op_sel_hi"].map(|list| text.bits(list));
        let negations = ["neg_lo", "neg_hi"].map(|list| text.bits(list));
        let (&written, operands) = text.operands.split_first()?;
        let (register, is_wide) = (self.result(written)?, name.ends_with("32"));
        for (half, result) in [RESULT, SECOND_RESULT].into_iter().enumerate() {
            let (operation, clamps) = operation(name, clamps)?;
            let kinds = operation.sources.into_iter().take_while(|&kind| kind != Kind::Absent);
            let mut sources: Vec<Place> = Vec::new();
            for (at, kind) in kinds.enumerate() {
                // A move takes one half from each of its two sources.
                let (list, at) = if name == "mov_b32" { (0, half) } else { (half, at) };
                let is_high = is_set(&selections[list], at).unwrap_or(list == 1);
                let is_negated = is_set(&negations[half], at).unwrap_or(false);
                let given = operands.get(at).copied().unwrap_or(written);
                sources.push(self.half_of(given, kind, is_high, is_negated, at as u16)?);
            }
            let kind = operation.result;
            self.apply(operation, &sources, result);
            if clamps {
                self.apply(isa::float::clamp(kind)?, &[result], result);
            }
        }
        let join = match is_wide {
            true => binary(|low: u32, high: u32| u64::from(high) << 32 | u64::from(low)),
            false => binary(|low: u16, high: u16| u32::from(high) << 16 | u32::from(low)),
        };
        self.apply(join, &[RESULT, SECOND_RESULT], register);
        Some(())
    }

    fn half_of(
        &mut self,
        text: &str,
        kind: Kind,
        is_high: bool,
        is_negated: bool,
        at: u16,
    ) -> Option<Place> {
        let spare = Place::temporary(at);
        if kind.bits() == 16 {
            let mut source = Bare::of(text);
            (source.field, source.is_negated) = (Some(Field::half(is_high)), is_negated);
            return self.prepare(source, kind, spare);
        }
        let pair = match self.registers(text) {
            Some((pair, _)) => pair,
            None => self.source(text, kind)?,
        };
        Some(pair.next(is_high.into()).flipped(u64::from(is_negated) << 31))
    }

    /// An `fma` of 32 bits, each source of which may have 16, as may its result.
    pub fn mixed(&mut self, name: &str, text: &mut Text) -> Option<()> {
        let [high_halves, narrow] = ["op_sel", "op_sel_hi"].map(|list| text.bits(list));
        let [written, operands @ ..] = text.exactly::<4>()?;
        let mut sources: Vec<Place> = Vec::new();
        for (at, operand) in operands.into_iter().enumerate() {
            let (mut source, spare) = (Bare::of(operand), Place::temporary(at as u16));
            if is_set(&narrow, at) != Some(true) {
                sources.push(self.prepare(source, Kind::F32, spare)?);
                continue;
            }
            source.field = Some(Field::half(is_set(&high_halves, at) == Some(true)));
            let half = self.prepare(source, Kind::F16, spare)?;
            sources.push(self.apply(isa::float::operation("cvt_f32_f16")?, &[half], spare));
        }
        let register = self.result(Bare::of(written).text)?;
        let result = if name == "mix_f32" { register } else { RESULT };
        self.apply(isa::float::operation("fma_f32")?, &sources, result);
        if text.flag("clamp") {
            self.apply(isa::float::clamp(Kind::F32)?, &[result], result);
        }
        if name != "mix_f32" {
            self.apply(isa::float::operation("cvt_f16_f32")?, &[result], result);
            self.insert(result, register, Field::half(name == "mixhi_f16"), Rest::Kept);
        }
        Some(())
    }
}
