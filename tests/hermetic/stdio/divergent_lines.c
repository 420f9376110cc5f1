// Lanes on different paths print lines of every length, and each line arrives whole.
// @run --blocks 8 --threads 100
// @native
// @any-order
#include <test.h>

int main(void) {
  unsigned id = thread_id();
  char line[32];
  switch (id % 5) {
  case 0: printf("%u alone\n", id); break;
  case 1: printf("%u %s %s\n", id, "with", "strings"); break;
  case 2: printf("%u %*s\n", id, (int)id * 2, "padded"); break;
  case 3: fprintf(stderr, "%u %.*f\n", id, (int)id, 1.0 / id); break;
  default: sprintf(line, "%u by puts", id), puts(line);
  }
  return 0;
}
