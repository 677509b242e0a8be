package dev.kiln.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kiln.Type;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * An array from a NumPy {@code .npy} file of version 1, 2 or 3, in C order and the host's byte
 * order. Errors give the cause but not the file's name.
 */
record Npy(Dtype dtype, List<Long> shape, MemorySegment data) {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int MAX_HEADER = 1 << 20;
  private static final int MAX_DIMENSIONS = 64;
  private static final int HEADER_ALIGNMENT = 64;

  /** Reads an array that takes at most {@code limit} bytes. */
  static Npy read(Path file, long limit) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      if (!(PythonLiteral.parse(header(in)) instanceof Map<?, ?> header)
          || header.get("descr") == null
          || !(header.get("shape") instanceof List<?> tuple)
          || !(header.get("fortran_order") instanceof Boolean fortran)) {
        throw new IOException("the header lacks descr, fortran_order or shape");
      }
      Dtype dtype = Dtype.of(header.get("descr"));
      List<Long> shape = Dtype.sizes(tuple);
      if (shape.size() > MAX_DIMENSIONS) {
        throw new IOException(shape.size() + " dimensions pass the limit of " + MAX_DIMENSIONS);
      }
      long bytes = Elements.product(List.of(Elements.product(shape), dtype.size()));
      long left = in.size() - in.position();
      if (left != bytes) {
        throw new IOException(
            "%s: the shape %s of %s takes %d bytes, but the file has %d"
                .formatted(
                    left < bytes ? "it is cut off" : "it holds more than one array",
                    shape,
                    dtype,
                    bytes,
                    left));
      }
      MemorySegment data = RawFiles.read(in, bytes, limit);
      dtype.makeNative(data);
      return new Npy(dtype, shape, fortran ? inRowOrder(data, shape, dtype.size()) : data);
    }
  }

  private static String header(FileChannel in) throws IOException {
    ByteBuffer start = next(in, (int) Math.min(MAGIC.length() + 2, in.size()));
    if (start.limit() < MAGIC.length() + 2 || !text(start).startsWith(MAGIC)) {
      throw new IOException("it is not a .npy file, as numpy.save writes them");
    }
    int version = start.get(MAGIC.length());
    if (version < 1 || version > 3) {
      throw new IOException("it has .npy version " + version + "; 1 to 3 are read");
    }
    long length =
        version == 1
            ? Short.toUnsignedInt(next(in, 2).getShort(0))
            : Integer.toUnsignedLong(next(in, 4).getInt(0));
    if (length > MAX_HEADER) {
      throw new IOException("a header of " + length + " bytes passes the limit of " + MAX_HEADER);
    }
    // Version 3 has UTF-8 only in the names of fields, which are not used.
    return text(next(in, (int) length));
  }

  private static ByteBuffer next(FileChannel in, int bytes) throws IOException {
    return RawFiles.read(in, bytes, bytes).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String text(ByteBuffer bytes) {
    return ISO_8859_1.decode(bytes.duplicate()).toString();
  }

  /** In Fortran's order the first index changes fastest; in C's, the last. */
  private static MemorySegment inRowOrder(MemorySegment columns, List<Long> shape, long size) {
    long[] sides = shape.stream().mapToLong(side -> side).filter(side -> side > 1).toArray();
    long[] steps = new long[sides.length];
    for (int axis = 0; axis < sides.length; axis++) {
      steps[axis] = axis == 0 ? size : steps[axis - 1] * sides[axis - 1];
    }
    MemorySegment rows = Elements.allocate(columns.byteSize());
    long[] index = new long[sides.length];
    for (long to = 0, from = 0; to < rows.byteSize(); to += size) {
      MemorySegment.copy(columns, from, rows, to, size);
      for (int axis = sides.length - 1; axis >= 0; axis--) {
        from += steps[axis];
        if (++index[axis] < sides[axis]) {
          break;
        }
        from -= steps[axis] * sides[axis];
        index[axis] = 0;
      }
    }
    return rows;
  }

  /** The numbers as elements of a type, or a message that says how they differ. */
  Elements as(Type<?> type) {
    Lane lane = Lane.of(type);
    if (type.isStruct()) {
      if (dtype.kind() == 'V' && dtype.size() != type.byteSize()) {
        throw new IllegalArgumentException(
            "it holds %s, but %s takes %d".formatted(dtype, type, type.byteSize()));
      }
    } else if (!dtype.holds(lane)) {
      throw new IllegalArgumentException(
          "it holds %s, but %s needs %s".formatted(dtype, type, Dtype.of(lane)));
    }
    // A last dimension of the right size is the lanes; 3-vectors may come with their padding.
    long last = shape.size() > 1 ? shape.getLast() * dtype.size() : 0;
    if (Elements.numbersIn(type) > 1 && last == type.byteSize()) {
      return new Elements(type, shape.subList(0, shape.size() - 1), data);
    }
    if (type.lanes() == 3 && last == 3L * lane.bytes()) {
      return Elements.ofPacked(type, shape.subList(0, shape.size() - 1), data);
    }
    long length = Elements.wholeElements(data.byteSize() / lane.bytes(), type);
    return Elements.ofPacked(type, dtype.size() == type.byteSize() ? shape : List.of(length), data);
  }

  /** The numbers as they are, or the bytes of structures, for a {@code void*}. */
  Elements asAnyType() {
    return dtype.holds(Lane.of(scalar()))
        ? as(scalar())
        : new Elements(Type.UCHAR, List.of(data.byteSize()), data);
  }

  /** The scalar type of its numbers; bytes for structures. */
  Type<?> scalar() {
    for (Type<?> type :
        List.of(
            Type.UCHAR,
            Type.CHAR,
            Type.SHORT,
            Type.USHORT,
            Type.INT,
            Type.UINT,
            Type.LONG,
            Type.ULONG,
            Type.HALF,
            Type.FLOAT,
            Type.DOUBLE)) {
      if (dtype.holds(Lane.of(type))) {
        return type;
      }
    }
    return Type.UCHAR;
  }

  /** The start of a version 1 file, which {@link Elements#packed} completes. */
  static byte[] header(Elements elements) {
    Lane lane = Lane.of(elements.type());
    List<Long> shape = new ArrayList<>(elements.shape());
    if (Elements.numbersIn(elements.type()) > 1) {
      shape.add((long) Elements.numbersIn(elements.type()));
    }
    var text = new StringBuilder("{'descr': '").append(lane.bytes() == 1 ? '|' : Dtype.NATIVE);
    text.append(lane.kind()).append(lane.bytes()).append("', 'fortran_order': False, 'shape': (");
    for (int i = 0; i < shape.size(); i++) {
      text.append(i > 0 ? ", " : "").append(shape.get(i));
    }
    text.append(shape.size() == 1 ? ",), }" : "), }");
    int prefix = MAGIC.length() + 4;
    text.repeat(' ', Math.floorMod(-(prefix + text.length() + 1), HEADER_ALIGNMENT)).append('\n');
    String start = MAGIC + "\1\0" + (char) (text.length() & 0xff) + (char) (text.length() >> 8);
    return (start + text).getBytes(ISO_8859_1);
  }
}
