static const unsigned table[256] = {
#include "table.h"
};

unsigned crc32(const char *text) {
  unsigned crc = ~0u;
  while (*text) crc = crc >> 8 ^ table[(crc ^ *text++) & 255];
  return ~crc;
}
