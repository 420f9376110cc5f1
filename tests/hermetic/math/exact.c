// The functions whose results are exact give glibc's bits and `errno` in every format.
// @native
// @protocols auto
#include <errno.h>
#include <math.h>
#include <string.h>

#include "test.h"

static volatile double values[] = {0,   -0.0,  0x1p-1074, -0x1p-149, 0x1p-24, 0.49999999999999994,
                                   0.5, -0.5,  1.5,       -2.5,      3,       0.4999999701976776,
                                   7.1, -1025, 8388609,   -1e300,    NAN,     4503599627370497,
                                   INFINITY,   -INFINITY};
enum { COUNT = sizeof values / sizeof *values };

static uint64_t sum;
static int number;

__attribute__((noinline)) static void add(double value) {
  uint64_t bits = 1;
  if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
  sum ^= bits + errno;
  sum = next_random(&sum);
  errno = 0;
}

// Prints a hash of an expression over all values of `x`, and of `y` if there are `ys` of them.
#define OVER(T, ys, ...)                                 \
  for (int i = sum = errno = 0; i < COUNT * (ys); i++) { \
    T x = values[i % COUNT], y = values[i / COUNT];      \
    (void)x, (void)y, add((T)(__VA_ARGS__));             \
  }                                                      \
  printf("%s, expression %d: %lx\n", #T, ++number, (long)sum)
#define OF_X(T, ...) OVER(T, 1, __VA_ARGS__)
#define OF_XY(T, ...) OVER(T, COUNT, __VA_ARGS__)
#define SMALL(x) (isless(fabs(x), 60000) ? x : 0)

// These give the same value in any wider format. `S` is the suffix.
#define IN_ANY_FORMAT(T, S)                                                                  \
  OF_X(T, ceil##S(x)); OF_X(T, floor##S(x)); OF_X(T, trunc##S(x)); OF_X(T, round##S(x));     \
  OF_X(T, rint##S(x)); OF_X(T, nearbyint##S(x)); OF_X(T, roundeven##S(x));                   \
  OF_X(T, lround##S(SMALL(x))); OF_X(T, llround##S(SMALL(x)));                               \
  OF_X(T, lrint##S(SMALL(x))); OF_X(T, llrint##S(SMALL(x)));                                 \
  OF_X(T, fabs##S(x)); OF_X(T, sqrt##S(x)); OF_X(T, logb##S(x));                             \
  OF_X(T, ilogb##S(x) % 4096); OF_X(T, llogb##S(x) % 4096);                                  \
  OF_X(T, frexp##S(x, &n)); OF_X(T, (frexp##S(x, &n), n));                                   \
  OF_XY(T, copysign##S(x, y)); OF_XY(T, fdim##S(x, y));                                      \
  OF_XY(T, fmax##S(x, y) + 0); OF_XY(T, fmin##S(x, y) + 0);                                  \
  OF_XY(T, fmaximum##S(x, y)); OF_XY(T, fminimum##S(x, y));                                  \
  OF_XY(T, fmaximum_num##S(x, y)); OF_XY(T, fminimum_num##S(x, y));                          \
  OF_XY(T, fmaximum_mag##S(x, y)); OF_XY(T, fminimum_mag##S(x, y));                          \
  OF_XY(T, fmaximum_mag_num##S(x, y)); OF_XY(T, fminimum_mag_num##S(x, y));                  \
  OF_XY(T, fmod##S(SMALL(x), y)); OF_X(T, remainder##S(x, 3)); OF_X(T, remquo##S(x, 2, &n)); \
  OF_X(T, (remquo##S(SMALL(x), 2, &n), n % 8))

// These depend on the format's range and precision.
#define IN_OWN_FORMAT(T, S)                                                             \
  OF_X(T, nextup##S(x)); OF_X(T, nextdown##S(x)); OF_XY(T, nextafter##S(x, y));         \
  OF_XY(T, nexttoward##S(x, y)); OF_XY(T, fma##S(x, y, -x * y));                        \
  OF_XY(T, ldexp##S(x, SMALL(y))); OF_X(T, scalbn##S(x, -1));                           \
  OF_X(T, scalbln##S(x, 1L << 40));                                                     \
  OF_XY(T, totalorder##S(&x, &y)); OF_XY(T, totalordermag##S(&x, &y));                  \
  OF_X(T, modf##S(x, &y)); OF_X(T, (modf##S(x, &y), y));                                \
  OF_X(T, setpayload##S(&y, x)); OF_X(T, (setpayloadsig##S(&y, x), getpayload##S(&y))); \
  OF_X(T, (canonicalize##S(&x, &x), x)); OF_X(T, (y = nan##S("0x2a"), getpayload##S(&y)))

int main(void) {
  int n;
  IN_ANY_FORMAT(double, );
  IN_OWN_FORMAT(double, );
  IN_ANY_FORMAT(float, f);
  IN_OWN_FORMAT(float, f);
  // glibc has no half precision.
#ifdef __LIBC_GPU__
#define HALVES IN_ANY_FORMAT(_Float16, f16)
#else
#define HALVES IN_ANY_FORMAT(_Float16, f)
#endif
  HALVES;

  OF_XY(double, fadd(x, y));
  OF_XY(double, fsub(x, y));
  OF_XY(double, fmul(x, y));
  OF_XY(double, fdiv(x, y));
  OF_XY(double, ffma(x, y, 1 + 0x1p-24));
  OF_X(double, fsqrt(x));
  OF_X(double, fpclassify(x) + 8 * isinf(x) + 32 * !!signbit(x) + 64 * !!issubnormal(x));
  return 0;
}
