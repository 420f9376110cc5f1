// The requests that LLVM 22's libc makes for the work of transfer.c, which takes the same arguments.
// One thread plays every lane, on port 0.
#include <gpuintrin.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LIBC = 0x63000000, NOOP = 0, WRITE = 4, READ = 6, OPEN = 8, CLOSE = 9, PRINTF = 21 };

extern struct {
  uint32_t ports, *inbox, *outbox;
  uint64_t *header, (*packets)[8];
} __llvm_rpc_client;
#define CLIENT __llvm_rpc_client

static uint64_t memory[(1 << 20) / 8 + 8];
static unsigned lanes = 1;

static void begin(unsigned opcode) { CLIENT.header[0] = ~0ul >> (64 - lanes), CLIENT.header[1] = LIBC + opcode; }

// One round trip, in which each lane sends these words. Returns the first word of the answer.
static uint64_t trip(const uint64_t *words, int count) {
  for (unsigned lane = 0; lane < lanes; lane++)
    for (int word = 0; word < count; word++) CLIENT.packets[lane][word] = words[word];
  uint32_t flag = !*CLIENT.outbox;
  __atomic_store_n(CLIENT.outbox, flag, __ATOMIC_RELEASE);
  while (__atomic_load_n(CLIENT.inbox, __ATOMIC_ACQUIRE) != flag) __gpu_thread_suspend();
  return CLIENT.packets[0][0];
}

// Sends the `length` bytes that follow the first word of `memory`.
static uint64_t send_memory(uint64_t length) {
  uint64_t answer = 0;
  memory[0] = length;
  for (uint64_t sent = 0; sent < 8 + length; sent += 64) answer = trip(memory + sent / 8, 8);
  return answer;
}

static uint64_t send(const void *bytes, uint64_t length) { return memcpy(memory + 1, bytes, length), send_memory(length); }

static uint64_t read_file(uint64_t file, uint64_t size) {
  begin(READ);
  uint64_t length = trip((uint64_t[]){size, file}, 2);
  for (uint64_t received = 0; received < 8 + length; received += 64) {
    for (int word = 0; word < 8; word++) memory[received / 8 + word] = CLIENT.packets[0][word];
    trip(NULL, 0);
  }
  return length;
}

static uint64_t write_file(uint64_t file, uint64_t size) { return begin(WRITE), trip(&file, 1), send_memory(size); }

int main(int argc, char **argv) {
  const char *kind = argv[1];
  uint64_t size = atol(argv[2]), done = 0;
  if (__gpu_thread_id_x() || !strcmp(kind, "nothing")) return 0;
  if (!strcmp(kind, "noop")) {
    for (begin(NOOP); size; size--) trip(NULL, 0);
    return 0;
  }
  if (!strcmp(kind, "printf")) {
    lanes = __gpu_num_threads_x();
    begin(PRINTF), send("%d %s\n", 7), send((uint64_t[]){1, (uint64_t)"text"}, 16);
    return send("text", 5) != 7;
  }
  begin(OPEN), send("data", 5);
  uint64_t file = trip((uint64_t[]){'r' | '+' << 8}, 1);
  if (!strcmp(kind, "fwrite")) done = write_file(file, size);
  if (!strcmp(kind, "fread")) done = read_file(file, size);
  if (!strcmp(kind, "fputc")) while (done < size && write_file(file, 1)) done++;
  if (!strcmp(kind, "fgetc")) while (done < size && read_file(file, 1)) done++;
  return begin(CLOSE), trip(&file, 1) != 0 || done != size;
}
