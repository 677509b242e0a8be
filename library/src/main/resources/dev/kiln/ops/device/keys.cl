// Sort keys as unsigned integers in their order; KeyOrder explains the map.

#define RADIX (1 << DIGIT)
#define KEY_BITS (8 * (uint)sizeof(KEY))
#define SORT_PARAMS global KEY *keys, global KEY *sorted, global LOAD *values, global LOAD *moved

INLINE KEY flip(KEY bits) { return bits ^ (KEY)((KEY)(0 - (bits >> (KEY_BITS - 1))) & MAGNITUDE); }
INLINE KEY encode(KEY bits) { return (KEY)((KEY)(flip(bits) ^ SIGN) - TURN) ^ (KEY)REVERSE; }
INLINE KEY decode(KEY key) { return flip((KEY)((KEY)(key ^ REVERSE) + TURN) ^ (KEY)SIGN); }
INLINE uint digit_of(KEY key, uint shift) { return (uint)(key >> shift) & (RADIX - 1); }
