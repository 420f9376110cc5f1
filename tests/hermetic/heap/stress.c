// Threads allocate, resize and free blocks of every kind, and pass them to each other. Every block
// is filled with a pattern, so two that overlap are found. The smaller heap is often full.
// @run --blocks 3 --threads 50 --heap-size 256K
// @run --blocks 3 --threads 50 --heap-size 32M
// @protocols auto
// @seeds 6
#include <assert.h>
#include <errno.h>
#include <stdatomic.h>

#include "heap.h"

// The first word of a block is its length in words.
typedef uint64_t word;
static word *_Atomic shelf[61];
static atomic_uint finished;

// Long blocks carry the pattern at both ends and once in every 128 bytes, the smallest page.
static size_t after(size_t index, size_t length) {
  return index < 32 || index + 32 >= length ? index + 1 : index + 16;
}

static void fill(word *block, size_t length) {
  for (size_t index = 0; index < length; index = after(index, length))
    block[index] = index ? (word)block + index : length;
}

static void check(word *block) {
  for (size_t index = 1; index < block[0]; index = after(index, block[0]))
    assert(block[index] == (word)block + index);
}

static size_t any_length(uint64_t *state) {
  return 1 + next_random(state) % ((size_t)1 << next_random(state) % 13);
}

static word *create(uint64_t *state) {
  size_t length = any_length(state), alignment = (size_t)16 << next_random(state) % 10;
  int kind = next_random(state) % 4;
  errno = 0;
  word *block = kind == 0   ? aligned_alloc(alignment, length * sizeof(word))
                : kind == 1 ? calloc(length, sizeof(word))
                            : malloc(length * sizeof(word));
  if (!block) return assert(errno == ENOMEM), NULL;
  assert((uintptr_t)block % (kind == 0 ? alignment : 16) == 0);
  for (size_t index = 0; kind == 1 && index < length; index = after(index, length))
    assert(block[index] == 0);
  fill(block, length);
  return block;
}

static word *resize(word *block, size_t length) {
  size_t kept = length < block[0] ? length : block[0];
  word old_address = (word)block, *resized = realloc(block, length * sizeof(word));
  if (!resized) return assert(length > block[0]), block;
  for (size_t index = 1; index < kept; index = after(index, resized[0]))
    assert(resized[index] == old_address + index);
  fill(resized, length);
  return resized;
}

// clang 22 drops the ordering of an exchange on NVPTX, hence the fences.
static word *swap(word *_Atomic *place, word *block) {
  atomic_thread_fence(memory_order_release);
  block = atomic_exchange(place, block);
  atomic_thread_fence(memory_order_acquire);
  return block;
}

static size_t largest_at_start;
__attribute__((constructor)) static void measure(void) { largest_at_start = largest_block(); }

int main(void) {
  uint64_t together = thread_id() / 32, alone = 1000 + thread_id();
  for (int round = 0; round < 8; round++) {
    uint64_t shared_seed = next_random(&together);
    word *block = create(round % 2 ? &alone : &shared_seed);
    if (round % 4) block = swap(&shelf[next_random(&alone) % 61], block);
    if (!block) continue;
    if (next_random(&alone) % 4 == 0) block = resize(block, any_length(&alone));
    check(block);
    free(block);
  }
  atomic_thread_fence(memory_order_release);
  if (atomic_fetch_add(&finished, 1) + 1 < thread_count()) return 0;
  atomic_thread_fence(memory_order_acquire);

  // Nothing was lost if the largest block that fitted at the start fits again.
  for (int index = 0; index < 61; index++)
    if (shelf[index]) check(shelf[index]), free(shelf[index]);
  assert(largest_block() == largest_at_start);
}
