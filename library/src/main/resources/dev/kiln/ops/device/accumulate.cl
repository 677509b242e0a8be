// What a fold or a scan carries along: the value, or for a filter the number of kept elements.

#if FILTERS
#define ACC uint
#define ACC_BITS uint
#define NOTHING 0u
#define COMBINE(a, b) ((a) + (b))
#define TERM(value, kept) ((uint)(kept))
#else
#define ACC VALUE
#define ACC_BITS VALUE_BITS
#define NOTHING IDENTITY
#define COMBINE(a, b) combine(ARGS, a, b)
#define TERM(value, kept) (value)
#endif

INLINE ACC term_at(PARAMS, size_t i) {
  SECOND kept;
  VALUE value = value_at(ARGS, i, &kept);
  return TERM(value, kept);
}

// A long chain of floating additions would lose accuracy, so each one's rounding error is found
// exactly and set aside. An infinite sum makes that error NaN, and is then used as it is.
INLINE void absorb(PARAMS, ACC* sum, ACC* lost, ACC term) {
  ACC next = COMBINE(*sum, term);
#if COMPENSATES
  ACC taken = next - *sum;
  *lost += (*sum - (next - taken)) + (term - taken);
#endif
  *sum = next;
}

INLINE ACC settle(ACC sum, ACC lost) {
#if COMPENSATES
  return lost - lost == 0 ? sum + lost : sum;
#else
  return sum;
#endif
}
