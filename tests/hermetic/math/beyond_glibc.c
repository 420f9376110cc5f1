// What glibc 2.36 cannot vouch for, with values worked out from C23.
// @build -O2
// @build -O0
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <tgmath.h>

#define SETS(number, holds) (errno = 0, assert(holds), assert(errno == (number)))

static void half_precision(void) {
  _Float16 half, whole;
  assert(nextupf16(1) == 1 + 0x1p-10 && nextdownf16(0) == -0x1p-24);
  assert(nexttowardf16(1, 1 - 0x1p-40) == 1 - 0x1p-11);
  SETS(ERANGE, isinf(nextafterf16(65504, INFINITY)));
  SETS(ERANGE, isinf(ldexpf16(1, 16)));
  SETS(ERANGE, expf16(-18) == 0);
  assert(scalbnf16(3, -25) == 0x1p-23 && scalblnf16(0x1p-24, 39) == 0x1p15);
  assert(modff16(-2.25, &whole) == -0.25 && whole == -2);
  assert(setpayloadsigf16(&half, 511) == 0 && issignalingf16(half) && getpayloadf16(&half) == 511);
  assert(canonicalizef16(&half, &half) == 0 && isnanf16(half) && !issignaling(half));
  assert(totalorderf16(&whole, &half) && !totalordermagf16(&half, &whole));
  assert(setpayloadf16(&half, 512) != 0 && half == 0);
  half = nanf16("7");
  assert(getpayloadf16(&half) == 7 && iscanonicalf16(half));
}

// Each true result is just above a tie, which rounding by way of the operands' type would reach.
static void one_rounding(void) {
  assert(f16add(1 + 0x1p-11, 0x1p-80) == 1 + 0x1p-10);
  assert(f16subf(1 + 0x1p-11f, -0x1p-40f) == 1 + 0x1p-10);
  assert(f16fmal(0x1p-600, 0x1p-600, 1 + 0x1p-11) == 1 + 0x1p-10);
  assert(fmaf16(1 + 0x1p-10, 1 - 0x1p-10, -2050) == -2050 && f16sqrt(6.25) == 2.5);
  assert(faddl(1 + 0x1p-24, 0x1p-80) == 1 + 0x1p-23);
  assert(ddivl(1, 3) == 1.0 / 3 && dfmal(0.1, 10, -1) == 0x1p-54);
  SETS(ERANGE, isinf(f16mul(256, 256)));
  SETS(EDOM, isnan(f16div(0, 0)));
}

static void to_integers(void) {
  assert(fromfp(-2.5, FP_INT_UPWARD, 8) == -2 && fromfpf(-2.5, FP_INT_DOWNWARD, 8) == -3);
  assert(fromfpl(2.9, FP_INT_TOWARDZERO, 8) == 2 && fromfpxf16(2.5, FP_INT_TONEAREST, 8) == 2);
  assert(ufromfpx(254.5, FP_INT_TONEARESTFROMZERO, 8) == 255);
  assert(fromfp(1e300, FP_INT_TONEAREST, 2000) == 1e300);
  SETS(EDOM, isnan(fromfp(127.5, FP_INT_TONEAREST, 8)));
  SETS(EDOM, isnan(ufromfpf16(-1, FP_INT_TONEAREST, 8)));
}

static void poles_and_domains(void) {
  SETS(0, sinpi(1e300) == 0 && cospif(1) == -1 && exp10m1(3) == 999 && log2p1f(7) == 3);
  SETS(ERANGE, tanpi(1.5) == -INFINITY);
  SETS(EDOM, isnan(acospif(2)));
  SETS(ERANGE, log10p1f16(-1) == -INFINITY);
  // Its exponent is so large that libm alone would overflow.
  SETS(0, fabs(powf(0x1.ffffeep-1f, -0x1.000002p+27f) / 1.8587e31 - 1) < 1e-3);
}

static void environment(void) {
  fenv_t saved;
  fexcept_t flags;
  assert(math_errhandling == MATH_ERRNO);
  assert(feholdexcept(&saved) == 0 && fegetexceptflag(&flags, FE_ALL_EXCEPT) == 0);
  assert(fesetround(FE_TONEAREST) == 0 && fesetround(1) != 0 && fegetround() == FE_TONEAREST);
  assert(feraiseexcept(1) != 0 && fetestexcept(FE_ALL_EXCEPT) == 0);
  assert(fesetenv(FE_DFL_ENV) == 0 && feupdateenv(&saved) == 0);
}

int main(void) {
  assert(sizeof(long double) == sizeof(double) && nextupl(1) == 1 + 0x1p-52);
  assert(nextup(0.0f) == 0x1p-149 && nextup((_Float16)0) == 0x1p-24 && dadd(1, 2.0f) == 3);
  half_precision();
  one_rounding();
  to_integers();
  poles_and_domains();
  environment();
}
