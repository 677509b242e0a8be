package dev.kiln.cli;

import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.cli.devices.DeviceListing;
import dev.kiln.cli.io.Session;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "devices", description = "List the OpenCL devices and what they can do.")
final class DevicesCommand implements Subcommand {
  @Option(names = "--full", description = "Show every capability, and the image formats.")
  boolean full;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run(Session session) {
    List<Device> devices = DeviceOption.discover();
    var listing = new DeviceListing(devices, Devices.platforms(), full);
    if (json) {
      listing.printJson(session.out(), Devices.notes());
    } else {
      listing.printText(session.out());
    }
    session.out().flush();
    if (devices.isEmpty()) {
      session.note("there is no OpenCL device");
      DeviceOption.explainAbsence(session);
    } else if (!json) {
      Devices.notes().forEach(session::note);
    }
  }
}
