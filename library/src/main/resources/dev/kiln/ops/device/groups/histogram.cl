// The value is a bin, or BINS for none. Without COPIES, the bins do not fit in local memory.

#include "tile.cl"

#if COPIES
#include "counters.cl"
#define COUNT(bin) count_one(counters, bin)
#else
#define COUNT(bin) add_to_total(totals, min(bin, BINS - 1u), bin < BINS)
#endif

GROUP_KERNEL histogram(PARAMS, uint n, uint span, volatile global uint* totals) {
#if COPIES
  local uint counters[(BINS + 1) * COPIES];
  clear_counters(counters, BINS + 1);
#endif
  uint base = RUN_START;
  const uint end = RUN_END;
  SECOND unused[PACK];
  for (; end - base >= TILE; base += TILE) {
    uint bins[ROWS][PACK];
    UNROLL for (int r = 0; r < ROWS; r++) pack_at(ARGS, base + pack_place(r), bins[r], unused);
    UNROLL for (int r = 0; r < ROWS; r++) {
      UNROLL for (int j = 0; j < PACK; j++) COUNT(bins[r][j]);
    }
  }
  for (uint i = base + ME; i < end; i += GROUP) {
    uint bin = value_at(ARGS, i, unused);
    COUNT(bin);
  }
#if COPIES
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = ME; bin < BINS; bin += GROUP) add_to_total(totals, bin, sum_copies(counters, bin));
#endif
}
