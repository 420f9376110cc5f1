// Threads that read one stream at once each get a whole record.
// @run --blocks 2 --threads 40
// @native
// @any-order
#include <test.h>

static FILE *records;

__attribute__((constructor)) static void write_records(void) {
  records = fopen("records", "w+");
  for (int i = 0; i < 80; i++) fprintf(records, "%d name%d %d.5\n", i, i, i);
  rewind(records);
}

int main(void) {
  int number;
  char name[16];
  float value;
  if (fscanf(records, "%d %15s %f", &number, name, &value) != 3) return 1;
  printf("%d %s %d\n", number, name, (int)(2 * value));
  return 0;
}
