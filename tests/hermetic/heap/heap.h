// What the tests of the heap share.
#pragma once

#include "test.h"

// A block that the optimiser cannot drop or see through.
static inline void *opaque(void *block) {
  void *volatile hidden = block;
  return hidden;
}

// The largest block that can be had, to the nearest KiB and below 128 MiB.
static inline size_t largest_block(void) {
  size_t size = 0;
  for (size_t step = 64 << 20; step >= 1024; step /= 2) {
    void *block = opaque(malloc(size + step));
    if (block) size += step;
    free(block);
  }
  return size;
}
