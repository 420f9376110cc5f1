// Seeded sequences of operations on streams of every mode and buffering, against glibc.
// @native
#include <test.h>

static unsigned char data[70000], seen[sizeof data];

static unsigned hash(size_t size) {
  unsigned sum = 0;
  for (size_t i = 0; i < size; i += 1 + size / 64) sum = sum * 31 + seen[i];
  return sum;
}

static void read_something(FILE *file, uint64_t *seed, size_t size) {
  switch (next_random(seed) % 4) {
  case 0: size = fread(seen + size % 16, 1, size, file), printf("read %zu %u", size, hash(size)); break;
  case 1: printf("getc %d", fgetc(file)); break;
  case 2: printf("gets %u", fgets((char *)seen, 2 + size % 100, file) ? hash(2) : 0); break;
  default:
    if (fgetc(file) != EOF) printf("unget %d", ungetc(size % 256, file)), printf(" %d", fgetc(file));
  }
}

static void write_something(FILE *file, uint64_t *seed, size_t size) {
  switch (next_random(seed) % 3) {
  case 0: printf("write %zu", fwrite(data + size % 16, 1, size, file)); break;
  case 1: printf("putc %d", fputc(size, file)); break;
  default: printf("printf %d", fprintf(file, "%*zu\n", (int)size % 900, size));
  }
}

int main(void) {
  uint64_t seed = 3;
  for (size_t i = 0; i < sizeof data; i++) data[i] = i * i >> 3;
  for (int round = 0; round < 18; round++) {
    FILE *file = fopen("file", (const char *[]){"w+", "r+", "a+"}[round % 3]);
    if (round >= 6) setvbuf(file, NULL, (int[]){_IOFBF, _IOLBF, _IONBF}[round / 3 % 3], 0);
    for (int step = 0, writing = 0; step < 60; step++) {
      size_t size = next_random(&seed) % (next_random(&seed) % 16 ? 400 : 69000);
      if (next_random(&seed) % 4 == 0) {
        // C lets a stream change direction only here.
        int whence = next_random(&seed) % 3;
        long offset = whence == SEEK_SET ? (long)size : -(long)(size % 50);
        if (fseek(file, offset, whence) != 0) rewind(file);
        writing = next_random(&seed) % 2;
        printf("seek");
      } else {
        (writing ? write_something : read_something)(file, &seed, size);
      }
      printf(", at %ld, %d%d\n", ftell(file), feof(file), ferror(file));
    }
    SHOW(fclose(file));
  }
  return 0;
}
