package dev.kiln;

import dev.kiln.source.Expansion;
import dev.kiln.source.Source;
import dev.kiln.source.SourceException;
import java.nio.IntBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a program's own type names stand for.
 *
 * <p>Drivers report a parameter's type as it is written, and several accept an argument of any size
 * for a typedef or struct. Only the device's compiler knows the truth, so it is given the program
 * again with one more kernel, which writes down the answers. That kernel runs in a context of its
 * own, where it neither waits for the user's commands nor shows in their trace.
 */
final class TypeProbe {
  /**
   * What a type name stands for.
   *
   * @param handleType OpenCL's name for it if it is an image or sampler, or else empty
   */
  record Meaning(@Nullable Type<?> type, String handleType) {
    static final Meaning UNKNOWN = new Meaning(null, "");
  }

  /** The probe counts the first six from 1. */
  private static final List<String> HANDLE_TYPES =
      List.of(
          "sampler_t",
          "image2d_t",
          "image3d_t",
          "image1d_t",
          "image1d_array_t",
          "image2d_array_t",
          "image1d_buffer_t",
          "image2d_depth_t",
          "image2d_array_depth_t");

  private final Map<String, Meaning> answers = new HashMap<>();

  Meaning[] resolve(Program program, List<Parameter> parameters) {
    var meanings = new Meaning[parameters.size()];
    for (int i = 0; i < meanings.length; i++) {
      Meaning plain = plainMeaning(parameters.get(i), program.device());
      meanings[i] = plain != null ? plain : ask(program, parameters.get(i));
    }
    return meanings;
  }

  /** The meaning, if no compiler is needed for it. */
  private static @Nullable Meaning plainMeaning(Parameter parameter, Device device) {
    String name = parameter.typeName();
    Type<?> type = Type.named(name).orElse(null);
    if (type != null) {
      return new Meaning(type, "");
    }
    if (name.endsWith("*")) {
      return new Meaning(device.capabilities().addressBits() == 64 ? Type.ULONG : Type.UINT, "");
    }
    if (name.isEmpty() || name.equals("void")) {
      return Meaning.UNKNOWN;
    }
    return HANDLE_TYPES.contains(name) ? new Meaning(null, name) : null;
  }

  private synchronized Meaning ask(Program program, Parameter parameter) {
    String name = parameter.typeName();
    if (answers.isEmpty()) {
      Set<String> all = ownTypes(program);
      describe(program, all); // One build for all, unless an incomplete type spoils it.
      if (all.size() == 1) {
        answers.putIfAbsent(name, Meaning.UNKNOWN);
      }
    }
    if (!answers.containsKey(name)) {
      describe(program, Set.of(name));
    }
    return answers.computeIfAbsent(name, _ -> Meaning.UNKNOWN);
  }

  private static Set<String> ownTypes(Program program) {
    Set<String> names = new TreeSet<>(); // In any process the same text, for the disk cache.
    for (List<Parameter> parameters : program.built.signatures.values()) {
      for (Parameter parameter : parameters) {
        if (plainMeaning(parameter, program.device()) == null) {
          names.add(parameter.typeName());
        }
      }
    }
    return names;
  }

  /** Adds the answers for these types, unless the compiler refuses or there is no text. */
  private void describe(Program program, Set<String> names) {
    Source source = program.source;
    Expansion expansion = program.expansion;
    if (source == null || expansion == null) {
      return;
    }
    var questions = new StringBuilder();
    for (String name : names) {
      questions.append("KILN_DESCRIBE(").append(name).append(") ");
    }
    Source probe =
        Source.resource(TypeProbe.class, "type-probe.cl")
            .define("KILN_QUESTIONS", questions.toString());
    String text = expansion.text() + "\n" + probe.expand().text();
    try (Context own = Context.open(program.context.devices()).on(program.device())) {
      Buffer<int[]> words = own.allocate(Type.INT, (2L + Scalar.values().length) * names.size());
      own.build(Source.of(source.name(), text).options(source.options()))
          .kernel("kiln_type_probe")
          .bind(words)
          .over(1)
          .run();
      IntBuffer answer = IntBuffer.wrap(words.toArray());
      for (String name : names) {
        answers.put(name, read(name, answer));
      }
    } catch (BuildException | SourceException refused) {
      // The driver is left to check these arguments.
    }
  }

  private static Meaning read(String name, IntBuffer answer) {
    int size = answer.get();
    int handle = answer.get();
    Type<?> type = size > 0 ? Type.opaque(name, size) : null;
    for (Scalar scalar : Scalar.values()) {
      int lanes = answer.get();
      Type<?> match = Type.named(scalar.typeName).orElseThrow().vector(Math.max(1, lanes));
      type = lanes > 0 && match.byteSize() == size ? match : type;
    }
    return handle > 0 ? new Meaning(null, HANDLE_TYPES.get(handle - 1)) : new Meaning(type, "");
  }
}
