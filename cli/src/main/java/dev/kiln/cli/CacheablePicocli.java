package dev.kiln.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import picocli.CommandLine;

/**
 * Copies picocli in a form that the JVM's start-up cache accepts. It is compiled for Java 5, whose
 * class files lack stack maps; the cache leaves those out, and loading them would be a large part
 * of every start. The copy has the same code, with stack maps.
 */
final class CacheablePicocli {
  private CacheablePicocli() {}

  /** Takes the name of the jar to write. */
  public static void main(String[] args) throws IOException, URISyntaxException {
    var source = CommandLine.class.getProtectionDomain().getCodeSource().getLocation().toURI();
    ClassFile classes = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
    var java8 = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);
    ClassTransform upgrade =
        ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
            .andThen((type, part) -> type.with(part instanceof ClassFileVersion ? java8 : part));
    try (var in = new ZipFile(Path.of(source).toFile());
        var out = new ZipOutputStream(Files.newOutputStream(Path.of(args[0])))) {
      for (ZipEntry entry : Collections.list(in.entries())) {
        if (entry.getName().startsWith("picocli/") && entry.getName().endsWith(".class")) {
          byte[] original = in.getInputStream(entry).readAllBytes();
          out.putNextEntry(new ZipEntry(entry.getName()));
          out.write(classes.transformClass(classes.parse(original), upgrade));
        }
      }
    }
  }
}
