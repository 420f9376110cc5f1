#ifndef __LIBC_GPU_STDLIB_H
#define __LIBC_GPU_STDLIB_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_div_t
#define __LIBC_GPU_HAS_div_t
typedef struct {
  int quot;
  int rem;
} div_t;
#endif
#ifndef __LIBC_GPU_HAS_ldiv_t
#define __LIBC_GPU_HAS_ldiv_t
typedef struct {
  long quot;
  long rem;
} ldiv_t;
#endif
#ifndef __LIBC_GPU_HAS_lldiv_t
#define __LIBC_GPU_HAS_lldiv_t
typedef struct {
  long long quot;
  long long rem;
} lldiv_t;
#endif
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
int abs(int __value);
div_t div(int __dividend, int __divisor);
long labs(long __value);
ldiv_t ldiv(long __dividend, long __divisor);
long long llabs(long long __value);
lldiv_t lldiv(long long __dividend, long long __divisor);
char *getenv(const char *__name);
void exit(int __status) __attribute__((__noreturn__));
void quick_exit(int __status) __attribute__((__noreturn__));
void _Exit(int __status) __attribute__((__noreturn__));
void abort(void) __attribute__((__noreturn__));
int atexit(void (*__handler)(void));
int at_quick_exit(void (*__handler)(void));
int system(const char *__command);
void *malloc(size_t __size);
void *calloc(size_t __count, size_t __size);
void *realloc(void *__block, size_t __size);
void free(void *__block);
long strtol(const char *__text, char **__end, int __base);
unsigned long strtoul(const char *__text, char **__end, int __base);
int atoi(const char *__text);
int rand(void);
void srand(unsigned __seed);
void qsort(void *__base, size_t __count, size_t __size, int (*__compare)(const void *, const void *));
void *bsearch(const void *__key, const void *__base, size_t __count, size_t __size, int (*__compare)(const void *, const void *));

#if __LIBC_GPU_C23
size_t memalignment(const void *__pointer);
#endif

#if __LIBC_GPU_EXTENSIONS
int setenv(const char *__name, const char *__value, int __overwrite);
int unsetenv(const char *__name);
int putenv(char *__entry);
long random(void);
void srandom(unsigned __seed);
int rand_r(unsigned *__state);
void qsort_r(void *__base, size_t __count, size_t __size, int (*__compare)(const void *, const void *, void *), void *__context);
#endif

__LIBC_GPU_END
/* End of generated declarations. */

#if __LIBC_GPU_EXTENSIONS
#include <alloca.h>
#include <sys/wait.h>
#endif

#endif
