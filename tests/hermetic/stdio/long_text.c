// Text around every size at which the transport changes its ways, from lanes at once.
// @run --threads 3
// @native
// @any-order
#include <string.h>
#include <test.h>

static char letters[140000];
__attribute__((constructor)) static void fill(void) {
  for (size_t i = 0; i < sizeof letters - 1; i++) letters[i] = 'a' + i % 23;
}

int main(void) {
  static const int SIZES[] = {0, 54, 118, 502, 510, 1022, 1790, 65534, 131070};
  for (size_t i = 0; i < sizeof SIZES / sizeof *SIZES; i++) {
    int size = SIZES[i] + thread_id();
    printf("%.*s\n", size, letters + i);
    char *line = malloc(size + 32), *start = line + (i + 5 * thread_id()) % 16;
    memcpy(start, letters, size);
    start[size] = '\n';
    fwrite(start, 1, size + 1, stdout);
    start[size] = 0;
    if (size < 2000) puts(start);
    free(line);
  }
  return 0;
}
