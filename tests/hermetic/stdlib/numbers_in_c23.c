// In C23 the same names read a `0b` prefix. The names that glibc's headers expand to link as well.
// @build -O2 -fno-builtin -std=c23
// @protocols auto
// @stdout 5 -5 5 5 3 3
// @stdout 6 0
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

int __isoc99_sscanf(const char *, const char *, ...);

int main(void) {
  printf("%ld %lld %lu %llu %jd %ld\n", strtol("0b101", NULL, 0), strtoll("-0B101", NULL, 2),
         strtoul("0b101", NULL, 0), strtoull("0b101", NULL, 0), strtoimax("0b11", NULL, 0),
         wcstol(L"0b11", NULL, 0));
  int now = -1, before = -1;
  sscanf("0b110", "%i", &now);
  __isoc99_sscanf("0b110", "%i", &before);
  printf("%d %d\n", now, before);
}
