// A seeded sample of printf, strto*, sscanf and strftime cases, a different one on each thread.
// @run --blocks 2 --threads 32
// @protocols auto
// @schedules converged
// @native
// @any-order
#include <test.h>
#include <errno.h>
#include <string.h>
#include <time.h>

#define CASES 25
#define BELOW(limit) (int)(next_random(seed) % (limit))
#define ONE_OF(letters) letters[BELOW(sizeof letters - 1)]

static void integers(uint64_t *seed) {
  char format[32], text[64], *end;
  char flag = ONE_OF("-+ #0"), conversion = ONE_OF("diuoxX");
  int width = 1 + BELOW(24), precision = BELOW(24), shift = BELOW(64), base = ONE_OF("\0\10\12\20\44");
  sprintf(format, "%%%c%d.%dl%c", flag, width, precision, conversion);
  sprintf(text, format, (long)next_random(seed) >> shift);
  errno = 0;
  long as_signed = strtol(text, &end, base), scanned = 0;
  int error = errno, taken = 0;
  int count = sscanf(text, BELOW(2) ? "%li%n" : "%lo%n", &scanned, &taken);
  printf("%s [%s] %ld %lu %td %d, %d %ld %d\n", format, text, as_signed, strtoul(text, NULL, base),
         end - text, error, count, scanned, taken);
}

static void floats(uint64_t *seed) {
  char format[32], text[400], *end;
  uint64_t bits = next_random(seed);
  // Most have an exponent that a float can have too.
  if (BELOW(4)) bits = bits >> 12 | (uint64_t)(1023 - 150 + BELOW(280)) << 52;
  double value, scanned = 0;
  memcpy(&value, &bits, sizeof value);
  char flag = ONE_OF("-+ 0"), conversion = ONE_OF("aeEfgG");
  int width = 1 + BELOW(24), precision = BELOW(30);
  sprintf(format, "%%%c%d.%d%c", flag, width, precision, conversion);
  sprintf(text, format, value);
  errno = 0;
  float single = strtof(text, &end);
  int error = errno, count = sscanf(text, "%lf", &scanned);
  printf("%s [%s] %a %a %td %d, %d %a\n", format, text, strtod(text, NULL), single, end - text, error,
         count, scanned);
}

static void dates(uint64_t *seed) {
  char format[32], text[128];
  int shift = 24 + BELOW(10), width = 1 + BELOW(12);
  time_t time = (long)next_random(seed) >> shift;
  struct tm date;
  gmtime_r(&time, &date);
  char flag = ONE_OF("_-0^#"), first = ONE_OF("aAbBcCdDeFgGHIjklmMpPrRSTuUVwWxXyYZ");
  sprintf(format, "%%%c%d%c|%%%c", flag, width, first, ONE_OF("cFgGjUVWz"));
  size_t length = strftime(text, sizeof text, format, &date);
  date.tm_mday += BELOW(1000) - 500;
  printf("%ld %s [%s] %zu %ld\n", time, format, text, length, timegm(&date));
}

int main(void) {
  uint64_t seed = thread_id();
  for (int i = 0; i < CASES; i++) integers(&seed), floats(&seed), dates(&seed);
  return 0;
}
