// Opening, reading, writing and positioning, as far as LLVM's opcodes reach too.
// @native
// @stdin first line
// @stdin 12 second
// @stdin unfinished\c
#include <string.h>
#include <test.h>

static const char NAME[] = "a n\xc3\xa4me \xff.txt", DATA[] = "one\r\ntwo\0nul\n\xff\nlast";

static void short_read(void) {
  char buffer[64];
  memset(buffer, '#', sizeof buffer);
  FILE *file = fopen(NAME, "rb");
  SHOW(fread(buffer, 4, 16, file));
  SHOW(feof(file) * 10 + ferror(file));
  fwrite(buffer, 1, sizeof buffer, stdout);
  SHOW(fputc('x', file));
  SHOW(ferror(file));
  rewind(file);
  SHOW(feof(file) * 10 + ferror(file));
  SHOW(fclose(file));
}

static void lines(FILE *file) {
  char small[6], *line = NULL;
  size_t size = 0;
  SHOW(fgets(small, 1, file) == small && !small[0]);
  for (int i = 0; i < 3; i++) printf("[%s]", fgets(small, sizeof small, file));
  for (long length; (length = getline(&line, &size, file)) >= 0;) fwrite(line, 1, length + 1, stdout);
  SHOW(fgets(small, sizeof small, file) == NULL);
  SHOW(fgetc(file));
  free(line);
}

static void positions(void) {
  FILE *file = fopen(NAME, "r+");
  fpos_t saved;
  SHOW(getc(file));
  SHOW(ungetc('X', file) + ungetc(EOF, file));
  SHOW(ftell(file));
  SHOW(getc(file) * 1000 + getc(file));
  SHOW(fgetpos(file, &saved) + fseek(file, 3, SEEK_CUR));
  SHOW(fputs("TWO", file) >= 0);
  SHOW(ftell(file));
  SHOW(fseek(file, -2, SEEK_END) + getc(file));
  SHOW(fseek(file, -1, SEEK_SET));
  SHOW(fseek(file, 40, SEEK_SET) + fputc('!', file));
  SHOW(fsetpos(file, &saved) + getc(file));
  fclose(file);

  file = fopen(NAME, "a");
  SHOW(ftell(file));
  fseek(file, 0, SEEK_SET), fputs("appended", file);
  SHOW(ftell(file));
  SHOW(freopen(NAME, "a+", file) == file);
  SHOW(getc(file));
  fclose(file);
}

static long size_of(const char *name) {
  FILE *file = fopen(name, "r");
  long size = (fseek(file, 0, SEEK_END), ftell(file));
  return fclose(file), size;
}

static void buffering(int mode) {
  FILE *file = fopen("buffered", "w");
  SHOW(setvbuf(file, NULL, mode, 4096));
  fputs("part", file);
  SHOW(size_of("buffered"));
  fprintf(file, " of %d line\n", 1);
  SHOW(size_of("buffered"));
  fputs("more", file), fflush(NULL);
  SHOW(size_of("buffered"));
  fclose(file);
}

int main(void) {
  FILE *file = fopen(NAME, "wx");
  SHOW(fwrite(DATA, 1, sizeof DATA - 1, file) + fwrite(DATA, 0, 5, file));
  SHOW(fgetc(file) + ferror(file) * 10);
  SHOW(fclose(file));
  SHOW(!fopen(NAME, "wx") + !fopen("missing", "r") + !fopen(NAME, "q"));

  short_read();
  lines(file = fopen(NAME, "r"));
  fputs("grown", file = freopen("other", "w", file)), fclose(file);
  lines(stdin);
  positions();
  buffering(_IOFBF), buffering(_IOLBF), buffering(_IONBF);
  SHOW(rename("other", "renamed") + remove("buffered"));
  SHOW(remove("buffered"));

  fflush(stdout);
  freopen("redirected", "w", stdout);
  printf("%s\n", "to the file");
  return fprintf(stdin, "x") != -1;
}
