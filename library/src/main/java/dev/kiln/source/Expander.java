package dev.kiln.source;

final class Expander {
  private Expander() {}

  static Expanded expand(Recipe recipe) {
    var inputs = new Inputs(recipe.frozen());
    SourceFile file = inputs.read(recipe.root());
    if (file == null) {
      throw new SourceException(recipe.root().name() + ": no such file");
    }
    String line = "#line 1 " + Literals.quote(recipe.root().name()) + "\n";
    String text = String.join("", recipe.defines().values()) + line + file.text();
    return new Expanded(text, new LineMap(), inputs, !text.contains("include"));
  }
}
