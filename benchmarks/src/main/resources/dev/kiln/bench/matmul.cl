// C = A * B for square matrices. A work-group makes a TM x TN tile of C, TK columns of A at a time,
// and each work-item makes RM x RN of its elements. PAD staggers A's tile across memory banks.

#define ROWS (TM / RM)
#define COLUMNS (TN / RN)

kernel __attribute__((reqd_work_group_size(COLUMNS, ROWS, 1)))
void matmul(global const float* restrict a, global const float* restrict b, global float* restrict c, int n) {
  local float a_tile[TK][TM + PAD], b_tile[TK][TN];
  int x = get_local_id(0), y = get_local_id(1), me = y * COLUMNS + x;
  int top = get_group_id(1) * TM, left = get_group_id(0) * TN;
  float sums[RM][RN] = {{0}};
  for (int start = 0; start < n; start += TK) {
    for (int i = me; i < TM * TK; i += ROWS * COLUMNS) a_tile[i % TK][i / TK] = a[(top + i / TK) * n + start + i % TK];
    for (int i = me; i < TN * TK; i += ROWS * COLUMNS) b_tile[i / TN][i % TN] = b[(start + i / TN) * n + left + i % TN];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TK; k++) {
#pragma unroll
      for (int i = 0; i < RM; i++) {
#pragma unroll
        for (int j = 0; j < RN; j++) sums[i][j] += a_tile[k][y + i * ROWS] * b_tile[k][x + j * COLUMNS];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < RM; i++) {
#pragma unroll
    for (int j = 0; j < RN; j++) c[(top + y + i * ROWS) * n + left + x + j * COLUMNS] = sums[i][j];
  }
}
