// The value is a bin, or BINS for none. Neighbouring elements use different copies of the
// counters, so that equal values do not wait for each other. Without COPIES, the bins do not fit.

#include "run.cl"

GROUP_KERNEL histogram(PARAMS, uint n, uint span, volatile global uint* totals) {
  size_t i = RUN_START;
  const size_t end = RUN_END;
  SECOND unused;
#if COPIES
  local uint counters[COPIES][BINS + 1];
  for (uint copy = 0; copy < COPIES; copy++) {
    for (uint bin = 0; bin <= BINS; bin++) counters[copy][bin] = 0;
  }
  for (; end - i >= 8; i += 8) {
    UNROLL for (int j = 0; j < 8; j++) counters[j % COPIES][value_at(ARGS, i + j, &unused)]++;
  }
  for (; i < end; i++) counters[0][value_at(ARGS, i, &unused)]++;
  for (uint bin = 0; bin < BINS; bin++) {
    uint sum = 0;
    for (uint copy = 0; copy < COPIES; copy++) sum += counters[copy][bin];
    add_to_total(totals, bin, sum);
  }
#else
  for (; i < end; i++) {
    uint bin = value_at(ARGS, i, &unused);
    if (bin < BINS) add_to_total(totals, bin, 1);
  }
#endif
}
