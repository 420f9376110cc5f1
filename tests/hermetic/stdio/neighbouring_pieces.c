// Lanes write and read pieces of one file that follow each other, up to its end and past it.
// @run --threads 32
// @protocols auto
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <test.h>
#include <unistd.h>

static int file, unwritable;
__attribute__((constructor)) static void prepare(void) {
  file = open("pieces", O_RDWR | O_CREAT, 0600);
  unwritable = open("pieces", O_RDONLY);
  unlink("pieces");
}

int main(void) {
  // Lane n has n bytes, which makes 496 in all.
  long lane = thread_id(), start = lane * (lane - 1) / 2;
  unsigned char bytes[32] = {0};
  for (long index = 0; index < lane; index++) bytes[index] = (start + index) % 251;
  assert(pwrite(file, bytes, lane, start) == lane);
  __gpu_sync_threads();
  assert(pwrite(unwritable, bytes, 1, lane) == -1 && errno == EBADF);
  __gpu_sync_threads();
  long count = pread(file, bytes, 30, lane * 30);
  assert(count == (lane < 16 ? 30 : lane == 16 ? 16 : 0));
  for (long index = 0; index < count; index++) assert(bytes[index] == (lane * 30 + index) % 251);
}
