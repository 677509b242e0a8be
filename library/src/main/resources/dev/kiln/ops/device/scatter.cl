// Of the elements that name one position, the last claims it, and only that one writes.

kernel void claim(PARAMS, uint n, ulong room, volatile global uint* owners) {
  uint i = get_global_id(0);
  if (i >= n) return;
  SECOND position;
  value_at(ARGS, i, &position);
  if (position < room) atomic_max(owners + position, i + 1);
}

kernel void place(PARAMS, uint n, ulong room, global const uint* owners, global VALUE* out) {
  uint i = get_global_id(0);
  if (i >= n) return;
  SECOND position;
  VALUE value = value_at(ARGS, i, &position);
  if (position < room && owners[position] == i + 1) out[position] = value;
}
