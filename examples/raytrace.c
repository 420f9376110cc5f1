// Renders mirrored spheres on a chequered floor, with every thread of the grid, into a PPM file.
//
//     cargo xtask run examples/raytrace.c --blocks 16 --threads 128 -- spheres.ppm 320 200
#include <fcntl.h>
#include <gpuintrin.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef float vector __attribute__((ext_vector_type(3)));

static float dot(vector a, vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static vector unit(vector a) { return a / sqrtf(dot(a, a)); }

static const struct sphere {
  vector centre, colour;
  float radius, mirror;
} SPHERES[] = {
    {{0.0f, 1.0f, 6.0f}, {0.9f, 0.9f, 0.9f}, 1.0f, 0.8f},
    {{-2.1f, 0.7f, 5.2f}, {0.9f, 0.1f, 0.1f}, 0.7f, 0.2f},
    {{1.7f, 0.5f, 4.4f}, {0.1f, 0.3f, 0.9f}, 0.5f, 0.3f},
};

struct hit {
  float distance, mirror;
  vector normal, colour;
};

static struct hit nearest(vector from, vector way) {
  struct hit hit = {.distance = INFINITY};
  if (way.y < 0) {
    vector at = from - way * (from.y / way.y);
    float shade = fmodf(floorf(at.x) + floorf(at.z), 2) == 0 ? 0.8f : 0.2f;
    hit = (struct hit){-from.y / way.y, 0.1f, {0, 1, 0}, {shade, shade, shade}};
  }
  for (const struct sphere *s = SPHERES; s < SPHERES + sizeof SPHERES / sizeof *s; s++) {
    vector to = s->centre - from;
    float along = dot(to, way), inside = s->radius * s->radius - dot(to, to) + along * along;
    float distance = inside > 0 ? along - sqrtf(inside) : -1;
    if (distance > 0 && distance < hit.distance)
      hit = (struct hit){distance, s->mirror, (way * distance - to) / s->radius, s->colour};
  }
  return hit;
}

static vector trace(vector from, vector way) {
  vector sun = unit((vector){-1, 2, -1}), seen = 0;
  float weight = 1;
  for (int bounce = 0; bounce < 4; bounce++) {
    struct hit hit = nearest(from, way);
    if (isinf(hit.distance)) return seen + weight * (vector){0.4f, 0.6f, 1.0f} * (1 - way.y / 2);
    from += way * hit.distance + hit.normal * 1e-3f;
    float light = isinf(nearest(from, sun).distance) ? fmaxf(dot(hit.normal, sun), 0) : 0;
    seen += weight * (1 - hit.mirror) * hit.colour * (0.15f + 0.85f * light);
    weight *= hit.mirror;
    way -= 2 * dot(way, hit.normal) * hit.normal;
  }
  return seen;
}

// Each thread renders runs of pixels and writes them where they belong, so none waits for another.
static int render(int file, long header, long width, long height, long thread, long threads) {
  enum { RUN = 16 };
  for (long start = thread * RUN; start < width * height; start += threads * RUN) {
    unsigned char bytes[3 * RUN];
    long size = 0;
    for (long pixel = start; pixel < start + RUN && pixel < width * height; pixel++) {
      vector way = {pixel % width - width / 2.0f, height / 2.5f - pixel / width, width * 0.8f};
      vector colour = trace((vector){0, 1.4f, 0}, unit(way));
      for (int i = 0; i < 3; i++) bytes[size++] = lroundf(255 * powf(fminf(colour[i], 1), 1 / 2.2f));
    }
    if (pwrite(file, bytes, size, header + 3 * start) != size) return -1;
  }
  return 0;
}

static __gpu_local int file __attribute__((loader_uninitialized));

int main(int argc, char **argv) {
  long thread = (long)__gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  long threads = (long)__gpu_num_blocks_x() * __gpu_num_threads_x();
  long width = argc == 4 ? atol(argv[2]) : 0, height = argc == 4 ? atol(argv[3]) : 0;
  if (width < 1 || height < 1 || width > 16384 || height > 16384) {
    if (thread == 0) fprintf(stderr, "usage: raytrace FILE WIDTH HEIGHT, each from 1 to 16384\n");
    return 2;
  }

  // Each block opens the file for itself, so none may truncate it.
  if (__gpu_thread_id_x() == 0) file = open(argv[1], O_WRONLY | O_CREAT, 0666);
  __gpu_sync_threads();
  char header[32];
  long size = snprintf(header, sizeof header, "P6\n%ld %ld\n255\n", width, height);
  int failed = file < 0 || render(file, size, width, height, thread, threads) != 0;
  if (thread == 0 && (failed || pwrite(file, header, size, 0) != size || ftruncate(file, size + 3 * width * height) != 0))
    perror(argv[1]), failed = 1;
  __gpu_sync_threads();
  if (__gpu_thread_id_x() == 0 && file >= 0) close(file);
  return failed;
}
