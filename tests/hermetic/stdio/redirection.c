// After `freopen`, the stream's descriptor and a shell's output reach the new file too.
// @native
// @protocols auto
#include <errno.h>
#include <test.h>
#include <unistd.h>

int main(void) {
  FILE *file = fopen("first", "w");
  int descriptor = fileno(file);
  SHOW(fileno(freopen("second", "w", file)) == descriptor);
  SHOW_ERRNO(freopen("missing/third", "w", file));
  SHOW_ERRNO(write(descriptor, "x", 1));

  freopen("log", "w", stdout);
  SHOW(fileno(stdout));
  fflush(stdout);
  system("echo from the shell");
  return write(STDOUT_FILENO, "from the descriptor\n", 20) != 20;
}
