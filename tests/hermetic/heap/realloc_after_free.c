// Resizing a block that has been freed aborts with a message.
// @status SIGABRT
// @stderr malloc: use of a block that has been freed
#include "heap.h"

int main(void) {
  void *block = malloc(64);
  free(opaque(block));
  return !opaque(realloc(opaque(block), 60));
}
