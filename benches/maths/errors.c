// errors STEP: for each `float` function of the fast path with one argument, its largest distance in ULP from the
// `double` function, over every STEP-th bit pattern.
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS(X) \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(exp) X(exp2) X(exp10) X(expm1) X(log) X(log2) X(log10) X(log1p) \
  X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(erf) X(erfc) X(cbrt)

static float distance(float got, double exact) {
  if (isnan(got) || isnan(exact) || isinf(got)) return isnan(got) && isnan(exact) || got == (float)exact ? 0 : INFINITY;
  int exponent = __builtin_bit_cast(uint64_t, exact) >> 52 & 0x7ff, least = 1023 - 126;
  double unit = __builtin_bit_cast(double, (uint64_t)((exponent > least ? exponent : least) - 23) << 52);
  return fabs(got - exact) / unit;
}

// Positive floats are ordered as their bits are.
#define MEASURE(name)                                                                            \
  static uint32_t worst_##name;                                                                  \
  __attribute__((noinline)) static void measure_##name(uint64_t first, uint64_t stride) {        \
    float worst = 0;                                                                             \
    for (uint64_t bits = first; bits <= UINT32_MAX; bits += stride) {                            \
      float x = __builtin_bit_cast(float, (uint32_t)bits);                                       \
      worst = fmaxf(worst, distance(name##f(x), name(x)));                                       \
    }                                                                                            \
    __atomic_fetch_max(&worst_##name, __builtin_bit_cast(uint32_t, worst), __ATOMIC_RELAXED);    \
  }
FUNCTIONS(MEASURE)

int main(int argc, char **argv) {
  uint64_t step = atol(argv[1]), threads = __gpu_num_blocks_x() * __gpu_num_threads_x();
  uint64_t thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
#define CALL(name) measure_##name(thread * step, threads * step);
  FUNCTIONS(CALL)
}

__attribute__((destructor)) static void report(void) {
#define PRINT(name) printf("| `" #name "f` | %.2f |\n", __builtin_bit_cast(float, worst_##name));
  FUNCTIONS(PRINT)
}
