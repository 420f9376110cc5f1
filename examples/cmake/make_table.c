// Writes the table of CRC-32 to the file that the argument names.
#include <stdio.h>

int main(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "w") : NULL;
  if (!file) return 1;
  for (unsigned byte = 0; byte < 256; byte++) {
    unsigned value = byte;
    for (int bit = 0; bit < 8; bit++) value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
    fprintf(file, "%#x,\n", value);
  }
  return fclose(file) != 0;
}
