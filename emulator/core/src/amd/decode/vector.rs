//! The vector unit's instructions. A modifier other than negation becomes a step of its own, before or after.

use super::Decoder;
use super::text::{Text, argument};
use crate::amd::code::Op;
use crate::amd::isa::{self, Kind, Operands, Operation, binary, unary};
use crate::amd::registers::{EXEC, Place, VCC};

/// Temporaries 0 to 3 are for the sources.
pub const RESULT: Place = Place::temporary(4);
pub const SECOND_RESULT: Place = Place::temporary(5);

/// Some neighbouring bits of a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    const WHOLE: Field = Field { shift: 0, width: 32 };

    pub fn half(is_high: bool) -> Field {
        Field { shift: 16 * u32::from(is_high), width: 16 }
    }

    /// As SDWA names it.
    fn named(name: &str) -> Option<Field> {
        let (unit, number) = name.split_once('_').unwrap_or((name, "0"));
        let width: u32 = match unit {
            "BYTE" => 8,
            "WORD" => 16,
            "DWORD" => 32,
            _ => return None,
        };
        let shift = width * u32::from(number.parse::<u8>().ok()?);
        (shift < 32).then_some(Field { shift, width })
    }
}

/// What becomes of the bits of a result's register that are outside its field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Zeroed,
    SignExtended,
    Kept,
}

/// An operand, without what is written around it.
#[derive(Clone, Copy)]
pub struct Bare<'a> {
    pub text: &'a str,
    pub field: Option<Field>,
    pub is_negated: bool,
    pub is_absolute: bool,
    is_signed: bool,
}

impl<'a> Bare<'a> {
    pub fn of(text: &'a str) -> Bare<'a> {
        let is_number = |text: &&str| text.starts_with(|it: char| it.is_ascii_digit());
        let minus = text.strip_prefix('-').filter(|rest| !is_number(rest));
        let negated = argument(text, "neg").or(minus);
        let text = negated.unwrap_or(text);
        let absolute = text.strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
        let text = absolute.unwrap_or(text);
        let signed = argument(text, "sext");
        let text = signed.unwrap_or(text);
        let (text, field) = match text.rsplit_once('.') {
            Some((register, half @ ("l" | "h"))) => (register, Some(Field::half(half == "h"))),
            _ => (text, None),
        };
        let [is_negated, is_absolute, is_signed] =
            [negated, absolute, signed].map(|it| it.is_some());
        Bare { text, field, is_negated, is_absolute, is_signed }
    }
}

/// What `name` computes, and whether its result is then still to be clamped.
pub fn operation(name: &str, clamps: bool) -> Option<(Operation, bool)> {
    if let Some(name) = name.strip_prefix("cmp_").or(name.strip_prefix("cmpx_")) {
        return Some((isa::compare::operation(name)?, clamps));
    }
    let saturating = isa::integer::saturating(name).filter(|_| clamps);
    let plain = || isa::integer::operation(name).or_else(|| isa::float::operation(name));
    saturating.map(|it| (it, false)).or_else(|| Some((plain()?, clamps)))
}

impl Decoder<'_> {
    pub fn vector(&mut self, name: &str, text: &mut Text) -> Option<()> {
        if self.indexed.is_some() {
            return self.move_indexed(name, text);
        }
        match name.split_once('_') {
            Some(("pk", name)) => self.packed(name, text),
            Some(("fma", name)) if name.starts_with("mix") => self.mixed(name, text),
            // RDNA 3 has one instruction for both, and says of each factor whether it is signed.
            Some(("dot4", "i32_iu8")) => match text.bits("neg_lo").as_deref() {
                None => self.vector_operation("dot4_u32_u8", text, None),
                Some([true, true, false]) => self.vector_operation("dot4_i32_i8", text, None),
                Some(_) => None,
            },
            _ if super::lanes::is_special(name) => self.across_lanes(name, text),
            _ => self.vector_operation(name, text, None),
        }
    }

    /// Two instructions in one. Both read before either writes.
    pub fn dual(&mut self, mut first: Text, mut second: Text) -> Option<()> {
        let written = *first.operands.first()?;
        let detour = second.operands.contains(&written).then_some(SECOND_RESULT);
        self.vector_operation(first.name.strip_prefix("v_dual_")?, &mut first, detour)?;
        self.vector_operation(second.name.strip_prefix("v_dual_")?, &mut second, None)?;
        if let Some(detour) = detour {
            let result = self.result(written)?;
            self.apply(unary(|value: u32| value), &[detour], result);
        }
        (first.modifiers.is_empty() && second.modifiers.is_empty()).then_some(())
    }

