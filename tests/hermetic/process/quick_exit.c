// `quick_exit` runs its own handlers alone, and flushes nothing.
// @native
// @status 5
#include <stdio.h>
#include <stdlib.h>

static void slow(void) { fputs("atexit\n", stderr); }
static void first(void) { fputs("first\n", stderr), _Exit(5); }
static void second(void) { fputs("second\n", stderr); }

int main(void) {
  fputs("never written", fopen("empty.txt", "w"));
  atexit(slow), at_quick_exit(first), at_quick_exit(second);
  quick_exit(4);
}
