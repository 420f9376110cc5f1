// An abort inside a read does not wait for that stream's lock, and its output is written.
// @status SIGABRT
// @stderr malloc: use of a pointer that was never allocated
// @file text written
// @unchecked it gives `getline` a pointer that was never allocated
#include <stdio.h>

int main(void) {
  static char never_allocated[16];
  FILE *file = fopen("text", "w+");
  fputs("written", file);
  char *line = never_allocated;
  return getline(&line, &(size_t){0}, file);
}