    /// The operands are the result, the flags and the sources. Where a source is not printed, it is
    /// VCC or the result.
    fn vector_operation(
        &mut self,
        name: &str,
        text: &mut Text,
        detour: Option<Place>,
    ) -> Option<()> {
        let (operation, clamps) = operation(name, text.flag("clamp"))?;
        let high_halves = text.bits("op_sel").unwrap_or_default();
        let operands = text.operands.clone();
        let mut operands = operands.into_iter().map(Bare::of);
        let written = if operation.result == Kind::Absent { None } else { Some(operands.next()?) };
        let writes_exec = name.starts_with("cmpx_");
        let flags = match operation.sets_flags {
            false => Place::SINK,
            true if writes_exec && !self.setting.processor.is_cdna() => self.mask_result(EXEC),
            true => self.result(operands.next()?.text)?,
        };

        let mut sources = [Place::ZERO; 4];
        for (at, kind) in operation.sources.into_iter().enumerate() {
            if kind == Kind::Absent {
                break;
            }
            let Some(mut source) = operands.next().or(written.filter(|_| kind != Kind::Bit)) else {
                sources[at] = self.mask(VCC);
                continue;
            };
            if let Some(field) = text.value(&format!("src{at}_sel")) {
                source.field = Some(Field::named(field)?);
            } else if high_halves.get(at) == Some(&true) && at + 1 < high_halves.len() {
                source.field = Some(Field::half(true));
            }
            sources[at] = self.prepare(source, kind, Place::temporary(at as u16))?;
        }

        let (kind, active) = (operation.result, self.mask(EXEC));
        let register = self.result(written.map_or("null", |written| written.text))?;
        let (field, rest) = match (text.value("dst_sel"), text.value("dst_unused")) {
            (Some(field), Some("UNUSED_PAD")) => (Field::named(field)?, Rest::Zeroed),
            (Some(field), Some("UNUSED_SEXT")) => (Field::named(field)?, Rest::SignExtended),
            (Some(field), _) => (Field::named(field)?, Rest::Kept),
            _ if kind.bits() == 16 && self.keeps_other_half(name) => {
                let selected = Field::half(high_halves.last() == Some(&true));
                (written?.field.unwrap_or(selected), Rest::Kept)
            }
            _ => (Field::WHOLE, Rest::Zeroed),
        };
        let result = if field == Field::WHOLE { detour.unwrap_or(register) } else { RESULT };
        self.emit(Op::Compute((operation.bind)(Operands { active, sources, result, flags })));
        if clamps {
            self.apply(isa::float::clamp(kind)?, &[result], result);
        }
        if field != Field::WHOLE {
            self.insert(result, register, field, rest);
        }
        if writes_exec && self.setting.processor.is_cdna() {
            let exec = Place::scalar(EXEC);
            self.compute(move |registers| exec.set_pair(registers, 0, flags.pair(registers, 0)));
        }
        operands.next().is_none().then_some(())
    }

    /// For a result of 16 bits. CDNA clears the upper half, except where `op_sel` may choose it.
    fn keeps_other_half(&self, name: &str) -> bool {
        const CHOOSERS: [&str; 10] = [
            "mad_u16",
            "mad_i16",
            "mad_f16",
            "fma_f16",
            "div_fixup_f16",
            "add_i16",
            "sub_i16",
            "min3_",
            "max3_",
            "med3_",
        ];
        !self.setting.processor.is_cdna() || CHOOSERS.iter().any(|start| name.starts_with(start))
    }

    /// Where a source is found once its modifiers are applied, which may be in `spare`.
    pub fn prepare(&mut self, source: Bare, kind: Kind, spare: Place) -> Option<Place> {
        let mut place = self.source(source.text, kind)?;
        if let Some(Field { shift, width }) = source.field
            && (shift > 0 || width < kind.bits())
        {
            let unused = 32 - width;
            let extract = match source.is_signed {
                true => unary(move |word: i32| word << (unused - shift) >> unused),
                false => unary(move |word: u32| word << (unused - shift) >> unused),
            };
            place = self.apply(extract, &[place], spare);
        }
        if source.is_negated || source.is_absolute {
            let sign: u64 = 1 << kind.bits().checked_sub(1)?;
            if source.is_absolute {
                place = self.apply(unary(move |bits: u64| bits & !sign), &[place], spare);
            }
            place = place.flipped(sign * u64::from(source.is_negated));
        }
        Some(place)
    }

    /// Puts the low bits of `value` into a field of `register`.
    pub fn insert(&mut self, value: Place, register: Place, field: Field, rest: Rest) {
        let (Field { shift, width }, unused) = (field, 32 - field.width);
        let mask = u32::MAX >> (32 - width) << shift;
        let merge = binary(move |new: u32, old: u32| match rest {
            Rest::Zeroed => new << shift & mask,
            Rest::SignExtended => ((new << unused) as i32 >> unused << shift) as u32,
            Rest::Kept => new << shift & mask | old & !mask,
        });
        self.apply(merge, &[value, register], register);
    }
}
