// Lanes read and write pieces of one file at once, in sizes that take different numbers of steps.
// @run --blocks 2 --threads 40
// @protocols auto
#include <assert.h>
#include <fcntl.h>
#include <string.h>
#include <test.h>
#include <unistd.h>

static int file;
__attribute__((constructor)) static void prepare(void) {
  file = open("pieces", O_RDWR | O_CREAT, 0600);
  unlink("pieces");
}

int main(void) {
  uint64_t seed = thread_id();
  size_t size = next_random(&seed) % 7000;
  unsigned char *block = malloc(2 * size + 64), *out = block + thread_id() % 16, *in = out + size + 1 + thread_id() % 7;
  for (size_t i = 0; i < size; i++) out[i] = next_random(&seed);
  in[-1] = in[size] = 0x5a;
  assert(pwrite(file, out, size, thread_id() * 7000) == (long)size);
  assert(pread(file, in, size, thread_id() * 7000) == (long)size);
  assert(!memcmp(in, out, size) && in[-1] == 0x5a && in[size] == 0x5a);
  free(block);
}
