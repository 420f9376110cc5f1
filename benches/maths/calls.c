// calls NAME COUNT: each thread calls a function COUNT times, on arguments between 0 and 10 that differ by lane.
// calls all COUNT: one block does so for each function, and prints its name and the nanoseconds that it took.
// With -DCUDA the functions are libdevice's. With -DKERNELS there is no main, but a kernel for each that calls it once.
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BOTH(kind, name) kind(float, name##f) kind(double, name)
#define FUNCTIONS \
  BOTH(ONE, sin) BOTH(ONE, cos) BOTH(ONE, tan) BOTH(UNIT, asin) BOTH(UNIT, acos) BOTH(ONE, atan) BOTH(TWO, atan2) \
  BOTH(ONE, exp) BOTH(ONE, exp2) BOTH(ONE, exp10) BOTH(ONE, expm1) BOTH(ONE, log) BOTH(ONE, log2) BOTH(ONE, log10) \
  BOTH(ONE, log1p) BOTH(TWO, pow) BOTH(ONE, sinh) BOTH(ONE, cosh) BOTH(ONE, tanh) BOTH(ONE, asinh) BOTH(LARGE, acosh) \
  BOTH(UNIT, atanh) BOTH(ONE, erf) BOTH(ONE, erfc) BOTH(ONE, cbrt) BOTH(TWO, hypot)

#ifdef CUDA
#define OF(name) __nv_##name
#define ONE(T, name) T OF(name)(T);
#define UNIT ONE
#define LARGE ONE
#define TWO(T, name) T OF(name)(T, T);
FUNCTIONS
#undef ONE
#undef UNIT
#undef LARGE
#undef TWO
#else
#define OF(name) name
#endif

// A function with a smaller domain gets its argument shifted and scaled into that.
#define ONE(T, name) ENTRY(T, name, OF(name)(x), 0, 1)
#define UNIT(T, name) ENTRY(T, name, OF(name)(x), 0, 0.1)
#define LARGE(T, name) ENTRY(T, name, OF(name)(x), 1, 1)
#define TWO(T, name) ENTRY(T, name, OF(name)(x, y), 0, 1)
#define ALL FUNCTIONS ENTRY(float, nonef, x, 0, 1) ENTRY(double, none, x, 0, 1)

#ifdef KERNELS
#define ENTRY(T, name, call, start, scale) \
  __gpu_kernel void call_##name(volatile T *at) { \
    at += 2 * __gpu_thread_id(0); \
    T x = at[0], y = at[1]; \
    at[0] = call; \
  }
ALL
#else
// The assembler sees through a volatile local, and would take the call out of the loop.
static volatile double zero, results[1024];
#define ENTRY(T, name, call, start, scale) \
  __attribute__((noinline)) static void call_##name(int count) { \
    T x = start + scale * (0.15 + 0.31 * __gpu_lane_id()), y = 9.9 - 0.29 * __gpu_lane_id(), step = zero, sum = 0; \
    _Pragma("nounroll") for (int i = 0; i < count; i++) sum += call, x += step, y += step; \
    results[__gpu_thread_id(0)] = sum + x + y; \
  }
ALL
#undef ENTRY

static void time_calls(const char *name, void (*calls)(int), int count) {
  calls(1);
  __gpu_sync_threads();
  uint64_t start = __nvvm_read_ptx_sreg_globaltimer();
  calls(count);
  __gpu_sync_threads();
  if (__gpu_thread_id(0) == 0) printf("%s %llu\n", name, __nvvm_read_ptx_sreg_globaltimer() - start);
}

int main(int argc, char **argv) {
#define ENTRY(T, name, call, start, scale) \
  if (!strcmp(argv[1], #name)) return call_##name(atoi(argv[2])), 0; \
  if (!strcmp(argv[1], "all")) time_calls(#name, call_##name, atoi(argv[2]));
  ALL
  return strcmp(argv[1], "all") != 0;
}
#endif
