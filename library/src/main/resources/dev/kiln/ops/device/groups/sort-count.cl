// Counts the digits of a sort's keys, for sort.cl.

#define KEY_PACK (16 / (uint)sizeof(KEY))
#define PACKS (TILE / KEY_PACK)
#define PACK_ROWS ((PACKS + GROUP - 1) / GROUP)

INLINE void count_key(local uint* counters, KEY key, uint shift, uint digits) {
  UNROLL for (uint d = 0; d < PASSES; d++) {
    if (d < digits) count_one(counters, d * RADIX + digit_of(encode(key), shift + d * DIGIT));
  }
}

// Counts some digits, from `shift` up, of the first TILE keys or as many as are left.
INLINE void count_tile(local uint* counters, global const KEY* keys, uint left, uint shift, uint digits) {
  if (left < TILE) {
    for (uint i = ME; i < left; i += GROUP) count_key(counters, keys[i], shift, digits);
    return;
  }
  union { uint4 whole; KEY at[KEY_PACK]; } held[PACK_ROWS];
  UNROLL for (uint r = 0; r < PACK_ROWS; r++) {
    held[r].whole = ((global const uint4*)keys)[min(r * GROUP + ME, PACKS - 1)];
  }
  UNROLL for (uint r = 0; r < PACK_ROWS; r++) {
    if (PACKS % GROUP == 0 || r * GROUP + ME < PACKS) {
      UNROLL for (uint j = 0; j < KEY_PACK; j++) count_key(counters, held[r].at[j], shift, digits);
    }
  }
}

// `in_run` gets for each tile how many keys with each digit precede it in its run, and `counts` each
// run's totals.
GROUP_KERNEL count(global const KEY* keys, ulong n, uint span, uint shift, global OFFSET* counts,
                   global uint* in_run) {
  local uint counters[RADIX * COPIES];
  clear_counters(counters, RADIX);
  const ulong first = get_group_id(0) * (ulong)span;
  const uint length = min((ulong)span, n - first);
  in_run += first / TILE * RADIX;
  uint sum = 0;
  for (uint base = 0; base < length; base += TILE, in_run += RADIX) {
    if (ME < RADIX) in_run[ME] = sum;
    count_tile(counters, keys + first + base, length - base, shift, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (ME < RADIX) sum = sum_copies(counters, ME);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (ME < RADIX) counts[get_group_id(0) * RADIX + ME] = sum;
}

// A work-group for each digit turns `counts` into what precedes each run, followed by the total. For
// FEW_RUNS, `move` does the sums itself, which saves a launch.
GROUP_KERNEL offsets(uint runs, global OFFSET* counts) {
  local OFFSET scratch[SCRATCH];
  counts += get_group_id(0);
  const uint each = (runs + GROUP - 1) / GROUP;
  const size_t from = min(runs, ME * each), to = min(runs, (ME + 1) * each);
  OFFSET some = 0, total;
  for (size_t i = from; i < to; i++) some += counts[i * RADIX];
  OFFSET before = group_scan(ARGS, some, scratch, &total);
  for (size_t i = from; i < to; i++) {
    OFFSET here = counts[i * RADIX];
    counts[i * RADIX] = before;
    before += here;
  }
  if (ME == 0) counts[(size_t)runs * RADIX] = total;
}

#if CHAINED
// Adds up the digits of all passes at once.
GROUP_KERNEL count_all(global const KEY* keys, uint n, uint span, volatile global uint* board) {
  local uint counters[PASSES * RADIX * COPIES];
  clear_counters(counters, PASSES * RADIX);
  const uint first = get_group_id(0) * span;
  const uint length = min(span, n - first);
  for (uint base = 0; base < length; base += TILE) {
    count_tile(counters, keys + first + base, length - base, 0, PASSES);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = ME; i < PASSES * RADIX; i += GROUP) atomic_add(board + i, sum_copies(counters, i));
}
#endif
