// What was printed before a trap is not lost.
// @status 139
// @stdout a line
// @stdout and a part\c
// @stderr-has to stderr
#include <stdio.h>

int main(void) {
  puts("a line");
  printf("and %s part", "a");
  fputs("to stderr\n", stderr);
  __builtin_trap();
}
