// The steps of the allocator's benchmarks, each a kernel. A benchmark is a sequence of them, which
// it names with --kernel. The file that includes this one defines ALLOCATE and RELEASE.
#include <gpuintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#define STEP(name) __attribute__((visibility("protected"))) __gpu_kernel void name(void)
#define MOST_THREADS (1 << 17)

// Each thread keeps its blocks in a list, the newest first.
struct block {
  struct block *next;
};
static struct thread {
  struct block *newest;
  uint32_t blocks, refusals, random;
} threads[MOST_THREADS];
static struct {
  uint64_t start, end;
} warp_times[MOST_THREADS / 32];
// 0 stands for a mixture.
static uint32_t block_size;

static uint32_t thread_id(void) {
  return __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
}

static uint32_t next_random(struct thread *me) {
  uint32_t z = (me->random += 0x9e3779b9u) ^ thread_id() * 0x2c1b3c6du;
  z = (z ^ z >> 16) * 0x85ebca6bu;
  z = (z ^ z >> 13) * 0xc2b2ae35u;
  return z ^ z >> 16;
}

// In a mixture, each doubling from 16 bytes to 8 KiB is as likely as the others.
static uint32_t next_size(struct thread *me) {
  if (block_size) return block_size;
  uint32_t least = 16u << next_random(me) % 9;
  return least + next_random(me) % least;
}

static int push(struct thread *me) {
  struct block *block = ALLOCATE(next_size(me));
  if (!block) return me->refusals++, 0;
  block->next = me->newest;
  me->newest = block;
  return ++me->blocks;
}

static void unlink_block(struct thread *me, struct block **link) {
  struct block *block = *link;
  if (!block) return;
  *link = block->next;
  me->blocks--;
  RELEASE(block);
}

// A step whose warps note when they begin and end, so that its time leaves out the launch.
#define TIMED(name, ...)                                                    \
  STEP(name) {                                                              \
    struct thread *me = &threads[thread_id()];                              \
    uint64_t start = __nvvm_read_ptx_sreg_globaltimer();                    \
    __VA_ARGS__;                                                            \
    __gpu_sync_lane(0xffffffffu);                                           \
    warp_times[thread_id() / 32].start = start;                             \
    warp_times[thread_id() / 32].end = __nvvm_read_ptx_sreg_globaltimer();  \
  }

TIMED(idle, (void)me)
TIMED(allocate, push(me))
TIMED(release, unlink_block(me, &me->newest))
TIMED(churn, for (int round = 0; round < 8; round++) unlink_block(me, &me->newest), push(me))
TIMED(fill, while (push(me)))

STEP(allocate_98) {
  for (int round = 0; round < 98; round++) push(&threads[thread_id()]);
}

STEP(release_newest_tenth) {
  struct thread *me = &threads[thread_id()];
  uint32_t keep = (me->blocks * 9 + next_random(me) % 10) / 10;
  while (me->blocks > keep) unlink_block(me, &me->newest);
}

STEP(release_random_tenth) {
  struct thread *me = &threads[thread_id()];
  for (struct block **link = &me->newest; *link;) {
    // The lanes meet before they free, which makes this step much shorter.
    while (*link && next_random(me) % 10) link = &(*link)->next;
    unlink_block(me, link);
  }
}

#define SIZE(bytes) \
  STEP(size_##bytes) { block_size = bytes; }
SIZE(0) SIZE(16) SIZE(64) SIZE(256) SIZE(1024) SIZE(8192) SIZE(65536) SIZE(1048576)

// Prints the nanoseconds of the last timed step, the live blocks, and the refusals so far.
STEP(report) {
  if (thread_id() != 0) return;
  size_t start = SIZE_MAX, end = 0, blocks = 0, refusals = 0;
  uint32_t count = __gpu_num_blocks_x() * __gpu_num_threads_x();
  for (uint32_t warp = 0; warp < count / 32; warp++) {
    if (warp_times[warp].start < start) start = warp_times[warp].start;
    if (warp_times[warp].end > end) end = warp_times[warp].end;
  }
  for (uint32_t id = 0; id < count; id++) {
    blocks += threads[id].blocks;
    refusals += threads[id].refusals;
  }
  // Not `printf`: a stream would link our `free` beside the driver's.
  char line[64];
  write(1, line, snprintf(line, sizeof line, "%zu %zu %zu\n", end - start, blocks, refusals));
}
