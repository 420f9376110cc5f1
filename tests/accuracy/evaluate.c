// Evaluates the calls on standard input, and writes them back with their results.
// `functions.h` is generated: it holds a `case` for each function in each format.
#include <complex.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>

static struct call {
  double function, a, b, c, d, re, im;
} calls[4096];
static size_t count;

static double complex evaluate(int function, double a, double b, double c, double d) {
  switch (function) {
#include "functions.h"
  }
  __builtin_trap();
}

int main(void) {
  do {
    __gpu_sync_threads();
    if (__gpu_thread_id_x() == 0) {
      fwrite(calls, sizeof *calls, count, stdout);
      count = fread(calls, sizeof *calls, sizeof calls / sizeof *calls, stdin);
    }
    __gpu_sync_threads();
    for (struct call *call = calls + __gpu_thread_id_x(); call < calls + count;
         call += __gpu_num_threads_x()) {
      double complex value = evaluate(call->function, call->a, call->b, call->c, call->d);
      call->re = creal(value);
      call->im = cimag(value);
    }
  } while (count > 0);
}
