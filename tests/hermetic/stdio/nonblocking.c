// With `O_NONBLOCK`, a full pipe cuts a write short and an empty one fails a read.
// @native
// @protocols auto
#include <errno.h>
#include <fcntl.h>
#include <test.h>
#include <unistd.h>

static char bytes[1100000];

int main(void) {
  system("mkfifo pipe");
  int pipe = open("pipe", O_RDWR | O_NONBLOCK);
  SHOW_ERRNO(read(pipe, bytes, 1));
  ssize_t written = write(pipe, bytes, sizeof bytes);
  SHOW(written > 0 && written < (ssize_t)sizeof bytes);
  SHOW_ERRNO(write(pipe, bytes, 4096));
  return close(pipe);
}
