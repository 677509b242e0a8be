// Products of doubles on the tensor cores of NVIDIA's generation 9, at full precision.
//
// The instruction gives a lane the terms k and k + 4. Their order is free if both sides agree, so a
// lane takes two neighbours instead, which are one chunk of the left side.

#define STEPS 1

typedef struct {
  double2 left[DOWN];
  double right[ACROSS][4];
} Fragments;

INLINE void fetch(Fragments* to, local const uint4* slab, int step, Corner at) {
  const int pair = at.lane % 4, line = at.lane / 4;
  EACH(i, DOWN) to->left[i] = ((local const double2*)slab)[left_slot(at.row + line, pair) + 32 * i];
  EACH(j, ACROSS) EACH(i, 4) {
    const int slot = right_slot(2 * pair + i % 2, i / 2 * 4 + line / 2) + at.chunk + 8 * j;
    to->right[j][i] = ((local const double*)slab)[2 * slot + line % 2];
  }
}

// Adds 16 x 8 times 8 x 8 to two sums of an upper row and two of a lower one.
INLINE sum4 add_product(sum2 upper, sum2 lower, const Fragments* from, int i, int j, int side) {
  double a = upper.s0, b = upper.s1, c = lower.s0, d = lower.s1;
  const double2 high = from->left[2 * i], low = from->left[2 * i + 1];
  const double* right = from->right[j] + 2 * side;
  __asm__("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(a), "+d"(b), "+d"(c), "+d"(d)
      : "d"(high.s0), "d"(low.s0), "d"(high.s1), "d"(low.s1), "d"(right[0]), "d"(right[1]));
  return (sum4)(a, b, c, d);
}
