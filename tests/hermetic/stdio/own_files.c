// Every thread opens, writes, reads and deletes a file of its own.
// @run --blocks 3 --threads 50
#include <assert.h>
#include <string.h>
#include <test.h>

int main(void) {
  char name[16], text[32];
  sprintf(name, "file %u", thread_id());
  FILE *file = fopen(name, thread_id() % 2 ? "w+" : "a+");
  assert(file && fputs(name, file) >= 0 && fseek(file, 0, SEEK_SET) == 0);
  assert(fgets(text, sizeof text, file) && !strcmp(text, name) && feof(file));
  return fclose(file) | remove(name);
}
