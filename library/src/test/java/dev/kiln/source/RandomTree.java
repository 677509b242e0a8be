package dev.kiln.source;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Writes a tree of headers that include each other in all the ways that C allows. */
final class RandomTree {
  private static final int HEADERS = 6;
  private static final String PRELUDE =
      """
      #define XSTR(x) #x
      #define STR(x) XSTR(x)
      #define XCAT(a, b) a ## b
      #define CAT(a, b) XCAT(a, b)
      #define FIRST(a, ...) a
      #define HAS(x) __has_include(x)
      #define PICK 5
      """;

  private final Random random;
  private final boolean[] guarded = new boolean[HEADERS];
  private int words;
  private int current;

  RandomTree(long seed) {
    random = new Random(seed);
  }

  /** Writes {@code main.cl}, and headers in {@code first} and {@code second}. */
  Path write(Path root, Path first, Path second) throws IOException {
    for (int i = 0; i < HEADERS; i++) {
      guarded[i] = random.nextInt(3) > 0;
    }
    for (current = 0; current < HEADERS; current++) {
      String name = "h" + current + ".h";
      String text = block(2);
      if (guarded[current]) {
        text =
            pick(
                    "#pragma once\n%2$s",
                    "/* c */\n#ifndef G%1$d\n#define G%1$d\n%2$s#endif // G\n",
                    "#if !defined(G%1$d)\n#define G%1$d 1\n%2$s#else\nagain\n#endif\ntail\n")
                .formatted(current, text);
      }
      save(second.resolve(name), text);
      if (random.nextInt(4) == 0) {
        save(first.resolve(name), "wrapper\n#include_next <" + name + ">\n__LINE__\n");
      }
    }
    current = -1;
    return save(root.resolve("main.cl"), PRELUDE + block(3) + block(3));
  }

  private Path save(Path file, String text) throws IOException {
    String saved = pick("", "", "\uFEFF") + (random.nextBoolean() ? text : text.stripTrailing());
    return Files.writeString(file, saved.replace("\n", pick("\n", "\n", "\r\n", "\r")));
  }

  private String block(int depth) {
    var text = new StringBuilder();
    for (int i = random.nextInt(1, 5); i > 0; i--) {
      text.append(statement(depth)).append('\n');
    }
    return text.toString();
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth > 0 ? 14 : 10)) {
      case 0, 1 -> "w" + words++ + " __LINE__ A B " + pick("", "", "", "", "", "__FILE__");
      case 2, 3, 4 -> include();
      case 5 -> redefine(pick("A", "B"), pick("0", "1", "2", "(B + 1)", "-1", "VENDOR", "1u"));
      case 6 -> pick("#undef A", "#undef B", "#undef EXT", redefine("PICK", pick("4", "5")));
      case 7 ->
          pick(
              "/* \n#include \"no.h\"\n*/",
              "// spliced \\\n#include \"no.h\"",
              "\"/*\" '\"' \"\\\"//\"",
              "#if 0\ndon't\n#include \"no.h\"\n#endif",
              "/\\\n* \n#endif *\\\n/");
      case 8 -> pick("#line 100", "#line 7 \"made/up.cl\"", "#line PICK", "w", "w");
      case 9 ->
          pick("#ifdef RARE\n#include \"no.h\"\n#endif", "__LINE__", "__LINE__", pushAndPop());
      default ->
          pick("#if " + test(2), "#if " + test(2), "#ifdef " + name(), "#ifndef " + name())
              + "\n"
              + block(depth - 1)
              + (random.nextInt(3) == 0 ? "#elif " + test(1) + "\n" + block(depth - 1) : "")
              + (random.nextBoolean() ? "#else\n" + block(depth - 1) : "")
              + "#endif";
    };
  }

  private static String pushAndPop() {
    return "#pragma push_macro(\"A\")\n#undef A\n#pragma pop_macro(\"A\")";
  }

  private static String redefine(String macro, String value) {
    return "#undef " + macro + "\n#define " + macro + " " + value;
  }

  private String include() {
    int target = random.nextInt(HEADERS);
    if (target <= current && !guarded[target]) {
      return "w" + words++;
    }
    return pick(
            "#include \"h%d.h\"",
            "  #  include <h%d.h> // c",
            "/* a\n b */ #inc\\\nlude /* c\n */ \"h%d.h\"",
            "%%:include STR(h%d.h)",
            "#include FIRST(<h%d.h>, 1, 2)",
            current < 4 ? "#include STR(CAT(h, PICK).h) // %d" : "#include <./h%d.h>")
        .formatted(target);
  }

  private String name() {
    return pick("A", "B", "EXT", "VENDOR", "OTHER", "G" + random.nextInt(HEADERS));
  }

  private String test(int depth) {
    return switch (random.nextInt(depth > 0 ? 9 : 4)) {
      case 0 -> pick("defined(%s)", "defined %s").formatted(name());
      case 1 -> pick("A", "B", "VENDOR", "EXT", "__OPENCL_VERSION__ >= 200");
      case 2 -> pick("0", "1", "2", "0x10", "-1", "'a'", "PICK", "3u");
      case 3 ->
          pick("__has_include(<h1.h>)", "HAS(\"absent.h\")", "VENDOR == 2", "defined(EXT)", "A");
      case 4 -> pick("!", "!", "~", "-") + "(" + test(depth - 1) + ")";
      case 5 -> "(" + test(depth - 1) + " ? " + test(depth - 1) + " : " + test(depth - 1) + ")";
      default ->
          test(depth - 1)
              + pick(" && ", " || ", " && ", " || ", " == ", " < ", " + ", " & ", " * ")
              + test(depth - 1);
    };
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
