// Complex numbers of every type pass to and from the library, and tgmath.h picks the function.
// @native
// @protocols auto
// @build -O2
// @build -O0
#include <stdio.h>
#include <tgmath.h>

// glibc hides it from clang.
#ifndef __LIBC_GPU__
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#endif

static volatile double re = 0.75, im = -1.25, infinity = INFINITY;

#define TYPE(x)                                                                                     \
  _Generic(x, float: "f", double: "d", long double: "l", float complex: "cf", double complex: "cd", \
           long double complex: "cl", int: "i", long: "li")
#define SHOW(...) show(#__VA_ARGS__, TYPE(__VA_ARGS__), __VA_ARGS__)

static void show(const char *text, const char *type, double complex z) {
  printf("%s = %.5g%+.5gi (%s)\n", text, creal(z), cimag(z), type);
}

// Through a pointer, so that the compiler cannot do the library's work.
#define CALL(function, z) ({ __typeof__(function) *volatile pointer = function; pointer(z); })

#define WITH_TYPE(T, S)                                                       \
  {                                                                           \
    T complex z = CMPLX(re, im), w = CMPLX(im, 2);                            \
    SHOW(z * w); SHOW(z / w); SHOW(pow(z, w)); SHOW(exp(z)); SHOW(acos(z));   \
    SHOW(fabs(z)); SHOW(carg(z));                                             \
    SHOW(CALL(creal##S, z)); SHOW(CALL(cimag##S, z)); SHOW(CALL(conj##S, z)); \
    z = CMPLX(infinity, NAN);                                                 \
    SHOW(fabs(z * w)); SHOW(fabs(z / w)); SHOW(fabs(w / z)); SHOW(cproj(z));  \
  }

int main(void) {
  WITH_TYPE(float, f);
  WITH_TYPE(double, );
  WITH_TYPE(long double, l);

  _Float16 complex half = CMPLX(re, im);
  SHOW((float complex)(half * half / (_Float16 complex)(2 * I)));
  SHOW(CMPLX(0x1p1023, 0x1p-1023) * re / CMPLX(0x1p677, 0x1p-677));
  SHOW(sqrt(CMPLX(-4, -0.0)));

  SHOW(sqrt(4)); SHOW(sqrt(4.0f)); SHOW(cbrt(8.0L)); SHOW(pow(2.0f, 3)); SHOW(pow(2.0f, 3.0f));
  SHOW(pow(2.0, I)); SHOW(fma(1.0f, 2.0f, 3.0L)); SHOW(ldexp(1.0f, 4)); SHOW(lround(2.5f));
  SHOW(fabs(-2.0f)); SHOW(creal(3)); SHOW(cimag(3.0f));
}
