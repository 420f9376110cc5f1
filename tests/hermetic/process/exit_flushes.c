// `exit` runs its handlers, the latest first, and then writes out streams that were left open.
// @native
// @status 7
#include <stdio.h>
#include <stdlib.h>

static FILE *log_file;

static void added_while_exiting(void) { fputs(" late", stdout); }
static void first(void) { fputs(" first", log_file), fputs(" first", stdout); }
static void second(void) { fputs(" second", stdout), atexit(added_while_exiting); }

int main(void) {
  log_file = fopen("log.txt", "w");
  atexit(first);
  atexit(second);
  fputs("main", log_file);
  printf("unfinished line");
  exit(7);
}
