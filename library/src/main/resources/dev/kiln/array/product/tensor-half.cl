// Products of halves on the tensor cores of NVIDIA's generation 8 and later, summed as floats.

#define STEPS 2

// Each word holds two halves.
typedef struct {
  uint left[DOWN / 2][4], right[ACROSS][4];
} Fragments;

// Deals four matrices of 8 x 8 out to a warp. Each lane names one of their rows.
#define DEAL(how, to, row) \
  __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];" \
      : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(address_of(row)) : "memory")

INLINE void fetch(Fragments* to, local const uint4* slab, int step, Corner at) {
  const int row = at.lane % 16, chunk = at.lane / 16;
  EACH(i, DOWN / 2) DEAL("", to->left[i], slab + left_slot(at.row + row, 2 * step + chunk) + 64 * i);
  slab += 16 * step * ROW_CHUNKS;
  EACH(j, ACROSS) DEAL(".trans", to->right[j], slab + right_slot(row, at.chunk + 2 * j + chunk));
}

// Adds 16 x 16 times 16 x 8 to two sums of an upper row and two of a lower one.
INLINE sum4 add_product(sum2 upper, sum2 lower, const Fragments* from, int i, int j, int side) {
  float a = upper.s0, b = upper.s1, c = lower.s0, d = lower.s1;
  const uint *left = from->left[i], *right = from->right[j] + 2 * side;
  __asm__ volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
  return (sum4)(a, b, c, d);
}

INLINE uint as_halves(float low, float high) {
  uint pair;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}
