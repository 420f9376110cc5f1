// Seeded arguments through `string.h` and `strings.h`, against glibc.
// @build -O2 -fno-builtin
// @native
// @protocols auto
#include <string.h>
#include <test.h>

static uint64_t seed = 5, sums[64];
static char a[80], b[80], out[200];

static size_t below(size_t limit) { return next_random(&seed) % limit; }

// Few letters, so that searches succeed.
static char *fill(char *buffer, size_t most) {
  char *text = buffer + below(16);
  size_t length = below(most);
  for (size_t i = 0; i < length; i++) text[i] = "abAB,\xe9"[below(6)];
  text[length] = 0;
  return text;
}

static long sign(int difference) { return (difference > 0) - (difference < 0); }
static long place(const void *found, const void *start) { return found ? (char *)found - (char *)start : -1; }

static long written(void) {
  long sum = 0;
  for (size_t i = 0; i < sizeof out; i++) sum = sum * 31 % 1000003 + out[i], out[i] = i % 61 == 60 ? 0 : 'A' + i % 26;
  return sum;
}

static long tokens(char *text, const char *delimiters, int kind) {
  long sum = 0;
  char *rest = strcpy(out, text), *token;
  for (char *first = rest; (token = kind == 0 ? strtok(first, delimiters) : kind == 1 ? strtok_r(first, delimiters, &rest) : strsep(&rest, delimiters)); first = NULL)
    sum = sum * 7 % 1000003 + (token - out) + strlen(token);
  return sum;
}

static long duplicate(char *copy) {
  strcpy(out, copy), free(copy);
  return written();
}

#define CHECK(...) (sums[n] = sums[n] * 1000003 + (__VA_ARGS__), last && printf("%lx %s\n", sums[n], #__VA_ARGS__), n++)
#define WRITES(...) (result = (__VA_ARGS__), CHECK((void)#__VA_ARGS__, result + written()))

int main(void) {
  for (int round = 0; round < 150; round++) {
    int n = 0, last = round == 149, c = "ab,\xe9z"[below(6)];
    char *s = fill(a, 60), *t = fill(b, 5), *o = out + below(20);
    size_t size = below(60), length = strlen(s);
    long result;
    CHECK(length + strnlen(s, size));
    CHECK(sign(strcmp(s, t)) * 3 + sign(strncmp(s, t, size % 4)));
    CHECK(sign(strcoll(s, t)) * 3 + sign(memcmp(s, t, size % 3)));
    CHECK(sign(strcasecmp(s, t)) * 3 + sign(strncasecmp(s, t, size % 4)));
    CHECK(place(strchr(s, c), s) * 99 + place(strrchr(s, c), s));
    CHECK(place(index(s, c), s) * 99 + place(rindex(s, c), s));
    CHECK(place(memchr(s, c, length), s) * 99 + place(memrchr(s, c, length), s));
    CHECK(place(strchrnul(s, c), s) * 99 + place(strpbrk(s, t), s));
    CHECK(strspn(s, t) * 99 + strcspn(s, t));
    CHECK(place(strstr(s, t), s) * 99 + place(strcasestr(s, t), s));
    CHECK(place(memmem(s, length, t, strlen(t)), s) * 2 + !bcmp(s, t, 1) + ffs(size));
    CHECK(tokens(s, t, 0) + tokens(s, t, 1) * 3 + tokens(s, t, 2) * 5);
    CHECK(duplicate(strdup(s)));
    CHECK(duplicate(strndup(s, size)));
    WRITES(place(memcpy(o, s, size), o));
    WRITES(place(mempcpy(o, s, size), o));
    WRITES(place(memmove(o, out + size % 3 * 16 + size / 30, size * 2), o));
    WRITES(place(memccpy(o, s, c, size), o));
    WRITES(place(memset(o, c, size * 2), o));
    WRITES(place(strcpy(o, s), o));
    WRITES(place(stpcpy(o, s), o));
    WRITES(place(strncpy(o, s, size), o));
    WRITES(place(stpncpy(o, s, size), o));
    WRITES(place(strcat(o, s), o));
    WRITES(place(strncat(o, s, size), o));
    WRITES(strxfrm(o, s, 100));
    WRITES((bcopy(o, out + 7, size), bzero(o, size / 2), 0));
  }
  return 0;
}
