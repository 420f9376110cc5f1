// Resizing a block that has been freed aborts with a message.
// @unchecked it is the allocator that must notice
// @status SIGABRT
// @stderr malloc: use of a block that has been freed
#include "heap.h"

int main(void) {
  void *block = malloc(64);
  free(opaque(block));
  return !opaque(realloc(opaque(block), 60));
}
