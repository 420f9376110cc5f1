// `fmemopen`.
// @native
// @protocols auto
#include <errno.h>
#include <string.h>
#include <test.h>

static char memory[16];

static FILE *over(const char *mode) {
  memcpy(memory, "abc\0efg\nijklmnop", sizeof memory);
  return fmemopen(memory, sizeof memory, mode);
}

static void finish(FILE *file) {
  SHOW(ftell(file));
  SHOW(fclose(file));
  fwrite(memory, 1, sizeof memory, stdout);
}

int main(void) {
  char text[32];
  FILE *file = over("r");
  SHOW(fgets(text, sizeof text, file) == text && ftell(file) == 8);
  SHOW(fread(text, 1, sizeof text, file) + feof(file) * 100);
  SHOW(fseek(file, -2, SEEK_END) + fgetc(file));
  SHOW(fseek(file, 17, SEEK_SET));
  SHOW_ERRNO(fileno(file));
  fclose(file);

  fprintf(file = over("w"), "%d", 42), finish(file);
  fprintf(file = over("w"), "%16d", 42), finish(file);
  fputs("XY", file = over("a")), finish(file);
  fputs("XY", file = over("r+")), finish(file);
  file = over("w+");
  SHOW(fgetc(file));
  finish(file);

  setbuf(file = over("r+"), NULL);
  SHOW(fwrite("0123456789abcdefghij", 1, 20, file) + ferror(file) * 100);
  fclose(file);

  file = fmemopen(NULL, 1000, "w+");
  fprintf(file, "%700s", "end"), fseek(file, -3, SEEK_END);
  puts(fgets(text, sizeof text, file));
  return fclose(file);
}
