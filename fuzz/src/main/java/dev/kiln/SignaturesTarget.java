package dev.kiln;

import static dev.kiln.fuzz.Target.require;

import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import dev.kiln.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Each two bytes choose a parameter's declaration. The driver compiles the kernel, and Kiln must
 * read back what was declared, typedefs resolved.
 */
public final class SignaturesTarget implements Target {
  private static final int MAX_PARAMETERS = 12;
  private static final String TYPES =
      "typedef float3 point; typedef point place; typedef struct { char c; long l; } Pair;"
          + " struct Tag { short s[3]; }; typedef uchar größe;\n";

  /** As it is written, and its size. */
  private static final List<Map.Entry<String, Integer>> ELEMENTS =
      List.of(
          Map.entry("float", 4),
          Map.entry("unsigned int", 4),
          Map.entry("unsigned", 4),
          Map.entry("signed char", 1),
          Map.entry("long int", 8),
          Map.entry("unsigned short int", 2),
          Map.entry("uchar16", 16),
          Map.entry("int3", 16),
          Map.entry("place", 16),
          Map.entry("Pair", 16),
          Map.entry("struct Tag", 6),
          Map.entry("größe", 1));

  private static final List<Map.Entry<String, Parameter.Kind>> FORMS =
      List.of(
          Map.entry("TYPE NAME", Parameter.Kind.VALUE),
          Map.entry("private const TYPE NAME", Parameter.Kind.VALUE),
          Map.entry("global TYPE* NAME", Parameter.Kind.GLOBAL),
          Map.entry("__global const TYPE *restrict NAME", Parameter.Kind.GLOBAL),
          Map.entry("volatile TYPE global NAME[]", Parameter.Kind.GLOBAL),
          Map.entry("constant TYPE* NAME", Parameter.Kind.CONSTANT),
          Map.entry("local TYPE *const NAME", Parameter.Kind.LOCAL));

  private static final List<String> NAMES =
      List.of("x", "step", "length", "_y", "größer", "min", "Z9", "dot", "n", "out", "in", "cl_a");

  @Override
  public List<byte[]> seeds() {
    return List.of(
        new byte[] {0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 0, 7, 1, 8, 2, 9, 3, 10, 0, 11, 2});
  }

  @Override
  public void check(byte[] input) {
    int count = Math.min(MAX_PARAMETERS, input.length / 2);
    List<String> declared = new ArrayList<>();
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      var element = ELEMENTS.get(Math.floorMod(input[2 * i], ELEMENTS.size()));
      var form = FORMS.get(Math.floorMod(input[2 * i + 1], FORMS.size()));
      declared.add(form.getKey().replace("TYPE", element.getKey()).replace("NAME", NAMES.get(i)));
      expected.add(NAMES.get(i) + " " + form.getValue() + " " + element.getValue());
    }
    String text = TYPES + "kernel void k(" + String.join(", ", declared) + ") {}";
    try (Context context = Context.open(Fixtures.device())) {
      Kernel kernel = context.build(Source.of(text)).kernel("k");
      List<String> read = new ArrayList<>();
      for (Parameter parameter : kernel.parameters()) {
        int size = kernel.typeOf(read.size()).map(type -> type.byteSize()).orElse(0);
        read.add(parameter.name() + " " + parameter.kind() + " " + size);
      }
      require(read.equals(expected), declared + " reads as " + expected + ", but as " + read);
    }
  }
}
