#ifndef __LIBC_GPU_TGMATH_H
#define __LIBC_GPU_TGMATH_H

#include <complex.h>
#include <math.h>

#ifndef __cplusplus

#if __LIBC_GPU_C23
#define __TG_HALF(choice) _Float16: choice,
#else
#define __TG_HALF(choice)
#endif

/* A value of the type that an argument counts as, where an integer is a double. The type of the
 * sum of these chooses the function. */
#define __TG(x)                                                           \
  _Generic((x), __TG_HALF((_Float16)0) float: 0.0f, long double: 0.0L,    \
           float _Complex: _Complex_I, double _Complex: 1.0 * _Complex_I, \
           long double _Complex: 1.0L * _Complex_I, default: 0.0)

#define __TG_REAL(name, key) \
  (__extension__ _Generic(key, __TG_HALF(name##f16) float: name##f, double: name, long double: name##l))

#define __TG_EITHER(name, key)                                                    \
  (__extension__ _Generic(key, __TG_HALF(name##f16) float: name##f, double: name, \
                          long double: name##l, float _Complex: c##name##f,       \
                          double _Complex: c##name, long double _Complex: c##name##l))

#define __TG_COMPLEX(name, z)                                            \
  (__extension__ _Generic(__TG(z) * _Complex_I, float _Complex: name##f, \
                          double _Complex: name, long double _Complex: name##l))(z)

#define acos(x) __TG_EITHER(acos, __TG(x))(x)
#define asin(x) __TG_EITHER(asin, __TG(x))(x)
#define atan(x) __TG_EITHER(atan, __TG(x))(x)
#define acosh(x) __TG_EITHER(acosh, __TG(x))(x)
#define asinh(x) __TG_EITHER(asinh, __TG(x))(x)
#define atanh(x) __TG_EITHER(atanh, __TG(x))(x)
#define cos(x) __TG_EITHER(cos, __TG(x))(x)
#define sin(x) __TG_EITHER(sin, __TG(x))(x)
#define tan(x) __TG_EITHER(tan, __TG(x))(x)
#define cosh(x) __TG_EITHER(cosh, __TG(x))(x)
#define sinh(x) __TG_EITHER(sinh, __TG(x))(x)
#define tanh(x) __TG_EITHER(tanh, __TG(x))(x)
#define exp(x) __TG_EITHER(exp, __TG(x))(x)
#define log(x) __TG_EITHER(log, __TG(x))(x)
#define sqrt(x) __TG_EITHER(sqrt, __TG(x))(x)
#define pow(x, y) __TG_EITHER(pow, __TG(x) + __TG(y))(x, y)
#define fabs(x)                                                                             \
  (__extension__ _Generic(__TG(x), __TG_HALF(fabsf16) float: fabsf, double: fabs,           \
                          long double: fabsl, float _Complex: cabsf, double _Complex: cabs, \
                          long double _Complex: cabsl))(x)

#define carg(z) __TG_COMPLEX(carg, z)
#define cimag(z) __TG_COMPLEX(cimag, z)
#define conj(z) __TG_COMPLEX(conj, z)
#define cproj(z) __TG_COMPLEX(cproj, z)
#define creal(z) __TG_COMPLEX(creal, z)

#define cbrt(x) __TG_REAL(cbrt, __TG(x))(x)
#define ceil(x) __TG_REAL(ceil, __TG(x))(x)
#define erf(x) __TG_REAL(erf, __TG(x))(x)
#define erfc(x) __TG_REAL(erfc, __TG(x))(x)
#define exp2(x) __TG_REAL(exp2, __TG(x))(x)
#define expm1(x) __TG_REAL(expm1, __TG(x))(x)
#define floor(x) __TG_REAL(floor, __TG(x))(x)
#define ilogb(x) __TG_REAL(ilogb, __TG(x))(x)
#define lgamma(x) __TG_REAL(lgamma, __TG(x))(x)
#define llrint(x) __TG_REAL(llrint, __TG(x))(x)
#define llround(x) __TG_REAL(llround, __TG(x))(x)
#define log10(x) __TG_REAL(log10, __TG(x))(x)
#define log1p(x) __TG_REAL(log1p, __TG(x))(x)
#define log2(x) __TG_REAL(log2, __TG(x))(x)
#define logb(x) __TG_REAL(logb, __TG(x))(x)
#define lrint(x) __TG_REAL(lrint, __TG(x))(x)
#define lround(x) __TG_REAL(lround, __TG(x))(x)
#define nearbyint(x) __TG_REAL(nearbyint, __TG(x))(x)
#define rint(x) __TG_REAL(rint, __TG(x))(x)
#define round(x) __TG_REAL(round, __TG(x))(x)
#define tgamma(x) __TG_REAL(tgamma, __TG(x))(x)
#define trunc(x) __TG_REAL(trunc, __TG(x))(x)
#define atan2(x, y) __TG_REAL(atan2, __TG(x) + __TG(y))(x, y)
#define copysign(x, y) __TG_REAL(copysign, __TG(x) + __TG(y))(x, y)
#define fdim(x, y) __TG_REAL(fdim, __TG(x) + __TG(y))(x, y)
#define fmax(x, y) __TG_REAL(fmax, __TG(x) + __TG(y))(x, y)
#define fmin(x, y) __TG_REAL(fmin, __TG(x) + __TG(y))(x, y)
#define fmod(x, y) __TG_REAL(fmod, __TG(x) + __TG(y))(x, y)
#define hypot(x, y) __TG_REAL(hypot, __TG(x) + __TG(y))(x, y)
#define nextafter(x, y) __TG_REAL(nextafter, __TG(x) + __TG(y))(x, y)
#define remainder(x, y) __TG_REAL(remainder, __TG(x) + __TG(y))(x, y)
#define frexp(x, y) __TG_REAL(frexp, __TG(x))(x, y)
#define ldexp(x, y) __TG_REAL(ldexp, __TG(x))(x, y)
#define nexttoward(x, y) __TG_REAL(nexttoward, __TG(x))(x, y)
#define scalbln(x, y) __TG_REAL(scalbln, __TG(x))(x, y)
#define scalbn(x, y) __TG_REAL(scalbn, __TG(x))(x, y)
#define fma(x, y, z) __TG_REAL(fma, __TG(x) + __TG(y) + __TG(z))(x, y, z)
#define remquo(x, y, z) __TG_REAL(remquo, __TG(x) + __TG(y))(x, y, z)

#if __LIBC_GPU_C23
#define acospi(x) __TG_REAL(acospi, __TG(x))(x)
#define asinpi(x) __TG_REAL(asinpi, __TG(x))(x)
#define atanpi(x) __TG_REAL(atanpi, __TG(x))(x)
#define cospi(x) __TG_REAL(cospi, __TG(x))(x)
#define exp10(x) __TG_REAL(exp10, __TG(x))(x)
#define exp10m1(x) __TG_REAL(exp10m1, __TG(x))(x)
#define exp2m1(x) __TG_REAL(exp2m1, __TG(x))(x)
#define llogb(x) __TG_REAL(llogb, __TG(x))(x)
#define log10p1(x) __TG_REAL(log10p1, __TG(x))(x)
#define log2p1(x) __TG_REAL(log2p1, __TG(x))(x)
#define logp1(x) __TG_REAL(logp1, __TG(x))(x)
#define nextdown(x) __TG_REAL(nextdown, __TG(x))(x)
#define nextup(x) __TG_REAL(nextup, __TG(x))(x)
#define roundeven(x) __TG_REAL(roundeven, __TG(x))(x)
#define sinpi(x) __TG_REAL(sinpi, __TG(x))(x)
#define tanpi(x) __TG_REAL(tanpi, __TG(x))(x)
#define atan2pi(x, y) __TG_REAL(atan2pi, __TG(x) + __TG(y))(x, y)
#define fmaximum(x, y) __TG_REAL(fmaximum, __TG(x) + __TG(y))(x, y)
#define fmaximum_mag(x, y) __TG_REAL(fmaximum_mag, __TG(x) + __TG(y))(x, y)
#define fmaximum_mag_num(x, y) __TG_REAL(fmaximum_mag_num, __TG(x) + __TG(y))(x, y)
#define fmaximum_num(x, y) __TG_REAL(fmaximum_num, __TG(x) + __TG(y))(x, y)
#define fminimum(x, y) __TG_REAL(fminimum, __TG(x) + __TG(y))(x, y)
#define fminimum_mag(x, y) __TG_REAL(fminimum_mag, __TG(x) + __TG(y))(x, y)
#define fminimum_mag_num(x, y) __TG_REAL(fminimum_mag_num, __TG(x) + __TG(y))(x, y)
#define fminimum_num(x, y) __TG_REAL(fminimum_num, __TG(x) + __TG(y))(x, y)
#define fromfp(x, y, z) __TG_REAL(fromfp, __TG(x))(x, y, z)
#define fromfpx(x, y, z) __TG_REAL(fromfpx, __TG(x))(x, y, z)
#define ufromfp(x, y, z) __TG_REAL(ufromfp, __TG(x))(x, y, z)
#define ufromfpx(x, y, z) __TG_REAL(ufromfpx, __TG(x))(x, y, z)

/* `long double` is `double`, so `fadd` and the like serve every type as they are. */
#define dadd(x, y) daddl(x, y)
#define dsub(x, y) dsubl(x, y)
#define dmul(x, y) dmull(x, y)
#define ddiv(x, y) ddivl(x, y)
#define dfma(x, y, z) dfmal(x, y, z)
#define dsqrt(x) dsqrtl(x)
#endif

#endif
#endif
