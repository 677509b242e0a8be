kernel void mirror(read_only image2d_t in, write_only image2d_t out, int width) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.x < width) write_imagef(out, at, read_imagef(in, (int2)(width - 1 - at.x, at.y)));
}
