// Counts the lines, words and bytes of files, or of standard input.
//
//     cargo xtask run examples/wc.c -- README.md
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static int count(FILE *file, const char *name) {
  long lines = 0, words = 0, bytes = 0;
  int in_word = 0;
  char buffer[1024];
  for (size_t size; (size = fread(buffer, 1, sizeof buffer, file)) != 0; bytes += size) {
    for (size_t i = 0; i < size; i++) {
      int space = isspace((unsigned char)buffer[i]);
      lines += buffer[i] == '\n';
      words += !space && !in_word;
      in_word = !space;
    }
  }
  if (ferror(file)) {
    perror(name);
    return EXIT_FAILURE;
  }
  printf("%ld %ld %ld %s\n", lines, words, bytes, name);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  int status = argc > 1 ? EXIT_SUCCESS : count(stdin, "-");
  for (int i = 1; i < argc; i++) {
    FILE *file = fopen(argv[i], "rb");
    if (file) {
      status |= count(file, argv[i]);
      fclose(file);
    } else {
      perror(argv[i]);
      status = EXIT_FAILURE;
    }
  }
  return status;
}
