// A 9x9 convolution of an image that has a border of 8. A work-group is BX x BY, each work-item
// makes PX x PY pixels, and TILED reads the input through local memory.

#define SIDE 9
#define TILE_WIDTH (BX * PX + SIDE - 1)
#define TILE_HEIGHT (BY * PY + SIDE - 1)

kernel __attribute__((reqd_work_group_size(BX, BY, 1)))
void convolve(global const float* restrict in, constant float* weights, global float* restrict out, int width) {
  int x = get_local_id(0), y = get_local_id(1) * PY, stride = width + SIDE - 1;
  int left = get_group_id(0) * BX * PX, top = get_group_id(1) * BY * PY;
  in += top * stride + left;
#if TILED
  local float tile[TILE_HEIGHT][TILE_WIDTH];
  for (int row = get_local_id(1); row < TILE_HEIGHT; row += BY) {
    for (int column = x; column < TILE_WIDTH; column += BX) tile[row][column] = in[row * stride + column];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#define AT(row, column) tile[row][column]
#else
#define AT(row, column) in[(row) * stride + (column)]
#endif
  float sums[PY][PX] = {{0}};
  for (int dx = 0; dx < SIDE; dx++) {
#pragma unroll
    for (int dy = 0; dy < SIDE; dy++) {
#pragma unroll
      for (int i = 0; i < PY * PX; i++) sums[i / PX][i % PX] += weights[dy * SIDE + dx] * AT(y + i / PX + dy, x + i % PX * BX + dx);
    }
  }
#pragma unroll
  for (int i = 0; i < PY * PX; i++) out[(top + y + i / PX) * width + left + x + i % PX * BX] = sums[i / PX][i % PX];
}
