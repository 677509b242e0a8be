package dev.kiln.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("once")
class ResourceTest {
  @TempDir static Path root;
  private static Path classes;
  private static Path jar;

  @BeforeAll
  static void buildAModuleThatOpensNothing() throws IOException {
    classes = root.resolve("my classes");
    jar = root.resolve("my app.jar");
    Path module = write("module-info.java", "module app {}");
    Path owner = write("app/Owner.java", "package app; public class Owner {}");
    write("app/k.cl", "#include \"../app/./near.h\"\n#include <far.h>");
    write("app/near.h", "#pragma once\nnearby");
    write("headers/far.h", "#include \"../app/near.h\"\nfaraway");
    tool("javac", module.toString(), owner.toString());
    tool("jar", "-c", "-f", jar.toString(), "-C", classes.toString(), ".");
  }

  private static Path write(String name, String text) throws IOException {
    Files.createDirectories(classes.resolve(name).getParent());
    return Files.writeString(classes.resolve(name), text);
  }

  private static void tool(String name, String... arguments) {
    ToolProvider tool = ToolProvider.findFirst(name).orElseThrow();
    assertThat(tool.run(System.out, System.err, arguments)).isZero();
  }

  private static Source source(ClassLoader loader) throws ClassNotFoundException {
    Class<?> owner = loader.loadClass("app.Owner");
    assertThatThrownBy(Source.resource(owner, "no.cl")::expand)
        .hasMessage("app/no.cl: no such resource");
    Source source =
        Source.resource(owner, "k.cl")
            .includeResources(owner, "first")
            .includeResources(owner, "/headers/");
    assertThat(source.expand().text()).containsOnlyOnce("nearby").contains("faraway");
    return source;
  }

  @Test
  void jarOnTheClassPath() throws Exception {
    try (var loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
      assertThat(source(loader).expand().files()).isEmpty();
    }
  }

  @Test
  void jarOnTheModulePath() throws Exception {
    ModuleLayer boot = ModuleLayer.boot();
    var modules =
        boot.configuration().resolve(ModuleFinder.of(jar), ModuleFinder.of(), Set.of("app"));
    ClassLoader loader = boot.defineModulesWithOneLoader(modules, null).findLoader("app");
    assertThat(source(loader).name()).isEqualTo("app/k.cl");
  }

  @Test
  void resourcesInAFolderAreTrackedLikeFiles() throws Exception {
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
      Source source = source(loader);
      Path near = write("app/near.h", "#pragma once\nedited");
      assertThat(source.expand().text()).contains("edited");
      write("app/first/far.h", "shadowing");
      assertThat(source.expand().text()).contains("shadowing").doesNotContain("faraway");
      assertThat(source.expand().files()).contains(near);
    }
  }
}
