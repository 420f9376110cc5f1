#include <stdio.h>

extern "C" unsigned crc32(const char *text);

int main() {
  bool passed = crc32("123456789") == 0xcbf43926;
  puts(passed ? "right sum" : "wrong sum");
  return !passed;
}
