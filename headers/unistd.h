#ifndef __LIBC_GPU_UNISTD_H
#define __LIBC_GPU_UNISTD_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_ssize_t
#define __LIBC_GPU_HAS_ssize_t
typedef long ssize_t;
#endif
#ifndef __LIBC_GPU_HAS_off_t
#define __LIBC_GPU_HAS_off_t
typedef long off_t;
#endif
#ifndef __LIBC_GPU_HAS_useconds_t
#define __LIBC_GPU_HAS_useconds_t
typedef unsigned useconds_t;
#endif
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
extern char *optarg;
extern int opterr;
extern int optind;
extern int optopt;
#define SEEK_CUR 1
#define SEEK_END 2
#define SEEK_SET 0
ssize_t read(int __descriptor, void *__buffer, size_t __size);
ssize_t pread(int __descriptor, void *__buffer, size_t __size, off_t __offset);
ssize_t write(int __descriptor, const void *__data, size_t __size);
ssize_t pwrite(int __descriptor, const void *__data, size_t __size, off_t __offset);
off_t lseek(int __descriptor, off_t __offset, int __whence);
int ftruncate(int __descriptor, off_t __length);
int close(int __descriptor);
int isatty(int __descriptor);
int unlink(const char *__path);
int rmdir(const char *__path);
int access(const char *__path, int __what);
unsigned sleep(unsigned __seconds);
int usleep(useconds_t __microseconds);
void _exit(int __status) __attribute__((__noreturn__));
int getopt(int __argc, char *const *__argv, const char *__options);

__LIBC_GPU_END
/* End of generated declarations. */

#endif
