package dev.kiln;

import dev.kiln.internal.cl.FaultyDriver;

/** A real device whose driver calls pass through a {@link FaultyDriver}. */
public record FaultyDevice(Device device, FaultyDriver driver) {
  public static FaultyDevice around(Device real) {
    return around(real, new FaultyDriver(real.driver));
  }

  static FaultyDevice around(Device real, FaultyDriver driver) {
    var platform = new Platform(driver.driver(), real.platform().handle);
    return new FaultyDevice(
        new Device(platform, real.handle(), real.capabilities(), real.id()), driver);
  }

  /** Lets go of what the process keeps for the device, so that any reference left is a leak. */
  public void forget() {
    DriverContext.retireAllOn(device);
  }
}
