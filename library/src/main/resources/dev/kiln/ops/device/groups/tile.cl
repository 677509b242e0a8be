// A work-group takes a run of `span` elements, a tile at a time. Each work-item holds ROWS packs
// of a tile. A team of LANES neighbouring work-items holds a contiguous part, row after row, so
// that its loads coalesce.

#define TILE (GROUP * ROWS * PACK)
#define ME ((uint)get_local_id(0))

INLINE uint pack_place(uint row) { return ((ME / LANES * ROWS + row) * LANES + ME % LANES) * PACK; }

#define RUN_START ((uint)get_group_id(0) * span)
#define RUN_END (RUN_START + min(span, n - RUN_START))

#ifdef VALUE_PACK
INLINE void store_pack(global VALUE* out, const VALUE* values) {
  union { VALUE_PACK whole; VALUE at[PACK]; } pack;
  UNROLL for (int j = 0; j < PACK; j++) pack.at[j] = values[j];
  *(global VALUE_PACK*)out = pack.whole;
}
#endif
