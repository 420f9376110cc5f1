// Maths links and stays accurate at every optimisation level, through builtins and -ffast-math.
// @native
// @protocols auto
// @build -O0
// @build -Os -fno-math-errno
// @build -O3 -ffast-math
#include <math.h>
#include <stdio.h>

static volatile double argument = 0.7, huge = 1e22;
static volatile int three = 3;

// Single precision gets fewer digits, and a huge argument defeats the GPUs' own approximations.
#define BOTH(name, ...)                                                   \
  printf("%s %.12g %.5g\n", #name, (double)__builtin_##name(__VA_ARGS__), \
         (double)__builtin_##name##f(__VA_ARGS__))

int main(void) {
  double x = argument, whole, sine, cosine;
  float whole_float;
  int exponent;
  BOTH(sin, huge); BOTH(cos, huge); BOTH(tan, huge);
  BOTH(asin, x); BOTH(acos, x); BOTH(atan, x); BOTH(atan2, x, 2);
  BOTH(sinh, x); BOTH(cosh, x); BOTH(tanh, x);
  BOTH(exp, x); BOTH(exp2, x); BOTH(exp10, x);
  BOTH(log, x); BOTH(log2, x); BOTH(log10, x);
  BOTH(pow, x, x); BOTH(pow, 2, x); BOTH(pow, x, three); BOTH(powi, x, -three);
  BOTH(sqrt, x); BOTH(cbrt, x); BOTH(fma, x, x, x); BOTH(fmod, huge, 7);
  BOTH(lround, x); BOTH(llround, x); BOTH(lrint, x); BOTH(llrint, x);
  BOTH(ldexp, x, three); BOTH(frexp, huge, &exponent);

  printf("%.12g %.5g", modf(x + 2, &whole), __builtin_modff(x + 3, &whole_float));
  printf(" %g %g\n", whole, whole_float);
  __builtin_sincos(x, &sine, &cosine);
  printf("%.12g %.12g %.12g\n", sine, cosine, sin(x) / cos(x) + exp(log(x)));
  printf("%.12g %.12g\n", (double)__builtin_sinl(x), (double)__builtin_powil(x, three));
}
