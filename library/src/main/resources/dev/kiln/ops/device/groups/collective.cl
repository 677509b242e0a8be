// Scans across a work-group, for any ACC, COMBINE and NOTHING. The order of operands is kept.
// With PTX, a team is a warp and trades values in registers; elsewhere it is one work-item.

#if PTX
#define PARTS (GROUP / 32)
#define SCRATCH PARTS

INLINE uint word_from_below(uint word, uint distance) {
  __asm__ volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
  return word;
}

INLINE uint word_from(uint word, uint lane) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
  return word;
}

#define SHUFFLE(name, move)                                           \
  INLINE ACC name(ACC x, uint where) {                                \
    ulong bits = AS(ACC_BITS, x);                                     \
    ulong high = sizeof(ACC) > 4 ? move((uint)(bits >> 32), where) : 0; \
    return AS(ACC, (ACC_BITS)(high << 32 | move((uint)bits, where))); \
  }
SHUFFLE(from_below, word_from_below)
SHUFFLE(from_lane, word_from)

// Returns what the earlier lanes come to, and replaces x with what the whole team does.
INLINE ACC team_scan(PARAMS, ACC* x) {
  ACC through = *x;
  UNROLL for (uint distance = 1; distance < 32; distance *= 2) {
    ACC below = from_below(through, distance);
    if (ME % 32 >= distance) through = COMBINE(below, through);
  }
  *x = from_lane(through, 31);
  ACC before = from_below(through, 1);
  return ME % 32 == 0 ? NOTHING : before;
}

// Leaves each part's total in the scratch, and returns what precedes this team in its part.
INLINE ACC share(PARAMS, ACC team_total, local ACC* scratch) {
  if (ME % 32 == 0) scratch[ME / 32] = team_total;
  barrier(CLK_LOCAL_MEM_FENCE);
  return NOTHING;
}
#else
#define PARTS (GROUP / 16)
#define SCRATCH (PARTS + GROUP + PARTS)

INLINE ACC team_scan(PARAMS, ACC* x) { return NOTHING; }

// A part is 16 work-items, whose values lie 17 apart so that parts use different banks.
INLINE ACC share(PARAMS, ACC team_total, local ACC* scratch) {
  local ACC* mine = scratch + PARTS + ME + ME / 16;
  *mine = team_total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ME < PARTS) {
    local ACC* part = scratch + PARTS + ME * 17;
    ACC through = NOTHING;
    for (int i = 0; i < 16; i++) {
      ACC next = part[i];
      part[i] = through;
      through = COMBINE(through, next);
    }
    scratch[ME] = through;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *mine;
}
#endif

// Returns what the earlier teams come to. All work-items call it, and all get the total.
INLINE ACC scan_teams(PARAMS, ACC team_total, local ACC* scratch, ACC* total) {
  ACC in_part = share(ARGS, team_total, scratch);
  ACC before = NOTHING;
  ACC through = NOTHING;
  UNROLL for (uint part = 0; part < PARTS; part++) {
    if (part == ME / (GROUP / PARTS)) before = through;
    through = COMBINE(through, scratch[part]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = through;
  return COMBINE(before, in_part);
}

// Returns what the earlier work-items' values come to.
INLINE ACC group_scan(PARAMS, ACC x, local ACC* scratch, ACC* total) {
  ACC in_team = team_scan(ARGS, &x);
  ACC before = scan_teams(ARGS, x, scratch, total);
  return COMBINE(before, in_team);
}

INLINE ACC group_total(PARAMS, ACC x, local ACC* scratch) {
  ACC total;
  group_scan(ARGS, x, scratch, &total);
  return total;
}
