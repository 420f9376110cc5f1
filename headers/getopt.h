#ifndef __LIBC_GPU_GETOPT_H
#define __LIBC_GPU_GETOPT_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_option
#define __LIBC_GPU_HAS_option
struct option {
  const char *name;
  int has_arg;
  int *flag;
  int val;
};
#endif
#define no_argument 0
#define required_argument 1
#define optional_argument 2
extern char *optarg;
extern int optind;
extern int opterr;
extern int optopt;
int getopt_long(int __argc, char *const *__argv, const char *__options, const struct option *__long_options, int *__long_index);
int getopt(int __argc, char *const *__argv, const char *__options);

__LIBC_GPU_END
/* End of generated declarations. */

#endif
