// Finds the lanes of a team of 32 that hold the same digit, as a mask. All lanes call it.

#if !PTX
#define MASKS (GROUP / 32 * RADIX)

INLINE void team_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

// The lanes meet in a word of local memory, which `part` clears again.
INLINE uint meet(uint digit, local uint* masks) {
  atomic_or(masks + digit, 1u << ME % 32);
  team_barrier();
  return masks[digit];
}

INLINE void part(uint digit, local uint* masks) { masks[digit] = 0; }
#else
#define MASKS 1

INLINE void team_barrier(void) { __asm__ volatile("bar.warp.sync -1;" ::: "memory"); }

INLINE uint vote(uint bit) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(lanes) : "r"(bit));
  return lanes;
}

// Lane L works out who holds L in each half of the digit, which takes one instruction a bit since
// L is fixed. Each lane then asks the two lanes that its own halves name.
INLINE uint meet(uint digit, local uint* masks) {
  uint low = ~0u, high = ~0u;
  UNROLL for (int bit = 0; bit < DIGIT / 2; bit++) {
    uint unset = (ME >> bit & 1) - 1;
    low &= vote(digit & 1 << bit) ^ unset;
    high &= vote(digit & 1 << (bit + DIGIT / 2)) ^ unset;
  }
  return word_from(low, digit) & word_from(high, digit >> DIGIT / 2);
}

INLINE void part(uint digit, local uint* masks) {}
#endif
