// Freestanding C++: static objects, guards, virtual calls, and every kind of `new`.
// @build -O0 -fno-exceptions -fno-rtti
// @build -O2 -fno-exceptions -fno-rtti
// @run --blocks 2 --threads 40
// @protocols auto
// @schedules converged random
// @stdout make global
// @stdout make local
// @stdout drop local
// @stdout drop global
#include <assert.h>
#include <test.h>

namespace std {
enum class align_val_t : size_t {};
extern const struct nothrow_t {} nothrow;
} // namespace std
void *operator new[](size_t, const std::nothrow_t &) noexcept;

struct Named {
  const char *name;
  Named(const char *name) : name(name) { printf("make %s\n", name); }
  ~Named() { printf("drop %s\n", name); }
} global("global");

struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() {}
};
struct alignas(256) Square : Shape {
  int sides() const override { return 4; }
};

int main() {
  static Named local("local");
  assert(local.name[0] == 'l');

  Shape *volatile shape = new Square;
  assert(shape->sides() == 4 && (uintptr_t)shape % 256 == 0);
  delete shape;
  int *volatile numbers = new int[100]();
  assert(numbers[99] == 0);
  delete[] numbers;
  char *volatile huge = new (std::nothrow) char[1ul << 50];
  assert(!huge);
}
