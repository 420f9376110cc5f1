// What glibc 2.36 lacks, by the words of POSIX and C23, and reads that must stop at a block's end.
// @build -O2 -fno-builtin
// @protocols auto
#include <assert.h>
#include <errno.h>
#include <stdbit.h>
#include <stdlib.h>
#include <string.h>

static const char THREE[3] = "abc";

static unsigned run(unsigned long long value, int width, int from_top, int bit) {
  int count = 0;
  while (count < width && (value >> (from_top ? width - 1 - count : count) & 1) == (unsigned)bit) count++;
  return count;
}

#define FIRST(from_top, bit) (run(v, width, from_top, !bit) + 1) % (width + 1)
#define CHECK_BITS(type, value)                                                                         \
  do {                                                                                                  \
    type v = value;                                                                                     \
    unsigned width = 8 * sizeof v, ones = 0, needed = width - run(v, width, 1, 0);                      \
    for (unsigned i = 0; i < width; i++) ones += v >> i & 1;                                            \
    assert(stdc_leading_zeros(v) == run(v, width, 1, 0) && stdc_leading_ones(v) == run(v, width, 1, 1)); \
    assert(stdc_trailing_zeros(v) == run(v, width, 0, 0) && stdc_trailing_ones(v) == run(v, width, 0, 1)); \
    assert(stdc_first_leading_zero(v) == FIRST(1, 0) && stdc_first_leading_one(v) == FIRST(1, 1));      \
    assert(stdc_first_trailing_zero(v) == FIRST(0, 0) && stdc_first_trailing_one(v) == FIRST(0, 1));    \
    assert(stdc_count_ones(v) == ones && stdc_count_zeros(v) == width - ones);                          \
    assert(stdc_has_single_bit(v) == (ones == 1) && stdc_bit_width(v) == needed);                       \
    assert(stdc_bit_floor(v) == (v ? 1ull << (needed - 1) : 0));                                        \
    assert(needed == width || stdc_bit_ceil(v) == (ones == 1 ? v : 1ull << needed));                    \
  } while (0)

int main(void) {
  char text[8];
  assert(strlcpy(text, "too long for it", sizeof text) == 15 && !strcmp(text, "too lon"));
  assert(strlcpy(text, "ab", 0) == 2 && text[0] == 't' && strlcpy(text, "ab", 8) == 2);
  assert(strlcat(text, "cdefghi", sizeof text) == 9 && !strcmp(text, "abcdefg"));
  assert(strlcat(text, "x", 3) == 4 && !strcmp(text, "abcdefg"));
  assert(strerror_r(ENOENT, text, sizeof text) == ERANGE && !strcmp(text, "No such"));
  assert(strerror_r(0, text, sizeof text) == 0 && strerror_r(-5, text, sizeof text) == EINVAL);

  assert(strnlen(THREE, 3) == 3 && strnlen_s(THREE, 2) == 2 && strnlen_s(NULL, 9) == 0);
  assert(memchr(THREE, 'c', -1) == THREE + 2 && !strncmp(THREE, "abcd", 3) && strncmp(THREE, "b", 99) < 0);
  assert(memalignment(NULL) == 0 && memalignment((void *)0x1240) == 64);

  unsigned long long values[] = {0, 1, 2, 3, 0x50, 0x80, 0xfe, 0x7fff, 0xf0f0f0f0, 1ull << 63, -1, -1ull << 5, -1ull >> 3};
  for (size_t index = 0; index < sizeof values / sizeof *values; index++) {
    CHECK_BITS(unsigned char, values[index]);
    CHECK_BITS(unsigned short, values[index]);
    CHECK_BITS(unsigned, values[index]);
    CHECK_BITS(unsigned long, values[index]);
    CHECK_BITS(unsigned long long, values[index]);
  }
}
