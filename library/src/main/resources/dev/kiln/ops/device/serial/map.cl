#include "run.cl"

GROUP_KERNEL map(PARAMS, uint n, uint span, global VALUE* out) {
  size_t i = RUN_START;
  const size_t end = RUN_END;
  SECOND unused;
  for (; end - i >= BATCH; i += BATCH) {
    VALUE values[BATCH];
    for (int j = 0; j < BATCH; j++) values[j] = value_at(ARGS, i + j, &unused);
    for (int j = 0; j < BATCH / 8; j++) store8(vload8(j, values), out + i + 8 * j, n);
  }
  for (; i < end; i++) out[i] = value_at(ARGS, i, &unused);
  finish_stores();
}
