// How slabs of a product's two sides reach local memory, and how they lie there.

#if BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define INLINE static inline __attribute__((always_inline))
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define JOINED(a, b) a##b
#define VECTOR(type, lanes) JOINED(type, lanes)

typedef VECTOR(SUM, 2) sum2;
typedef VECTOR(SUM, 4) sum4;

#define PER_CHUNK (16 / BYTES)
#define SLAB_DEPTH (4 * PER_CHUNK)
#define ROW_CHUNKS (COLUMNS / PER_CHUNK)
#define SLAB (4 * (ROWS + COLUMNS))

// The chunks of a row are shuffled, so that those which a warp reads together lie in other banks.
INLINE int left_slot(int row, int chunk) {
  return 4 * row + (chunk ^ (row >> 1 & 3));
}

INLINE int right_slot(int k, int chunk) {
  return 4 * ROWS + k * ROW_CHUNKS + (TENSOR_CORES ? chunk ^ (k & 7) : chunk);
}

#if COPIES_IN_BACKGROUND
INLINE uint address_of(local const uint4* chunk) {
  return (uint)(size_t)chunk;
}

INLINE void copy_or_clear(local uint4* to, global const uint4* from, bool copies) {
  __asm__ volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
      : : "r"(address_of(to)), "l"(from), "r"(copies ? 16 : 0) : "memory");
}

#define END_REQUEST() __asm__ volatile("cp.async.commit_group;" : : : "memory")
#define AWAIT_ALL_BUT(count) __asm__ volatile("cp.async.wait_group %0;" : : "n"(count) : "memory")
#else
INLINE void copy_or_clear(local uint4* to, global const uint4* from, bool copies) {
  *to = copies ? *from : (uint4)0;
}

#define END_REQUEST()
#define AWAIT_ALL_BUT(count)
#endif

// Waits for the oldest slab that was requested, and for the others to finish with the one before.
INLINE void await_slab(void) {
  AWAIT_ALL_BUT(SLABS - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void await_all(void) {
  AWAIT_ALL_BUT(0);
}

// The chunks of the next slab that a work-item copies, and the terms that are still to come.
typedef struct {
  global const uint4* left[4 * ROWS / ITEMS];
  global const uint4* right[4 * COLUMNS / ITEMS];
  long right_row;
  int terms;
} Feed;

// Past an edge of the result, the last row or chunk is read again. Those sums are not stored.
INLINE void aim_left(Feed* feed, global const uint4* start, long stride, int rows) {
  const uint item = get_local_id(0);
  EACH(i, 4 * ROWS / ITEMS) {
    feed->left[i] = start + min((int)(item / 4 + i * ITEMS / 4), rows - 1) * stride + item % 4;
  }
}

INLINE void aim_right(Feed* feed, global const uint4* start, long stride, int columns) {
  const uint item = get_local_id(0);
  const int chunk = min((int)(item % ROW_CHUNKS), (columns - 1) / PER_CHUNK);
  EACH(i, 4 * COLUMNS / ITEMS) {
    feed->right[i] = start + (item / ROW_CHUNKS + i * ITEMS / ROW_CHUNKS) * stride + chunk;
  }
  feed->right_row = stride;
}

// Past the end of the depth, both sides get zeros.
INLINE void request(Feed* feed, local uint4* slab) {
  const uint item = get_local_id(0);
  EACH(i, 4 * ROWS / ITEMS) {
    const int k = item % 4 * PER_CHUNK;
    copy_or_clear(slab + left_slot(item / 4, item % 4) + i * ITEMS, feed->left[i], k < feed->terms);
    feed->left[i] += 4;
  }
  EACH(i, 4 * COLUMNS / ITEMS) {
    const int k = item / ROW_CHUNKS + i * ITEMS / ROW_CHUNKS;
    copy_or_clear(slab + right_slot(k, item % ROW_CHUNKS), feed->right[i], k < feed->terms);
    feed->right[i] += SLAB_DEPTH * feed->right_row;
  }
  feed->terms -= SLAB_DEPTH;
  END_REQUEST();
}
