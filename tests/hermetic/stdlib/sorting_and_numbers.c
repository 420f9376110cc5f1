// Sorting, searching, division and the random sequences, against glibc.
// @build -O0 -fno-builtin
// @build -O2 -fno-builtin
// @native
// @protocols auto
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <test.h>

static int by_value(const void *a, const void *b) { return (*(int *)a > *(int *)b) - (*(int *)a < *(int *)b); }
static int by_bytes(const void *a, const void *b, void *size) { return memcmp(a, b, *(size_t *)size); }

int main(void) {
  static int numbers[600];
  for (int count = 0; count < 600; count = count * 2 + 1) {
    for (int i = 0; i < count; i++) numbers[i] = rand() % 200 - 100;
    qsort(numbers, count, sizeof *numbers, by_value);
    for (int i = 0; i < count; i += 1 + count / 20) printf("%d ", numbers[i]);
    for (int key = -101; key <= 101; key += 20) {
      int *found = bsearch(&key, numbers, count, sizeof *numbers, by_value);
      printf("%c", !found ? '-' : *found == key ? '+' : '?');
    }
    puts("");
  }
  for (size_t size = 1; size <= 12; size++) {
    char text[121] = "";
    for (int i = 0; i < 120; i++) text[i] = 'a' + rand() % 3;
    qsort_r(text + size % 2, 119 / size, size, by_bytes, &size);
    puts(text);
  }

  unsigned seeds[] = {0, 1, 42, 0x80000001, UINT_MAX};
  for (int i = 0; i < 5; i++) {
    srand(seeds[i]);
    SHOW(rand());
    SHOW(random());
    SHOW(rand_r(&seeds[i]));
  }
  div_t small = div(-7, 2);
  ldiv_t large = ldiv(LONG_MAX, -10);
  lldiv_t larger = lldiv(LLONG_MIN, 1000);
  imaxdiv_t largest = imaxdiv(17, 5);
  printf("%d %d %ld %ld %lld %lld %jd %jd\n", small.quot, small.rem, large.quot, large.rem, larger.quot, larger.rem, largest.quot, largest.rem);
  printf("%d %ld %lld %jd %d\n", abs(-3), labs(-LONG_MAX), llabs(5), imaxabs(-6), RAND_MAX);
  return 0;
}
