#include "tile.cl"

GROUP_KERNEL map(PARAMS, uint n, uint span, global VALUE* out) {
  uint base = RUN_START;
  const uint end = RUN_END;
  SECOND unused[PACK];
  for (; end - base >= TILE; base += TILE) {
    VALUE values[ROWS][PACK];
    UNROLL for (int r = 0; r < ROWS; r++) pack_at(ARGS, base + pack_place(r), values[r], unused);
    UNROLL for (int r = 0; r < ROWS; r++) store_pack(out + base + pack_place(r), values[r]);
  }
  for (uint i = base + ME; i < end; i += GROUP) out[i] = value_at(ARGS, i, unused);
}
