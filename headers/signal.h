#ifndef __LIBC_GPU_SIGNAL_H
#define __LIBC_GPU_SIGNAL_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_sig_atomic_t
#define __LIBC_GPU_HAS_sig_atomic_t
typedef int sig_atomic_t;
#endif
#ifndef __LIBC_GPU_HAS___sighandler_t
#define __LIBC_GPU_HAS___sighandler_t
typedef void (*__sighandler_t)(int);
#endif
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIGCHLD 17
#define SIGCONT 18
#define SIGSTOP 19
#define SIGURG 23
#define SIGWINCH 28
__sighandler_t signal(int __number, __sighandler_t __handler);
int raise(int __number);

__LIBC_GPU_END
/* End of generated declarations. */

#define SIG_DFL ((__sighandler_t)0)
#define SIG_IGN ((__sighandler_t)1)
#define SIG_ERR ((__sighandler_t)-1)

#endif
