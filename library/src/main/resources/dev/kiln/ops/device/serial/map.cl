#include "run.cl"

GROUP_KERNEL map(PARAMS, uint n, uint span, global VALUE* out) {
  size_t i = RUN_START;
  const size_t end = RUN_END;
  SECOND unused;
  for (; end - i >= BATCH; i += BATCH) {
    union { VALUE at[BATCH]; VALUE8 rows[BATCH / 8]; } values;
    for (int j = 0; j < BATCH; j++) values.at[j] = value_at(ARGS, i + j, &unused);
    for (int j = 0; j < BATCH / 8; j++) store8(values.rows[j], out + i + 8 * j, n);
  }
  for (; i < end; i++) out[i] = value_at(ARGS, i, &unused);
  finish_stores();
}
