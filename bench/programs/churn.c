// Makes 20 million allocations of 64 sizes from 256 stacks in random order, so that its file barely compresses.
#include <stdlib.h>

static void *volatile kept[4096];

static void allocate(unsigned path, int depth, unsigned slot) {
  if (depth == 0) {
    free(kept[slot]);
    kept[slot] = malloc(16 + 8 * (path % 64));
  } else if (path & 1) {
    allocate(path >> 1, depth - 1, slot);
  } else {
    allocate(path / 2, depth - 1, slot);
  }
}

int main(void) {
  unsigned random = 1;
  for (int count = 0; count < 20000000; count++) {
    random = random * 1664525 + 1013904223;
    allocate(random >> 18, 8, (random >> 6) % 4096);
  }
}
