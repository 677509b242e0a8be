// One pass of a stable radix sort is three kernels: digits are counted along each run of tiles, the
// runs' counts are scanned, and each tile moves its keys. No work-group waits for another. A CHAINED
// sort counts once for all passes instead, and each pass is one kernel.
//
// Tiles move one to a work-group, in order. Neighbours then write the two parts of a memory sector
// at about the same time, and the cache joins them; long runs take half as long again.

#include "../keys.cl"

#define ME ((uint)get_local_id(0))
#define TILE (GROUP * ROWS)
#define TEAMS (GROUP / 32)
#define PASSES (KEY_BITS / DIGIT)

#define PARAMS int none
#define ARGS 0
#define ACC OFFSET
#define ACC_BITS OFFSET
#define NOTHING ((OFFSET)0)
#define COMBINE(a, b) ((a) + (b))
#include "collective.cl"
#include "counters.cl"
#include "match.cl"

#if !ALONE
#include "sort-count.cl"
#endif
#include "sort-chain.cl"

// Hides a value's origin, so that what follows from it is computed again and not held in registers.
INLINE uint afresh(uint value) {
#if PTX
  __asm__ volatile("prmt.b32 %0, %0, 0, 0x3210;" : "+r"(value));
#endif
  return value;
}

#define LOCALS                           \
  local uint counters[TEAMS * RADIX];    \
  local uint masks[MASKS];               \
  local OFFSET targets[RADIX];           \
  local OFFSET scratch[SCRATCH];         \
  local SLOT staged[TILE];               \
  for (uint i = ME; i < MASKS; i += GROUP) masks[i] = 0
#define LOCAL_PARAMS \
  local uint *counters, local uint *masks, local OFFSET *targets, local OFFSET *scratch, local SLOT *staged
#define LOCAL_ARGS counters, masks, targets, scratch, staged

// Sorts a tile by one digit in local memory, so that it leaves in runs. A team holds a contiguous
// part, a row at a time. Unless the tile is ALONE, `earlier` and `everywhere` count the keys whose
// digit is this work-item's number; with a `board`, it finds the earlier ones itself. A short tile is
// filled up with the greatest key, which stays at its end.
INLINE void move_tile(SORT_PARAMS, LOCAL_PARAMS, OFFSET base, uint size, uint shift, OFFSET earlier,
                      OFFSET everywhere, volatile global uint* board) {
  const uint lane = ME % 32;
  const uint first = ME / 32 * 32 * ROWS + lane;
  const int to_read = size - first, to_write = size - ME;
  local uint* own = counters + ME / 32 * RADIX;
  masks += MASKS > 1 ? ME / 32 * RADIX : 0;
  KEY held[ROWS];
  keys += base + first;
  if (size == TILE) {
    UNROLL for (int r = 0; r < ROWS; r++) held[r] = encode(keys[32 * r]);
  } else {
    UNROLL for (int r = 0; r < ROWS; r++) {
      held[r] = 32 * r < to_read ? encode(keys[32 * r]) : ~(KEY)0;
    }
  }
  UNROLL for (uint digit = 0; digit < RADIX; digit += 32) {
    if (digit + lane < RADIX) own[digit + lane] = 0;
  }
  team_barrier();
  UNROLL for (int r = 0; r < ROWS; r++) atomic_inc(own + digit_of(held[r], shift));
  barrier(CLK_LOCAL_MEM_FENCE);

  // The counts become the place in the tile where each team's next key with each digit goes.
  uint count = 0;
  if (ME < RADIX) {
    UNROLL for (uint team = 0; team < TEAMS; team++) count += counters[team * RADIX + ME];
    if (CHAINED && board) post_own(board, base / TILE, shift, count);
  }
  OFFSET all;
  uint start = group_scan(ARGS, count, scratch, &all);
  OFFSET lesser = ALONE ? start : group_scan(ARGS, everywhere, scratch, &all);
  if (ME < RADIX) {
    targets[ME] = lesser + earlier - start;
    UNROLL for (uint team = 0; team < TEAMS; team++) {
      uint here = counters[team * RADIX + ME];
      counters[team * RADIX + ME] = start;
      start += here;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  uint places[ROWS];
  shift = afresh(shift);
  UNROLL for (int r = 0; r < ROWS; r++) {
    uint digit = digit_of(held[r], shift);
    uint peers = meet(digit, masks);
    places[r] = own[digit] + popcount(peers & ((1u << lane) - 1));
    team_barrier();
    if (peers >> lane == 1) {
      own[digit] = places[r] + 1;
      part(digit, masks);
    }
    team_barrier();
    staged[places[r]] = held[r];
  }
  if (CHAINED && board && ME < RADIX) targets[ME] += look_back(board, base / TILE, shift, count);
  barrier(CLK_LOCAL_MEM_FENCE);

  OFFSET goals[ROWS];
  const uint me = afresh(ME);
  UNROLL for (int r = 0; r < ROWS; r++) {
    KEY key = (staged + me)[r * GROUP];
    goals[r] = targets[digit_of(key, shift)] + me + r * GROUP;
    if (r * GROUP < to_write) sorted[goals[r]] = decode(key);
  }
#if PAIRS
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int r = 0; r < ROWS; r++) {
    if (32 * r < to_read) staged[places[r]] = (values + base + first)[32 * r];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLL for (int r = 0; r < ROWS; r++) {
    if (r * GROUP < to_write) moved[goals[r]] = (staged + me)[r * GROUP];
  }
#endif
}

#if !ALONE
GROUP_KERNEL move(SORT_PARAMS, ulong n, uint span, uint shift, global const OFFSET* counts,
                  global const uint* in_run, uint runs) {
  LOCALS;
  const uint tile = get_group_id(0);
  const ulong first = tile * (ulong)TILE;
  OFFSET earlier = 0, everywhere = 0;
  if (ME < RADIX) {
    const size_t run = tile / (span / TILE);
    earlier = in_run[(size_t)tile * RADIX + ME];
    if (runs > FEW_RUNS) {
      earlier += counts[run * RADIX + ME];
      everywhere = counts[(size_t)runs * RADIX + ME];
    } else {
      for (uint other = 0; other < runs; other++) {
        OFFSET some = counts[other * RADIX + ME];
        earlier += other < run ? some : 0;
        everywhere += some;
      }
    }
  }
  move_tile(keys, sorted, values, moved, LOCAL_ARGS, first, min((ulong)TILE, n - first), shift, earlier,
            everywhere, 0);
}

#if CHAINED
GROUP_KERNEL move_chained(SORT_PARAMS, uint n, uint shift, volatile global uint* board) {
  LOCALS;
  local uint ticket;
  if (ME == 0) ticket = atomic_inc(board + TICKETS + shift / DIGIT);
  const uint everywhere = ME < RADIX ? board[shift / DIGIT * RADIX + ME] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint first = ticket * TILE;
  move_tile(keys, sorted, values, moved, LOCAL_ARGS, first, min((uint)TILE, n - first), shift, 0,
            everywhere, board);
}
#endif
#else
// All passes for a single tile.
GROUP_KERNEL sort_alone(SORT_PARAMS, uint n) {
  LOCALS;
  for (uint shift = 0; shift < KEY_BITS; shift += DIGIT) {
    bool back = shift / DIGIT % 2;
    move_tile(back ? sorted : keys, back ? keys : sorted, back ? moved : values,
              back ? values : moved, LOCAL_ARGS, 0, n, shift, 0, 0, 0);
    barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
  }
}
#endif
