// Under a stock server, what needs a new opcode is ENOSYS, and a failure of unknown cause is EIO.
// @protocols llvm
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define FAILS(call, cause) (errno = 0, assert((call) && errno == cause))

int main(void) {
  struct stat status;
  char byte;
  FAILS(!fopen("missing", "r"), EIO);
  FAILS(remove("missing") == -1, EIO);
  FAILS(open("/dev/null", O_RDONLY) == -1, ENOSYS);
  FAILS(stat(".", &status) == -1, ENOSYS);
  FAILS(mkdir("new", 0777) == -1, ENOSYS);
  FAILS(pread(0, &byte, 1, 0) == -1, ENOSYS);
  FAILS(!tmpfile(), ENOSYS);
  FAILS(write(7, "x", 1) == -1, EBADF);
  FAILS(write(0, "x", 1) == -1, EBADF);

  FILE *full = fopen("/dev/full", "w");
  FAILS(fileno(full) == -1, ENOSYS);
  fputs("held back", full);
  FAILS(fclose(full) == EOF, EIO);
  assert(fileno(stderr) == 2 && read(0, &byte, 1) == 0 && fclose(stdin) == 0 && fclose(stdout) == 0);
  FAILS(puts("closed") == EOF, EBADF);
}
