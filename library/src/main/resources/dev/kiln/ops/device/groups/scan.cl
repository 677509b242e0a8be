// Scans, and filters: a filter scans the counts of kept elements to learn where they go.

#include "fold.cl"

#define SCAN_PARAMS uint n, ACC start, global ACC *finish, global VALUE *out, ulong at, ulong room

#if FILTERS
#define STAGED TILE

// Kept values are packed together in local memory, so that they leave in coalesced stores.
INLINE void stage(Share* share, local VALUE* staged) {
  UNROLL for (int r = 0; r < ROWS; r++) {
    uint place = share->before[r];
    UNROLL for (int j = 0; j < PACK; j++) {
      if (share->kept[r] >> j & 1) staged[place++] = share->values[r][j];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void write_tile(PARAMS, SCAN_PARAMS, uint base, Share* share, local VALUE* staged, ACC before,
                       ACC total) {
  ulong first = at + before;
  uint count = first < room ? min((ulong)total, room - first) : 0;
  // Each team's stores start on a multiple of 32 elements, and so fill whole memory sectors.
  uint skew = first % 32;
  for (uint i = ME; i < count + skew; i += GROUP) {
    if (i >= skew) out[first + (i - skew)] = staged[i - skew];
  }
}
#else
#define STAGED 1

INLINE void stage(Share* share, local VALUE* staged) {}

INLINE void write_tile(PARAMS, SCAN_PARAMS, uint base, Share* share, local VALUE* staged, ACC before,
                       ACC total) {
  UNROLL for (int r = 0; r < ROWS; r++) {
    VALUE results[PACK];
    ACC through = share->before[r];
    UNROLL for (int j = 0; j < PACK; j++) {
      ACC next = COMBINE(through, share->values[r][j]);
      results[j] = COMBINE(before, EXCLUSIVE ? through : next);
      through = next;
    }
    uint i = base + pack_place(r);
    if (i + PACK <= n) {
      store_pack(out + i, results);
    } else {
      UNROLL for (int j = 0; j < PACK; j++) {
        if (i + j < n) out[i + j] = results[j];
      }
    }
  }
}
#endif

#define SCAN_ARGS n, start, finish, out, at, room

// Follows `fold` over the same runs, unless there is only one.
GROUP_KERNEL scan_runs(PARAMS, SCAN_PARAMS, uint span, global const ACC* partials) {
  local ACC scratch[SCRATCH];
  local VALUE staged[STAGED];
  const uint runs = get_group_id(0);
  const uint each = (runs + GROUP - 1) / GROUP;
  ACC some = NOTHING;
  for (uint i = ME * each; i < min(runs, (ME + 1) * each); i++) some = COMBINE(some, partials[i]);
  ACC earlier_runs = group_total(ARGS, some, scratch);
  ACC sum = COMBINE(start, earlier_runs);
  ACC lost = 0;
  const uint end = RUN_END;
  for (uint base = RUN_START; base < end; base += TILE) {
    Share share;
    ACC total = read_tile(ARGS, base, end, &share, scratch);
    stage(&share, staged);
    write_tile(ARGS, SCAN_ARGS, base, &share, staged, settle(sum, lost), total);
    absorb(ARGS, &sum, &lost, total);
  }
  if (ME == 0 && end == n) *finish = settle(sum, lost);
}

#if CHAINED
#include "lookback.cl"

GROUP_KERNEL scan_chained(PARAMS, SCAN_PARAMS, volatile global ulong* board) {
  local ACC scratch[SCRATCH];
  local VALUE staged[STAGED];
  local uint ticket;
  local int nearest;
  if (ME == 0) {
    ticket = atomic_inc((volatile global uint*)board);
    nearest = -1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint tile = ticket;
  const uint base = tile * TILE;
  if (n - base >= (AHEAD + 1) * TILE) fetch_tile(ARGS, base + AHEAD * TILE, TILE);
  Share share;
  ACC total = read_tile(ARGS, base, n, &share, scratch);
  if (ME == 0) post(board, tile, POST_TOTAL, total);
  stage(&share, staged);
  ACC before = look_back(ARGS, board, tile, total, start, &nearest, scratch);
  write_tile(ARGS, SCAN_ARGS, base, &share, staged, before, total);
  if (ME == 0 && n - base <= TILE) *finish = COMBINE(before, total);
}
#endif
