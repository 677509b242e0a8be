package dev.kiln.cli.devices;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.requireReason;
import static dev.kiln.fuzz.Target.texts;

import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A profile is refused, or can be ranked and is written as one that reads the same. */
public final class ProfileTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return texts(
        """
        <?xml version="1.0" encoding="UTF-8"?>
        <profile><version>LibreOffice v1</version><!-- c -->
         <device><type>opencl</type><name>A &amp; <![CDATA[B]]></name><driver>&#49;</driver>
          <time>1.5e3</time><errors>false</errors></device>
         <device><type>native</type><time>max</time><errors>true</errors></device>
        </profile>
        """);
  }

  @Override
  public void check(byte[] input) throws IOException {
    LibreOfficeProfile profile;
    try {
      profile = read(input);
    } catch (IOException e) {
      requireReason(e);
      return;
    }
    require(!profile.rank(List.of(), _ -> Optional.empty()).rows().isEmpty(), "Java is ranked");
    byte[] written = profile.toXml();
    require(Arrays.equals(read(written).toXml(), written), "a profile reads back");
  }

  private static LibreOfficeProfile read(byte[] xml) throws IOException {
    return LibreOfficeProfile.read(Fixtures.file("profile.xml", xml));
  }
}
