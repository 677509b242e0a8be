// The camera pipeline. CHANNELS is a pixel's size in bytes, and RED the offset of its red byte.
// Every kernel runs one work-group for each row of the halved frame; `width` is its input's.

#ifdef __ENDIAN_LITTLE__
#define RED_SHIFT (8 * RED)
#else
#define RED_SHIFT (24 - 8 * RED)
#endif

// Pixels of four bytes are read as words, for eight halved pixels at a time. The rest go by bytes.
#define BLOCKS(columns) (CHANNELS == 4 ? (columns) / 8 : 0)
#define FOR_SHARE(i, from, to) for (uint i = (from) + get_local_id(0); i < (to); i += get_local_size(0))

// Sums each 2x2 block of the words that `mask` keeps after `shift`.
#define BLOCK_SUMS(upper, lower, shift, mask)                      \
  (((upper.even >> shift) & mask) + ((upper.odd >> shift) & mask) + \
   ((lower.even >> shift) & mask) + ((lower.odd >> shift) & mask))

uint mean(global const uchar* at, uint stride) {
  return (at[0] + at[CHANNELS] + at[stride] + at[stride + CHANNELS]) >> 2;
}

// Adds up the work-group's counts, with one atomic on global memory.
void add_to_total(uint mine, local uint* group, global uint* total) {
  if (get_local_id(0) == 0) *group = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(group, mine);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(total, *group);
}

kernel void halve_and_count(global const uchar* frame, uint width, uint threshold,
                            global uint* total) {
  local uint group;
  uint stride = width * CHANNELS, columns = width / 2;
  global const uchar* top = frame + 2 * get_group_id(0) * stride;
  uint8 lanes = 0;
  FOR_SHARE(block, 0, BLOCKS(columns)) {
    uint16 upper = vload16(block, (global const uint*)top);
    uint16 lower = vload16(block, (global const uint*)(top + stride));
    // The sign bit of the difference: Oclgrind adds up vector comparisons wrongly.
    lanes += (4 * threshold + 3 - BLOCK_SUMS(upper, lower, RED_SHIFT, 0xffu)) >> 31;
  }
  uint4 four = lanes.lo + lanes.hi;
  uint mine = four.x + four.y + four.z + four.w;
  FOR_SHARE(x, 8 * BLOCKS(columns), columns) {
    mine += mean(top + 2 * x * CHANNELS + RED, stride) > threshold;
  }
  add_to_total(mine, &group, total);
}

kernel void halve(global const uchar* frame, uint width, global uchar* halved) {
  uint stride = width * CHANNELS, columns = width / 2;
  global const uchar* top = frame + 2 * get_group_id(0) * stride;
  global uchar* out = halved + get_group_id(0) * columns * CHANNELS;
  FOR_SHARE(block, 0, BLOCKS(columns)) {
    uint16 upper = vload16(block, (global const uint*)top);
    uint16 lower = vload16(block, (global const uint*)(top + stride));
    // Two channels at a time, each with a spare byte above it for its carries.
    uint8 even = BLOCK_SUMS(upper, lower, 0, 0x00ff00ffu) >> 2 & 0x00ff00ffu;
    uint8 odd = BLOCK_SUMS(upper, lower, 8, 0x00ff00ffu) >> 2 & 0x00ff00ffu;
    vstore8(even | odd << 8, block, (global uint*)out);
  }
  FOR_SHARE(x, 8 * BLOCKS(columns), columns) {
    for (uint c = 0; c < CHANNELS; c++) {
      out[x * CHANNELS + c] = mean(top + 2 * x * CHANNELS + c, stride);
    }
  }
}

kernel void count(global const uchar* halved, uint width, uint threshold, global uint* total) {
  local uint group;
  global const uchar* reds = halved + get_group_id(0) * width * CHANNELS + RED;
  uint mine = 0;
  FOR_SHARE(x, 0, width) {
    mine += reds[x * CHANNELS] > threshold;
  }
  add_to_total(mine, &group, total);
}
