package dev.kiln.cli.devices;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Device;
import dev.kiln.Engine;
import dev.kiln.cli.devices.Standings.Row;
import dev.kiln.select.Candidate.Status;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UnsupportedEncodingException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * LibreOffice's {@code opencl_profile.xml}. Its times are seconds or microseconds, depending on the
 * build that wrote it, so they are compared only with each other and never stored as scores.
 */
public record LibreOfficeProfile(List<Entry> entries) {
  private static final String VERSION = "LibreOffice v1";
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 32;

  /**
   * One {@code device} element.
   *
   * @param openCl false for the {@code native} entry, for which Java stands
   * @param time infinite for {@code max}, which marks a device as unusable
   */
  public record Entry(boolean openCl, String name, String driver, double time, boolean errors) {
    private boolean describes(Engine engine) {
      return engine instanceof Device device
          ? openCl
              && name.equals(device.capabilities().name())
              && driver.equals(device.capabilities().driverVersion())
          : !openCl;
    }
  }

  /** Reads a file; the exception says what is wrong with it. */
  public static LibreOfficeProfile read(Path file) throws IOException {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw new IOException("it is larger than the limit of " + MAX_BYTES + " bytes");
    }
    Element root = parse(bytes);
    if (!root.getTagName().equals("profile")) {
      throw new IOException("its root element is <" + root.getTagName() + ">, not <profile>");
    }
    String version = text(root, "version").orElse("").strip();
    if (!version.equals(VERSION)) {
      throw new IOException("its version is \"" + version + "\", not \"" + VERSION + "\"");
    }
    List<Entry> entries = new ArrayList<>();
    for (Element device : children(root, "device")) {
      entries.add(entry(device, "device " + (entries.size() + 1)));
    }
    return new LibreOfficeProfile(entries);
  }

  private static Element parse(byte[] bytes) throws IOException {
    try {
      var factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler()); // The standard one prints as well as throws.
      return builder.parse(new ByteArrayInputStream(bytes)).getDocumentElement();
    } catch (SAXParseException e) {
      throw new IOException("line " + e.getLineNumber() + ": " + e.getMessage(), e);
    } catch (UnsupportedEncodingException e) {
      throw new IOException("it names the unknown encoding " + e.getMessage(), e);
    } catch (SAXException | ParserConfigurationException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Entry entry(Element device, String which) throws IOException {
    String type = text(device, "type").orElse("").strip();
    if (!type.equals("opencl") && !type.equals("native")) {
      throw new IOException(which + " has the type \"" + type + "\", not opencl or native");
    }
    String time = text(device, "time").orElse("").strip();
    double value;
    try {
      value = time.equals("max") ? Double.POSITIVE_INFINITY : Double.parseDouble(time);
    } catch (NumberFormatException e) {
      value = Double.NaN;
    }
    if (Double.isNaN(value) || value < 0) {
      throw new IOException(which + " has the time \"" + time + "\", not max or a number from 0");
    }
    return new Entry(
        type.equals("opencl"),
        text(device, "name").orElse(""),
        text(device, "driver").orElse(""),
        value,
        !text(device, "errors").orElse("true").strip().equals("false"));
  }

  private static Optional<String> text(Element parent, String name) {
    return children(parent, name).stream().findFirst().map(Element::getTextContent);
  }

  private static List<Element> children(Element parent, String name) {
    List<Element> children = new ArrayList<>();
    for (Node node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
      if (node instanceof Element element && element.getTagName().equals(name)) {
        children.add(element);
      }
    }
    return children;
  }

  /**
   * Ranks these devices and Java by the file. Twins take its entries in order, and a device that it
   * lacks cannot win.
   */
  public Standings rank(List<Device> devices, Function<Device, Optional<String>> objections) {
    List<Entry> unused = new ArrayList<>(entries);
    List<Engine> engines = new ArrayList<>(devices);
    engines.add(Engine.JAVA);
    List<Row> rows = new ArrayList<>();
    for (Engine engine : engines) {
      Optional<Entry> entry = unused.stream().filter(e -> e.describes(engine)).findFirst();
      entry.ifPresent(unused::remove);
      Optional<String> objection =
          engine instanceof Device device ? objections.apply(device) : Optional.empty();
      rows.add(
          objection.isPresent() || entry.isEmpty()
              ? Row.out(engine, Status.EXCLUDED, objection.orElse("is not in the profile"))
              : row(engine, entry.get()));
    }
    rows.sort(Comparator.comparingDouble(Row::time));
    for (Entry entry : unused) {
      String reason = "is not on this machine with driver " + entry.driver();
      if (entry.openCl()) {
        rows.add(
            new Row(entry.name().strip(), Optional.empty(), Status.EXCLUDED, entry.time(), reason));
      }
    }
    return new Standings(null, rows);
  }

  private static Row row(Engine engine, Entry entry) {
    if (entry.errors()) {
      return Row.out(engine, Status.FAILED, "had errors in LibreOffice");
    }
    return Double.isFinite(entry.time())
        ? new Row(engine.name(), Optional.of(engine), Status.OK, entry.time(), "")
        : Row.out(engine, Status.EXCLUDED, "is marked as unusable in the profile");
  }

  /**
   * The profile that makes LibreOffice choose as these standings do. It goes by time alone, and
   * lets a device that is missing win, so every device is listed and those that are out get {@code
   * max}. The order is the devices' own, which is what tells twins apart, with Java last.
   */
  public static LibreOfficeProfile of(Standings standings) {
    List<Row> rows = new ArrayList<>(standings.rows());
    rows.removeIf(row -> row.engine().isEmpty());
    rows.sort(Comparator.comparingInt(row -> row.index().orElse(Integer.MAX_VALUE)));
    List<Entry> entries = new ArrayList<>();
    for (Row row : rows) {
      boolean errors = row.status() != Status.OK && row.status() != Status.EXCLUDED;
      boolean inRace = row.isSound() || standings.chosen().equals(Optional.of(row));
      double time = inRace ? row.time() : Double.POSITIVE_INFINITY;
      entries.add(
          row.engine().orElseThrow() instanceof Device device
              ? new Entry(
                  true,
                  device.capabilities().name(),
                  device.capabilities().driverVersion(),
                  time,
                  errors)
              : new Entry(false, "", "", time, errors));
    }
    return new LibreOfficeProfile(entries);
  }

  /** The file's content, laid out as LibreOffice's own. */
  public byte[] toXml() {
    var text = new StringWriter();
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      open(xml, 0, "profile");
      leaf(xml, 1, "version", VERSION);
      for (Entry entry : entries) {
        open(xml, 1, "device");
        leaf(xml, 2, "type", entry.openCl() ? "opencl" : "native");
        if (entry.openCl()) {
          leaf(xml, 2, "name", entry.name());
          leaf(xml, 2, "driver", entry.driver());
        }
        boolean usable = Double.isFinite(entry.time());
        leaf(xml, 2, "time", usable ? BigDecimal.valueOf(entry.time()).toPlainString() : "max");
        leaf(xml, 2, "errors", Boolean.toString(entry.errors()));
        xml.writeCharacters("\n ");
        xml.writeEndElement();
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.close();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return (text + "\n").getBytes(UTF_8);
  }

  private static void open(XMLStreamWriter xml, int depth, String name) throws XMLStreamException {
    xml.writeCharacters("\n" + " ".repeat(depth));
    xml.writeStartElement(name);
  }

  private static void leaf(XMLStreamWriter xml, int depth, String name, String value)
      throws XMLStreamException {
    open(xml, depth, name);
    // XML 1.0 has no way to write most control characters.
    xml.writeCharacters(value.replaceAll("[\\x00-\\x08\\x0B-\\x1F\\uFFFE\\uFFFF]", "\uFFFD"));
    xml.writeEndElement();
  }
}
