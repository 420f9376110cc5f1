// The default heap holds gigabytes, and `calloc` does not write to memory that is still zero.
// @protocols auto
// @emulator-only
// @at-most instructions 20000000
#include <assert.h>
#include <string.h>

#include "heap.h"

int main(void) {
  free(opaque(memset(malloc(100000), 1, 100000)));
  char *zeros = opaque(calloc(3, 1 << 30));
  for (size_t index = 0; index < 3ul << 30; index += index / 8 + 1) assert(zeros[index] == 0);
  free(zeros);
}
