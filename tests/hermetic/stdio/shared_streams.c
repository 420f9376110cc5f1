// Thousands of threads write to one buffered file, and read another, and no line is lost or torn.
// @run --blocks 8 --threads 256
// @native
// @any-order
#include <test.h>

static FILE *input, *output;

__attribute__((constructor)) static void prepare(void) {
  input = fopen("input", "w+");
  for (int line = 0; line < 2048; line++) fprintf(input, "line %d\n", line);
  rewind(input);
  output = fopen("output", "w");
}

int main(void) {
  char line[32];
  if (!fgets(line, sizeof line, input)) return 1;
  if (thread_id() % 2) fputs(line, output);
  else fprintf(output, "%s", line);
  if (thread_id() % 128 == 5) fprintf(output, "%*u\n", 3000, thread_id());
  if (thread_id() % 300 == 7) fflush(thread_id() % 600 == 7 ? NULL : output);
  return 0;
}
