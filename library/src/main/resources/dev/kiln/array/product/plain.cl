// Products by fused multiply-adds, at the full precision of floats or doubles.

#define STEPS 4

#if BYTES == 4
typedef float4 chunk;
#define TERM(chunk, k) (k == 0 ? chunk.s0 : k == 1 ? chunk.s1 : k == 2 ? chunk.s2 : chunk.s3)
#else
typedef double2 chunk;
#define TERM(chunk, k) (k == 0 ? chunk.s0 : chunk.s1)
#endif

typedef struct {
  chunk left[DOWN];
  sum4 right[PER_CHUNK][ACROSS];
} Fragments;

INLINE void fetch(Fragments* to, local const uint4* slab, int step, Corner at) {
  local const chunk* left = (local const chunk*)(slab + left_slot(at.row + at.lane / 4, step));
  EACH(i, DOWN) to->left[i] = left[32 * i];
  EACH(k, PER_CHUNK) {
    local const sum4* right = (local const sum4*)(slab + right_slot(PER_CHUNK * step + k, at.chunk));
    EACH(j, ACROSS) to->right[k][j] = right[at.lane % 4 + 4 * j];
  }
}

INLINE void multiply(sum4 sums[DOWN][ACROSS], const Fragments* from) {
  EACH(k, PER_CHUNK) EACH(i, DOWN) EACH(j, ACROSS) {
    sums[i][j] = fma((sum4)TERM(from->left[i], k), from->right[k][j], sums[i][j]);
  }
}
