// Every function of `ctype.h` on every argument that it takes, against glibc.
// @build -O2 -fno-builtin
// @native
// @protocols auto
#include <ctype.h>
#include <stdio.h>

int main(void) {
  int (*const classes[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit,  isgraph, islower,
                                 isprint, ispunct, isspace, isupper, isxdigit, isascii};
  for (int c = -128; c < 256; c++) {
    unsigned members = 0;
    for (int i = 0; i < 13; i++) members |= !!classes[i](c) << i;
    printf("%d %x %d %d %d\n", c, members, (tolower)(c), (toupper)(c), toascii(c));
  }
}
