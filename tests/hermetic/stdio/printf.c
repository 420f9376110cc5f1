// Every conversion of the `printf` family, and seeded directives, against glibc.
// @build -O0 -Wno-format
// @build -O2 -Wno-format
// @native
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <test.h>

#define EIGHT(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define D8 "%d %d %d %d %d %d %d %d "

// Passes on a list from which one `int` has been taken, so that it is no longer aligned.
static void after_one(const char *format, ...) {
  va_list list, copy;
  va_start(list, format);
  printf("took %d: ", va_arg(list, int));
  va_copy(copy, list);
  vprintf(format, list);
  vfprintf(stderr, format, copy);
  va_end(copy), va_end(list);
}

static void seeded(uint64_t *seed) {
  char format[32] = "[%", *end = format + 2;
  for (const char *flag = "-+ #0"; *flag; flag++)
    if (next_random(seed) % 4 == 0) *end++ = *flag;
  int width = (int)(next_random(seed) % 50) - 20, precision = (int)(next_random(seed) % 40) - 10;
  uint64_t bits = next_random(seed) >> (next_random(seed) % 2 ? 0 : next_random(seed) % 64);
  int kind = next_random(seed) % 14;
  sprintf(end, "*.*%s%c]\n", kind < 6 ? "l" : "", "diouxXaAeEfFgG"[kind]);
  double number;
  memcpy(&number, &bits, sizeof number);
  if (next_random(seed) % 2) number = (int32_t)bits / 1000.0;
  kind < 6 ? printf(format, width, precision, bits) : printf(format, width, precision, number);
}

int main(void) {
  const char *volatile null = NULL, three[3] = {'x', 'y', 'z'};
  SHOW(printf("%zu %hhd %jd %td %hu %lld\n", sizeof(short), 1000, INTMAX_MIN, (ptrdiff_t)-9, -1, LLONG_MAX));
  printf(D8 D8 D8 D8 D8 D8 "\n", EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24), EIGHT(32), EIGHT(40));
  printf("%d %Lf %c %g %p %p %b %%\n", 1, 0.75L, 'c', 3e-7, (void *)0x1234, NULL, 10);
  printf("<%s> <%s> <%.2s> <%.3s> <%-6s> <%ls> <%lc>\n", null, "next", null, three, "left", L"wide", L'w');
  printf("%3$s %1$*2$d %4$.1f\n", 5, 4, "third", 2.25);
  printf("%" PRIu8 " %" PRIx64 " %" PRIdPTR "\n", (uint8_t)200, UINT64_MAX, INTPTR_MIN);
  printf("%.1074f\n%f\n%a %e\n", DBL_TRUE_MIN, DBL_MAX, DBL_TRUE_MIN, -__builtin_inf());
  after_one("%f %ld %s\n", 1, 2.5, 3L, "four");

  int count = 0;
  signed char small = 0;
  printf("12345%n678%hhn\n", &count, &small);
  SHOW(count * 100 + small);

  char text[8], *made;
  memset(text, '#', sizeof text);
  SHOW(snprintf(text, 5, "%s", "truncated"));
  SHOW(memcmp(text, "trun\0###", 8));
  SHOW(snprintf(NULL, 0, "%2000000d", 1));
  SHOW(snprintf(text, 0, "x") + text[0]);
  SHOW(asprintf(&made, "%0700d", 1) + strlen(made));
  free(made);
  fflush(stdout);
  SHOW(dprintf(2, "%s %d\n", "descriptor", 2));

  uint64_t seed = 7;
  for (int i = 0; i < 600; i++) seeded(&seed);
  return 0;
}
