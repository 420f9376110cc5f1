// The same calls on the device or on the host, as the first argument says. A second one overflows a buffer.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void work(int length) {
  for (int c = -128; c < 256; c++)
    printf("%d: %d %d %d %d %d %d %d %d %d %d %d %d, %d %d\n", c, isupper(c), islower(c), isalpha(c), isdigit(c),
           isxdigit(c), isspace(c), isprint(c), isgraph(c), isblank(c), iscntrl(c), ispunct(c), isalnum(c),
           tolower(c), toupper(c));
  char text[32], small[8];
  int number;
  errno = 0;
  snprintf(text, length + 20, "%d %s", 12, "monkeys");
  sscanf(text, "%d", &number);
  strtol("99999999999999999999", NULL, 10);
  fprintf(stdout, "%d %d %.10f\n", number, errno, sin(number));
  memcpy(small, text, length);
  sprintf(text, "%.*s", length, small);
  strcat(text, "!");

  FILE *file = fopen("file", "w+");
  fputs(text, file), rewind(file);
  printf("%zu", fread(small, 1, length, file));
  putchar('\n');
  fclose(file);
}

int main(int argc, char **argv) {
  int length = argc > 2 ? 12 : 6;
#pragma omp target if (!strcmp(argv[1], "device"))
  work(length);
}
