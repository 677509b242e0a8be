// One pass of a stable radix sort is two kernels: each run counts its digits, and each run moves
// its keys, having worked out from all the counts where they go.

#include "../keys.cl"

INLINE void count_range(global const KEY* keys, ulong from, ulong to, uint shift, OFFSET* counts) {
  for (int digit = 0; digit < RADIX; digit++) counts[digit] = 0;
  for (ulong i = from; i < to; i++) counts[digit_of(encode(keys[i]), shift)]++;
}

INLINE void move_range(SORT_PARAMS, ulong from, ulong to, uint shift, OFFSET* next) {
  for (ulong i = from; i < to; i++) {
    KEY key = keys[i];
    OFFSET place = next[digit_of(encode(key), shift)]++;
    sorted[place] = key;
#if PAIRS
    moved[place] = values[i];
#endif
  }
}

#if !ALONE
GROUP_KERNEL count(global const KEY* keys, ulong n, uint span, uint shift, global OFFSET* counts,
                   global uint* unused) {
  const ulong first = get_group_id(0) * (ulong)span;
  OFFSET own[RADIX];
  count_range(keys, first, min(n, first + span), shift, own);
  for (int digit = 0; digit < RADIX; digit++) {
    counts[digit * get_num_groups(0) + get_group_id(0)] = own[digit];
  }
}

GROUP_KERNEL move(SORT_PARAMS, ulong n, uint span, uint shift, global const OFFSET* counts,
                  global const uint* unused, uint runs) {
  OFFSET next[RADIX];
  OFFSET place = 0;
  for (int digit = 0; digit < RADIX; digit++) {
    for (size_t run = 0; run < runs; run++) {
      if (run == get_group_id(0)) next[digit] = place;
      place += *counts++;
    }
  }
  const ulong first = get_group_id(0) * (ulong)span;
  move_range(keys, sorted, values, moved, first, min(n, first + span), shift, next);
}
#else
// All passes for a single run.
GROUP_KERNEL sort_alone(SORT_PARAMS, uint n) {
  for (uint shift = 0; shift < KEY_BITS; shift += DIGIT) {
    bool back = shift / DIGIT % 2;
    OFFSET next[RADIX];
    count_range(back ? sorted : keys, 0, n, shift, next);
    OFFSET place = 0;
    for (int digit = 0; digit < RADIX; digit++) {
      OFFSET here = next[digit];
      next[digit] = place;
      place += here;
    }
    move_range(back ? sorted : keys, back ? keys : sorted, back ? moved : values,
               back ? values : moved, 0, n, shift, next);
  }
}
#endif
