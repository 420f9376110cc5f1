// A region that starts with one thread, in C++, on each device.
#include <omp.h>
#include <stdio.h>

template <class T> struct Total {
  T *sum = new T();
  ~Total() { delete sum; }
};

int main() {
  for (int device = 0; device < omp_get_num_devices(); device++) {
#pragma omp target device(device)
    {
      Total<long> total;
      int threads = 0;
#pragma omp parallel num_threads(64)
#pragma omp critical
      *total.sum += omp_get_thread_num(), threads++;
      printf("device %d: %d threads, sum %ld\n", omp_get_device_num(), threads, *total.sum);
    }
  }
}
