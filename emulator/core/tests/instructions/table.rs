//! Instructions that C has no operator for. The results follow from the PTX ISA's definitions.

use ptx_emulator::{Config, Shape};

use crate::common::{kernel, launch};

/// Each leaves its result in `%r0`, or in `%d0` if it names that.
const CASES: &[(&str, u64)] = &[
    ("mul.hi.s32 %r0, -2, 0x40000001", 0xffff_ffff),
    ("mul.hi.u64 %d0, -1, -1", u64::MAX - 1),
    ("mul.hi.s64 %d0, 0x8000000000000000, 2", u64::MAX),
    ("mul.wide.s16 %r0, -300, 200", -60_000_i32 as u32 as u64),
    ("mul.hi.s16 %h0, -300, 300; cvt.u32.u16 %r0, %h0", 0xfffe),
    ("mad.wide.u32 %d0, -1, 2, 3", 0x2_0000_0001),
    ("mad.hi.sat.s32 %r0, 0x7fffffff, 0x7fffffff, 0x7fffffff", 0x7fff_ffff),
    ("mul24.lo.s32 %r0, 0x12ffffff, 5", 0xffff_fffb),
    ("mad24.hi.u32 %r0, 0x800000, 0x800000, 1", 0x4000_0001),
    ("add.sat.s32 %r0, 0x7fffffff, 1", 0x7fff_ffff),
    ("sub.sat.s32 %r0, -2, 0x7fffffff", 0x8000_0000),
    ("add.s16x2 %r0, 0x0001ffff, 0x00010001", 0x0002_0000),
    ("min.s16x2 %r0, 0x0001ffff, 0x80000005", 0x8000_ffff),
    ("max.relu.s32 %r0, -4, -9", 0),
    ("div.s32 %r0, 0x80000000, -1", 0x8000_0000),
    ("rem.s64 %d0, -7, 2", u64::MAX),
    ("sad.s32 %r0, -3, 4, 10", 17),
    ("abs.s32 %r0, 0x80000000", 0x8000_0000),
    ("add.cc.u32 %r1, -1, 1; addc.cc.u32 %r1, -1, 0; addc.u32 %r0, 5, 0", 6),
    ("sub.cc.u64 %d1, 0, 1; subc.u64 %d0, 5, 1", 3),
    ("sub.cc.u32 %r1, 1, 2; addc.u32 %r0, 0, 0", 0),
    ("sub.cc.u32 %r1, 2, 2; addc.u32 %r0, 0, 0", 1),
    ("add.cc.u32 %r1, 1, 2; subc.u32 %r0, 5, 0", 4),
    ("neg.f32 %r0, 0f7fc00001", 0x7fff_ffff),
    ("abs.f64 %d0, 0dfff8000000000001", 0xfff8_0000_0000_0001),
    ("mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", 0xffff_ffff),
    ("dp4a.s32.u32 %r0, 0xff020304, 0xff010101, 300", 54),
    ("dp2a.hi.u32.s32 %r0, 0x00030002, 0xff040000, 0", 5),
    ("shl.b32 %r0, 1, 32", 0),
    ("shr.s32 %r0, -8, 200", 0xffff_ffff),
    ("shr.u64 %d0, -1, 64", 0),
    ("shf.l.wrap.b32 %r0, 0x89abcdef, 0x01234567, 40", 0x2345_6789),
    ("shf.r.clamp.b32 %r0, 0x89abcdef, 0x01234567, 40", 0x0123_4567),
    ("bfe.u32 %r0, 0xabcd1234, 12, 8", 0xd1),
    ("bfe.s32 %r0, 0xabcd1234, 12, 8", 0xffff_ffd1),
    ("bfe.s32 %r0, 0x80000000, 40, 1", 0xffff_ffff),
    ("bfe.s64 %d0, -1, 3, 0", 0),
    ("bfi.b32 %r0, 0xff, 0x11111111, 28, 8", 0xf111_1111),
    ("bfind.s32 %r0, -16", 3),
    ("bfind.shiftamt.u32 %r0, 0x100", 23),
    ("bfind.u32 %r0, 0", 0xffff_ffff),
    ("fns.b32 %r0, 0xaaaaaaaa, 3, 1", 3),
    ("fns.b32 %r0, 0xaaaaaaaa, 2, -1", 1),
    ("brev.b64 %d0, 6", 0x6000_0000_0000_0000),
    ("clz.b32 %r0, 0", 32),
    ("bmsk.wrap.b32 %r0, 1, 2", 6),
    ("szext.wrap.s32 %r0, 0xf5, 3", 0xffff_fffd),
    ("cnot.b32 %r0, 0", 1),
    ("lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a),
    ("prmt.b32 %r0, 0x33221180, 0x77665544, 0x8470", 0xff44_7780),
    ("prmt.b32.b4e %r0, 0x33221100, 0x77665544, 1", 0x6677_0011),
    ("prmt.b32.ecr %r0, 0x33221100, 0, 2", 0x2222_1100),
    ("slct.u32.s32 %r0, 1, 2, -1", 2),
    ("slct.u32.f32 %r0, 1, 2, 0f80000000", 1),
    ("set.lo.u32.u32 %r0, 1, -1", 0xffff_ffff),
    ("set.ltu.f32.f32 %r0, 0f7fc00000, 1.0", 0x3f80_0000),
    ("setp.ne.f32 %p0, 0f7fc00000, 1.0; selp.u32 %r0, 1, 2, %p0", 2),
    ("setp.eq.ftz.f32 %p0, 0f00000001, 0.0; selp.u32 %r0, 1, 2, %p0", 1),
    ("mov.pred %p2, 0; setp.gt.and.s32 %p0|%p1, 1, 2, !%p2; selp.u32 %r0, 1, 2, %p1", 1),
    ("mov.pred %p0, -1; mov.u32 %r0, 1; @!%p0 mov.u32 %r0, 2; @%p0 add.u32 %r0, %r0, 4", 5),
    ("set.gt.u32.f16x2 %r0, 0x40003c00, 0x3c004000", 0xffff_0000),
    (
        "mov.b32 %r1, 0x40003c00; mov.b32 %r2, 0x4000c000; mov.b32 %r3, 0x3c000000; fma.rn.f16x2 %r0, %r1, %r2, %r3",
        0x4500_c000,
    ),
    (
        "mov.b32 %r1, 0x40003f80; mov.b32 %r2, 0x4000c000; mov.b32 %r3, 0; fma.rn.relu.bf16x2 %r0, %r1, %r2, %r3",
        0x4080_0000,
    ),
    ("mov.b32 %r1, 0x8001; neg.f16x2 %r0, %r1", 0x8000_0001),
    ("cvt.rn.f16x2.f32 %r0, 1.0, -2.0", 0x3c00_c000),
    ("cvt.rz.bf16.f32 %h0, 0f3f81ffff; cvt.u32.u16 %r0, %h0", 0x3f81),
    ("cvt.sat.s8.s32 %r0, -200", 0xffff_ff80),
    ("cvt.s32.s8 %r0, 0x1ff", 0xffff_ffff),
    ("cvt.sat.f32.f32 %r0, 7.0", 0x3f80_0000),
    ("add.sat.f32 %r0, 0f7fc00000, 1.0", 0),
    ("mul.ftz.f32 %r0, 0f80800000, 0.5", 0x8000_0000),
    ("min.NaN.f32 %r0, 0f7fc00000, 1.0", 0x7fff_ffff),
    ("copysign.f64 %d0, -1.0, 2.0", 0xc000_0000_0000_0000),
    ("testp.subnormal.f32 %p0, 0f00000001; selp.u32 %r0, 1, 2, %p0", 1),
    ("ex2.approx.f32 %r1, 3.0; lg2.approx.f32 %r2, 4.0; div.full.f32 %r0, %r1, %r2", 0x4080_0000),
    ("rsqrt.approx.f32 %r1, 4.0; cos.approx.f32 %r2, 0.0; add.f32 %r0, %r1, %r2", 0x3fc0_0000),
    ("mov.b64 {%h0, %h1, %h2, _}, 0x4444333322221111; mov.b32 %r0, {%h2, %h0}", 0x1111_3333),
    ("st.v4.u8 [cell], {1, 2, 3, 0x84}; ld.v2.s16 {%r1, %r0}, [cell]", 0xffff_8403),
    ("mov.u64 %d1, cell; st.v2.u64 [%d1], {7, 9}; ld.v2.u64 {%d1, %d0}, [%d1]", 9),
    (
        "st.u32 [cell], 5; atom.inc.u32 %r1, [cell], 5; atom.dec.u32 %r1, [cell], 9; ld.u32 %r0, [cell]",
        9,
    ),
    ("red.min.s32 [cell], -3; red.max.u32 [cell], 7; atom.exch.b32 %r0, [cell], 0", 0xffff_fffd),
    ("red.add.f64 [cell], 1.5; atom.cas.b64 %d0, [cell], 0, 1", 0x3ff8_0000_0000_0000),
    ("mov.b32 %r1, 0x3c004000; red.add.noftz.f16x2 [cell], %r1; ld.u32 %r0, [cell]", 0x3c00_4000),
    (
        "cvta.shared.u64 %d1, dynamic; isspacep.shared %p0, %d1; isspacep.global %p1, %d1; selp.u32 %r1, 1, 0, %p0; selp.u32 %r0, 7, %r1, %p1",
        1,
    ),
    (
        "cvta.const.u64 %d1, fixed; isspacep.const %p0, %d1; isspacep.global %p1, %d1; selp.u32 %r1, 1, 0, %p0; selp.u32 %r0, 7, %r1, %p1",
        1,
    ),
    ("ld.const.u64 %d1, [fixed]; st.u32 [%d1], 3; ld.global.u32 %r0, [cell+4]", 3),
    (
        "stacksave.u64 %d1; alloca.u64 %d2, 5, 64; stackrestore.u64 %d1; alloca.u64 %d3, 9, 64; sub.u64 %d0, %d3, %d2",
        0,
    ),
    ("mov.u32 %r0, %lanemask_ge", 0xffff_ffff),
];

#[test]
fn results_follow_the_definitions() {
    let variables = ".weak .global .align 16 .b8 cell[16]; .const .u64 fixed = generic(cell)+4; .extern .shared .b8 dynamic[];";
    for &(code, expected) in CASES {
        let store =
            if code.contains("%d0") { "st.u64 [%out], %d0;" } else { "st.u32 [%out], %r0;" };
        let results = launch(
            &kernel(variables, &format!("{code}; {store}")),
            Config::default(),
            Shape::linear(1, 1),
            1,
        );
        assert_eq!(format!("{:#x}", results.unwrap()[0]), format!("{expected:#x}"), "{code}");
    }
}

#[test]
fn a_rounding_that_ptx_does_not_define_is_not_made_up() {
    let ptx = kernel("", "fma.rz.bf16 %h0, %h1, %h2, %h3;");
    let error = ptx_emulator::Machine::new(Config::default()).load(&ptx).unwrap_err();
    assert!(
        error.to_string().contains("does not support the instruction `fma.rz.bf16`"),
        "{error}"
    );
}
