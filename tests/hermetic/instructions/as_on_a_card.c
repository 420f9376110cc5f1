// Each form of instruction that computes gives what an H100 gave, on operands from the edges of every type.
// With `record` it prints forms.h anew, and with `record FILE` it also writes every operand and result there.
// @only-for sm_90
// @build -O2 --cuda-feature=+ptx80
// @run --threads 64
// @run --threads 1
// @protocols auto
// @schedules converged
// @unchecked it divides by zero
#include <string.h>

#include "test.h"

enum { CASES = 4096 };
static struct operands {
  uint64_t d[3];
  uint32_t r[3];
  uint16_t h[3];
} operands[CASES];
static uint64_t results[CASES], digest;

// A number of so many `bits`: one at an edge of the integers, or a float with so many bits of `fraction`.
static uint64_t number(uint64_t *state, int bits, int fraction) {
  uint64_t choice = next_random(state), noise = next_random(state), ones = ~0ul >> (64 - fraction);
  uint64_t top = (1ul << (bits - 1 - fraction)) - 1, bias = top / 2, power = 1ul << noise % bits;
  switch (choice % 16) {
  case 0: return noise;
  case 1: return noise % 72;
  case 2: return noise % 5 - 2;
  case 3: return power + noise / 64 % 3 - 1;
  case 4: return -power;
  }
  // The limits of its own type, of the narrower floats and of the integers.
  uint64_t exponents[] = {0, 0, 1, top - 1, top, top, bias - 1, bias, bias, bias + 1, bias + 7, bias + 8, bias + 15,
                          bias + 16, bias + 31, bias + 32, bias + 63, bias + 64, bias + 127, bias - 14, bias - 15,
                          bias - 24, bias - 25, bias - 126, bias - 127, bias - 149, bias / 2, noise >> 52,
                          bias + choice / 4096 % 64 - 32, bias + choice / 4096 % 8};
  uint64_t kept = ~0ul << choice / 262144 % fraction;
  uint64_t fractions[] = {0, 0, 1, ones, noise, noise, noise & kept, kept};
  return choice >> 63 << (bits - 1) | (exponents[(choice >> 32) % 30] & top) << fraction | (fractions[choice / 16 % 8] & ones);
}

static uint16_t half(uint64_t *state) { return number(state, 16, next_random(state) % 2 ? 10 : 7); }

static void choose(struct operands *it, uint64_t state) {
  for (int index = 0; index < 3; index++) {
    it->d[index] = number(&state, 64, 52);
    it->r[index] = number(&state, 32, 23);
    it->h[index] = half(&state);
    if (next_random(&state) % 4 == 0) it->r[index] = (uint32_t)it->h[index] << 16 | half(&state);
  }
}

// A form reads registers 1 to 3, and writes a register 0.
#define JOINED(name, line) name##line
#define NAME(line) JOINED(form_, line)
#define FORM(recorded, text)                                                                                \
  static uint64_t NAME(__LINE__)(struct operands *it) {                                                     \
    uint64_t result;                                                                                        \
    __asm__("{ .reg .pred p<4>; .reg .b16 h<4>; .reg .b32 r<5>; .reg .b64 d<4>;\n"                          \
            "ld.b64 d1, [%1]; ld.b64 d2, [%1+8]; ld.b64 d3, [%1+16];\n"                                     \
            "ld.b32 r1, [%1+24]; ld.b32 r2, [%1+28]; ld.b32 r3, [%1+32];\n"                                 \
            "ld.b16 h1, [%1+36]; ld.b16 h2, [%1+38]; ld.b16 h3, [%1+40]; setp.lt.s16 p3, h3, 0;\n"          \
            "mov.pred p0, 0; mov.b16 h0, 0; mov.b32 r0, 0; mov.b64 d0, 0;\n" text ";\n"                     \
            "cvt.u32.u16 r4, h0; or.b32 r4, r4, r0; cvt.u64.u32 %0, r4; or.b64 %0, %0, d0; @p0 not.b64 %0, %0; }" \
            : "=l"(result) : "l"(it) : "memory");                                                           \
    return result;                                                                                          \
  }
#include "forms.h"
#undef FORM

static const struct form {
  uint32_t recorded;
  const char *text;
  uint64_t (*run)(struct operands *);
} forms[] = {
#define FORM(recorded, text) {recorded, text, NAME(__LINE__)},
#include "forms.h"
};

int main(int argc, char **argv) {
  int records = argc > 1 && !strcmp(argv[1], "record"), leads = thread_id() == 0;
  FILE *file = leads && records && argc > 2 ? fopen(argv[2], "w") : NULL;
  for (unsigned index = thread_id(); index < CASES; index += thread_count()) choose(&operands[index], index);
  __gpu_sync_threads();
  if (file) fwrite(operands, 1, sizeof operands, file);

  for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++) {
    uint64_t sum = 0;
    for (unsigned index = thread_id(); index < CASES; index += thread_count()) {
      uint64_t state = (results[index] = form->run(&operands[index])) + index * 0x2545f4914f6cdd1d;
      sum += next_random(&state);
    }
    __atomic_fetch_add(&digest, sum, __ATOMIC_RELAXED);
    __gpu_sync_threads();
    if (leads) {
      if (records || (uint32_t)digest != form->recorded) printf("FORM(0x%08x, \"%s\")\n", (uint32_t)digest, form->text);
      if (file) fwrite(results, 1, sizeof results, file);
      digest = 0;
    }
    __gpu_sync_threads();
  }
  return file && fclose(file);
}
