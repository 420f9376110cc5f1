// What the hermetic tests share. Natively it runs `main` once for each thread, one after another.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __LIBC_GPU__
#include <gpuintrin.h>

static inline unsigned thread_count(void) { return __gpu_num_blocks_x() * __gpu_num_threads_x(); }
static inline unsigned thread_id(void) {
  return __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
}
#else
static unsigned native_thread, native_threads;
static inline unsigned thread_count(void) { return native_threads; }
static inline unsigned thread_id(void) { return native_thread; }

int thread_main(int, char **) __asm__("thread_main");
int main(int argc, char **argv) {
  int status = 0;
  native_threads = atoi(getenv("THREADS"));
  for (; native_thread < native_threads; native_thread++) status |= thread_main(argc, argv);
  return status;
}
// Under this name `main` must end in a `return`.
#define main(...) any_main(__VA_ARGS__) __asm__("thread_main"); int any_main(__VA_ARGS__)
#endif

// Prints an integer expression and its value, for comparison with a native run.
#define SHOW(...) printf("%d: %s = %ld\n", __LINE__, #__VA_ARGS__, (long)(__VA_ARGS__))

// The same, with the `errno` that it leaves. Needs <errno.h>.
#define SHOW_ERRNO(...)                                                       \
  do {                                                                        \
    errno = 0;                                                                \
    long value_ = (long)(__VA_ARGS__);                                        \
    printf("%d: %s = %ld, errno %d\n", __LINE__, #__VA_ARGS__, value_, errno); \
  } while (0)

// A seeded sequence that is the same everywhere (SplitMix64).
static inline uint64_t next_random(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15u;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
  z = (z ^ z >> 27) * 0x94d049bb133111ebu;
  return z ^ z >> 31;
}
