// lines.c, with the `printf` that NVIDIA's driver supplies.
#include <gpuintrin.h>
#include <stdlib.h>

// In C that name would link ours, so it is declared and called in PTX.
static void driver_printf(const char *format, const void *arguments) {
  __asm__ volatile("{ .extern .func (.param .b32 count) vprintf (.param .b64 text, .param .b64 list);"
                   "  .param .b64 format; .param .b64 arguments; .param .b32 result;"
                   "  st.param.b64 [format], %0; st.param.b64 [arguments], %1;"
                   "  call (result), vprintf, (format, arguments); }"
                   : : "l"(format), "l"(arguments) : "memory");
}

int main(int argc, char **argv) {
  unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  for (int line = 0, lines = atoi(argv[1]); line < lines; line++)
    driver_printf("thread %10u, line %7d\n", (unsigned[]){thread, line});
}
