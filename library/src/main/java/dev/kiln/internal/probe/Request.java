package dev.kiln.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What a child is to try. It goes through a pipe, since a command line depends on the locale.
 *
 * @param loaderNames the system's loader, if it is to take part
 * @param libraries the drivers; with none, whatever the loader finds
 * @param rules the rules that deny devices, in the parent's own encoding
 * @param selfTest the source of the self-test's kernel
 * @param thorough whether the other devices are tested too where a GPU passes
 */
public record Request(
    List<String> loaderNames,
    List<String> libraries,
    List<String> rules,
    String selfTest,
    boolean thorough) {
  /**
   * Starts each line of the child's report, which shares its stream with whatever drivers print.
   */
  public static final String MARK = "kiln-probe:";

  /** Reads what the parent wrote. */
  public static Request read(DataInputStream in) throws IOException {
    return new Request(
        readList(in), readList(in), readList(in), readList(in).getFirst(), in.readBoolean());
  }

  void write(DataOutputStream out) throws IOException {
    for (List<String> list : List.of(loaderNames, libraries, rules, List.of(selfTest))) {
      out.writeInt(list.size());
      for (String text : list) {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
      }
    }
    out.writeBoolean(thorough);
    out.flush();
  }

  private static List<String> readList(DataInputStream in) throws IOException {
    List<String> list = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      list.add(new String(in.readNBytes(in.readInt()), UTF_8));
    }
    return list;
  }
}
