// A failure leaves the host's real cause in `errno`, and a full disk reaches the program.
// @native
// @protocols auto
#include <errno.h>
#include <string.h>
#include <test.h>

static char large[100000];

int main(void) {
  SHOW_ERRNO(fopen("missing/file", "w"));
  // glibc's own `perror` changes `errno` when standard error is a pipe.
  perror("open"), errno = EPERM, perror(""), errno = EIO, perror(NULL);
  SHOW_ERRNO(fopen(".", "w"));
  SHOW_ERRNO(fopen("x", "?"));
  SHOW_ERRNO(remove("missing"));
  SHOW_ERRNO(rename("missing", "other"));
  FILE *file = fopen(".", "r");
  SHOW_ERRNO(fgetc(file));
  SHOW(ferror(file) * 10 + feof(file));
  SHOW_ERRNO(fputs("x", file));
  SHOW_ERRNO(fseek(file, 0, 17));
  fclose(file);

  file = fopen("/dev/full", "w");
  SHOW(fputs("held back", file) >= 0);
  SHOW_ERRNO(fflush(file));
  SHOW(ferror(file));
  SHOW_ERRNO(fwrite(large, 1, sizeof large, file) < sizeof large);
  fputs("held back", file);
  SHOW_ERRNO(fclose(file));
  setbuf(file = fopen("/dev/full", "w"), NULL);
  SHOW_ERRNO(fprintf(file, "%d", 1));
  SHOW_ERRNO(fprintf(file, "%900d", 1));
  SHOW_ERRNO(fputc('x', file));
  SHOW(ferror(file));
  fclose(file);

  char text[20];
  for (int number = -1; number < 136; number++) puts(strerror(number));
  SHOW(EDOM + EILSEQ * 100 + ERANGE * 10000 + EWOULDBLOCK * 1000000L + ENOTSUP * 100000000L);
  errno = -2147483647 - 1, perror("least");
  SHOW(strlen(tmpnam(text)) < L_tmpnam && strcmp(text, tmpnam(NULL)) && !fopen(text, "r"));
  return 0;
}
