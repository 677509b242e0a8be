#include "../accumulate.cl"
#include "run.cl"

#define DEPTH 8

INLINE ACC fold_range(PARAMS, size_t i, size_t end) {
  ACC sum = NOTHING;
  ACC lost = 0;
#if COMMUTES && FLOATING
  // A compiler may not reorder floating operations, so the independent lanes are spelled out.
  ACC sums[BATCH], losts[BATCH];
  for (int j = 0; j < BATCH; j++) {
    sums[j] = NOTHING;
    losts[j] = 0;
  }
  for (; end - i >= DEPTH * BATCH; i += DEPTH * BATCH) {
    for (int j = 0; j < BATCH; j++) {
      ACC column = term_at(ARGS, i + j);
      UNROLL for (int r = 1; r < DEPTH; r++) column = COMBINE(column, term_at(ARGS, i + r * BATCH + j));
      absorb(ARGS, sums + j, losts + j, column);
    }
  }
  for (int j = 0; j < BATCH; j++) absorb(ARGS, &sum, &lost, settle(sums[j], losts[j]));
#endif
  for (; i < end; i++) absorb(ARGS, &sum, &lost, term_at(ARGS, i));
  return settle(sum, lost);
}

GROUP_KERNEL fold(PARAMS, uint n, uint span, global ACC* partials) {
  partials[get_group_id(0)] = fold_range(ARGS, RUN_START, RUN_END);
}
