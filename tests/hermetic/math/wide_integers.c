// 128-bit arithmetic and conversions, as the compiler expands them and as the library has them.
// @native
// @protocols auto
// @build -O2
// @build -O0
#include <string.h>

#include "test.h"

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

wide __multi3(wide, wide), __divti3(wide, wide), __modti3(wide, wide);
wide __ashlti3(wide, int), __ashrti3(wide, int), __fixdfti(double), __fixsfti(float);
unsigned_wide __udivti3(unsigned_wide, unsigned_wide), __umodti3(unsigned_wide, unsigned_wide);
unsigned_wide __udivmodti4(unsigned_wide, unsigned_wide, unsigned_wide *);
unsigned_wide __lshrti3(unsigned_wide, int), __fixunsdfti(double), __fixunssfti(float);
double __floattidf(wide), __floatuntidf(unsigned_wide);
float __floattisf(wide), __floatuntisf(unsigned_wide);

static uint64_t state, sums[32];

// Runs of zeros make ties.
static unsigned_wide draw(void) {
  unsigned_wide n = (unsigned_wide)next_random(&state) << 64;
  n |= next_random(&state);
  uint64_t shape = next_random(&state);
  return n << (shape & 127) >> (1 + (shape >> 8) % 127) ^ shape >> 63;
}

static wide bits(double x) {
  uint64_t encoding;
  memcpy(&encoding, &x, sizeof x);
  return encoding;
}

int main(void) {
  for (int round = 0; round < 200; round++) {
    unsigned_wide u = draw(), v = draw() | 1, rest;
    wide a = round & 1 ? u : -u, b = round & 2 ? v : -v, product;
    int count = round % 128;
    double x = __floattidf(a) * 0.75;
    unsigned_wide results[] = {
        a / b, a % b, u / v, u % v, __builtin_mul_overflow(a, b, &product),
        bits(a), bits(u << 1), bits((float)a), bits((float)u), bits((_Float16)(a >> 110)),
        (wide)x, (wide)(float)x, (unsigned_wide)(x < 0 ? -2 * x : x), (wide)(_Float16)(a >> 114),
        __multi3(a, b), __divti3(a, b), __modti3(a, b), __udivti3(u, v), __umodti3(u, v),
        __udivmodti4(u, v, &rest), __ashlti3(a, count), __ashrti3(a, count), __lshrti3(a, count),
        bits(x), bits(__floatuntidf(a)), bits(__floattisf(a)), bits(__floatuntisf(a)),
        __fixdfti(x), __fixsfti(x), __fixunsdfti(x < 0 ? -x : x), __fixunssfti(x < 0 ? -x : x), 0};
    results[31] = rest;
    for (int i = 0; i < 32; i++) sums[i] = sums[i] * 31 + (uint64_t)results[i] + 7 * (uint64_t)(results[i] >> 64);
  }
  for (int i = 0; i < 32; i++) printf("%d: %lx\n", i, (long)sums[i]);
  return 0;
}
