// Scans and filters in one pass over memory. A work-item folds its chunk, which brings it into the
// cache, learns what precedes it from the posts of earlier chunks, and then finishes the chunk.
//
// It never depends on another work-item: if a post is late, it folds that chunk itself. Totals are
// always combined from left to right, so the result does not depend on timing.
//
// The board starts as zeros: the ticket, then for each chunk two posts of a flag and two words.

#include "fold.cl"

#define TOTAL(chunk) (board + 2 + 6 * (chunk))
#define PREFIX(chunk) (TOTAL(chunk) + 3)

INLINE void post(volatile global uint* slot, ACC value) {
  ulong bits = AS(ACC_BITS, value);
  atomic_xchg(slot + 1, (uint)bits);
  atomic_xchg(slot + 2, (uint)(bits >> 32));
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(slot, 1);
}

INLINE bool read_post(volatile global uint* slot, ACC* value) {
  if (atomic_or(slot, 0) == 0) return false;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *value = AS(ACC, (ACC_BITS)upsample(atomic_or(slot + 2, 0), atomic_or(slot + 1, 0)));
  return true;
}

// Returns what precedes a chunk, and posts what it has learned.
INLINE ACC look_back(PARAMS, volatile global uint* board, uint chunk, uint span, ACC total, ACC before) {
  post(TOTAL(chunk), total);
  uint other = chunk;
  while (other > 0 && !read_post(PREFIX(other - 1), &before)) other--;
  for (; other < chunk; other++) {
    ACC late;
    uint tries = 0;
    while (tries < PATIENCE && !read_post(TOTAL(other), &late)) tries++;
    if (tries == PATIENCE) {
      late = fold_range(ARGS, (size_t)other * span, (size_t)(other + 1) * span);
      // If the owner has posted meanwhile, it may have begun to overwrite the input.
      mem_fence(CLK_GLOBAL_MEM_FENCE);
      read_post(TOTAL(other), &late);
    }
    before = COMBINE(before, late);
  }
  post(PREFIX(chunk), COMBINE(before, total));
  return before;
}

#if FILTERS
// A batch's verdicts are gathered in a mask, whose set bits are then walked. That takes one
// unpredictable branch for the batch instead of one for each element.
INLINE void finish_chunk(PARAMS, uint n, size_t i, size_t end, ACC before, global VALUE* out,
                         ulong at, ulong room) {
  ulong place = at + before;
  SECOND kept;
  for (; end - i >= 2 * BATCH && place + 2 * BATCH <= room; i += 2 * BATCH) {
    VALUE values[2 * BATCH];
    uint low = 0, high = 0;
    for (int j = 0; j < BATCH; j++) {
      values[j] = value_at(ARGS, i + j, &kept);
      low |= (uint)kept << j;
      values[BATCH + j] = value_at(ARGS, i + BATCH + j, &kept);
      high |= (uint)kept << j;
    }
    for (ulong mask = upsample(high, low); mask != 0; mask &= mask - 1) {
      out[place++] = values[popcount(~mask & (mask - 1))];
    }
  }
  for (; i < end && place < room; i++) {
    VALUE value = value_at(ARGS, i, &kept);
    if (kept) out[place++] = value;
  }
}
#else
#if SUMS
// Sums are scanned eight at a time, in three shifted additions. Integers are added as unsigned.
#if FLOATING
#define LANE VALUE
#else
#define LANE VALUE_BITS
#endif
#define LANE8 JOIN(LANE, 8)

INLINE LANE8 scan8(LANE8 x) {
  const LANE8 zero = 0;
  x += (LANE8)(zero.s0, x.s012, zero.s0, x.s456);
  x += (LANE8)(zero.s01, x.s01, zero.s01, x.s45);
  return x + (LANE8)(zero.lo, x.s3333);
}
#endif

// `through` counts from the chunk's start, so that small floating terms are not lost in `before`.
INLINE void finish_chunk(PARAMS, uint n, size_t i, size_t end, ACC before, global VALUE* out,
                         ulong at, ulong room) {
  ACC through = NOTHING;
#if SUMS
  LANE8 carry = 0;
  for (; end - i >= BATCH; i += BATCH) {
    union { LANE at[BATCH]; LANE8 rows[BATCH / 8]; } terms;
    for (int j = 0; j < BATCH; j++) terms.at[j] = term_at(ARGS, i + j);
    UNROLL for (int j = 0; j < BATCH / 8; j++) {
      LANE8 x = scan8(terms.rows[j]);
      LANE8 own = EXCLUSIVE ? (LANE8)((LANE)0, x.s012, x.s3456) : x;
      store8(AS(VALUE8, (own + carry) + (LANE8)((LANE)before)), out + i + 8 * j, n);
      carry += x.s77777777;
    }
  }
  through = carry.s0;
#endif
  for (; i < end; i++) {
    ACC next = COMBINE(through, term_at(ARGS, i));
    out[i] = COMBINE(before, EXCLUSIVE ? through : next);
    through = next;
  }
  finish_stores();
}
#endif

GROUP_KERNEL scan_chunks(PARAMS, uint n, ACC start, global ACC* finish, global VALUE* out, ulong at,
                         ulong room, uint span, volatile global uint* board) {
  const bool alone = get_num_groups(0) == 1;
  const uint chunk = alone ? 0 : atomic_inc(board);
  const size_t first = (size_t)chunk * span;
  const size_t end = min(first + span, (size_t)n);
  const ACC total = fold_range(ARGS, first, end);
  const ACC before = alone ? start : look_back(ARGS, board, chunk, span, total, start);
  finish_chunk(ARGS, n, first, end, before, out, at, room);
  if (end == n) *finish = COMBINE(before, total);
}
