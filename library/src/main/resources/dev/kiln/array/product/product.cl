// The matrix product on a GPU. TileKernel launches it, and defines the names in capitals.
//
// A group has a tile of ROWS x COLUMNS sums, a warp WARP_ROWS x WARP_COLUMNS of them, and a
// work-item DOWN x ACROSS vectors of four. The depth goes by in slabs of four chunks, where a chunk
// is sixteen bytes. Local memory has room for SLABS of them, so later ones arrive while one is used.

#include "slabs.cl"

#define DOWN (WARP_ROWS / 8)
#define ACROSS (WARP_COLUMNS / 16)

// Where a work-item's part of the tile starts, in rows and in chunks.
typedef struct {
  int row, chunk, lane;
} Corner;

// Each of these says how a work-item fetches its Fragments of a slab in STEPS, and multiplies them.
#if !TENSOR_CORES
#include "plain.cl"
#elif BYTES == 8
#include "tensor-double.cl"
#else
#include "tensor-half.cl"
#endif

#if TENSOR_CORES
INLINE void multiply(sum4 sums[DOWN][ACROSS], const Fragments* from) {
  EACH(i, DOWN / 2) EACH(j, ACROSS) {
    const sum4 upper = sums[2 * i][j], lower = sums[2 * i + 1][j];
    const sum4 first = add_product(upper.lo, lower.lo, from, i, j, 0);
    const sum4 second = add_product(upper.hi, lower.hi, from, i, j, 1);
    sums[2 * i][j] = (sum4)(first.lo, second.lo);
    sums[2 * i + 1][j] = (sum4)(first.hi, second.hi);
  }
}
#endif

// Tiles that run together form a band of this many rows of tiles, which shares the cache.
#define BAND 16

INLINE void store_pair(global RESULT* row, int column, int columns, sum2 sums) {
#if RESULT_BYTES == 2
  const ushort2 pair = as_ushort2(as_halves(sums.s0, sums.s1));
#else
  const sum2 pair = sums;
#endif
  if (columns % 2 == 0) {
    if (column < columns) *(global VECTOR(RESULT, 2)*)(row + column) = pair;
  } else {
    if (column < columns) row[column] = pair.s0;
    if (column + 1 < columns) row[column + 1] = pair.s1;
  }
}

// Four lanes share sixteen columns. Tensor cores give each two pairs that lie eight apart.
INLINE void store(global RESULT* row, int column, int columns, int lane, sum4 sums) {
  column += lane % 4 * (TENSOR_CORES ? 2 : 4);
  store_pair(row, column, columns, sums.lo);
  store_pair(row, column + (TENSOR_CORES ? 8 : 2), columns, sums.hi);
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void product(
    global const uchar* left, long left_start, long left_matrix, long left_row,
    global const uchar* right, long right_start, long right_matrix, long right_row,
    global uchar* to, int matrices, int rows, int columns, int depth, int slice) {
  local uint4 slabs[SLABS * SLAB] __attribute__((aligned(32)));

  const uint across = (columns + COLUMNS - 1) / COLUMNS, down = (rows + ROWS - 1) / ROWS;
  const uint group = get_group_id(0), layer = group / (across * down);
  const uint tile = group % (across * down), band = tile / across / BAND * BAND;
  const uint height = min((uint)BAND, down - band), in_band = tile - band * across;
  const int top = (band + in_band % height) * ROWS, side = in_band / height * COLUMNS;
  const int matrix = layer % matrices, first = layer / matrices * slice;
  const int terms = min(slice, depth - first);

  const uint warp = get_local_id(0) / 32;
  const Corner corner = {
      warp / (COLUMNS / WARP_COLUMNS) * WARP_ROWS,
      warp % (COLUMNS / WARP_COLUMNS) * (WARP_COLUMNS / PER_CHUNK),
      get_local_id(0) % 32};

  Feed feed;
  aim_left(&feed, (global const uint4*)left + left_start + matrix * left_matrix + top * left_row
      + first / PER_CHUNK, left_row, rows - top);
  aim_right(&feed, (global const uint4*)right + right_start + matrix * right_matrix
      + first * right_row + side / PER_CHUNK, right_row, columns - side);
  feed.terms = terms;

  sum4 sums[DOWN][ACROSS];
  EACH(i, DOWN) EACH(j, ACROSS) sums[i][j] = 0;
  EACH(i, SLABS - 1) request(&feed, slabs + i * SLAB);
  int used = 0, spare = (SLABS - 1) * SLAB;
  await_slab();
  Fragments now, next;
  fetch(&now, slabs, 0, corner);
  request(&feed, slabs + spare);
  // Each step fetches the fragments of the next, so that it does not wait for its own.
#pragma unroll 1
  for (int k = 0; k < terms; k += SLAB_DEPTH) {
    EACH(step, STEPS) {
      if (step == STEPS - 1) {
        await_slab();
        spare = used;
        used = used == (SLABS - 1) * SLAB ? 0 : used + SLAB;
      }
      fetch(&next, slabs + used, (step + 1) % STEPS, corner);
      if (step == STEPS - 1) request(&feed, slabs + spare);
      multiply(sums, &now);
      now = next;
    }
  }
  await_all();

  const int column = side + corner.chunk * PER_CHUNK;
  EACH(i, DOWN) {
    const int row = top + corner.row + 8 * i + corner.lane / 4;
    if (row < rows) {
      global RESULT* line = (global RESULT*)to + ((long)layer * rows + row) * columns;
      EACH(j, ACROSS) store(line, column + 16 * j, columns, corner.lane, sums[i][j]);
    }
  }
}
