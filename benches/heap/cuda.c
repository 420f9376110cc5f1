// The steps, with the `malloc` and `free` that NVIDIA's driver supplies.
//
// In C those names would link ours, so they are declared and called in PTX.
static void *driver_malloc(unsigned long size) {
  void *block;
  __asm__ volatile("{ .extern .func (.param .b64 result) malloc (.param .b64 bytes);"
                   "  .param .b64 size; .param .b64 block; st.param.b64 [size], %1;"
                   "  call (block), malloc, (size); ld.param.b64 %0, [block]; }"
                   : "=l"(block) : "l"(size) : "memory");
  return block;
}

static void driver_free(void *block) {
  __asm__ volatile("{ .extern .func free (.param .b64 pointer);"
                   "  .param .b64 block; st.param.b64 [block], %0; call free, (block); }"
                   : : "l"(block) : "memory");
}

#define ALLOCATE driver_malloc
#define RELEASE driver_free
#include "steps.h"

int main(void) {}
