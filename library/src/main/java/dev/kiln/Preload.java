package dev.kiln;

import dev.kiln.internal.cl.Native;
import dev.kiln.internal.device.DeviceSettings;
import dev.kiln.internal.threads.Threads;
import dev.kiln.source.Source;

/**
 * Does on spare cores, while drivers are found and loaded, what a process's first launch would wait
 * for: linking the native call, and loading classes and SHA-256. That is most of a warm start.
 *
 * <p>It has no lambdas, since a JVM's first one takes as long as twenty classes.
 */
final class Preload implements Runnable {
  /** What a program loads up to its first result, in the order that it needs them. */
  private static final String CLASSES =
      """
      internal.cl.NoHandlersThread internal.cl.Call internal.cl.Driver internal.cl.Query
      internal.device.ClPlatform Version internal.device.Answers internal.device.Overrides
      internal.device.CapabilityReader Capabilities internal.device.ClDevice
      internal.device.SubDevices internal.cl.DivisionHandler internal.discovery.DriverReports
      DriverReport Context internal.device.DriverContext internal.runtime.Workspace
      internal.runtime.Holdings internal.runtime.Scheduler internal.runtime.Turns
      internal.runtime.Allocation internal.runtime.BufferPool internal.runtime.IdleMemory
      internal.runtime.SvmStorage internal.runtime.Staging OpenProgram
      internal.runtime.DeviceQueues internal.runtime.QueueSet Type Scalar internal.types.Payload
      Buffer internal.runtime.Slice internal.runtime.Fence internal.runtime.SubBuffers
      internal.runtime.Lease internal.transfer.Transfers internal.transfer.DirectAccess
      internal.device.PinnedMemory internal.threads.Copies internal.runtime.Queue Program
      internal.program.ProgramCache internal.program.ProgramBuilder internal.device.DriverIdentity
      internal.program.DriverOptions internal.program.DiskSlot internal.program.ProgramEntry
      internal.program.BuildRequest Parameter Access internal.program.Compiler
      internal.program.BuiltProgram Kernel internal.launch.SmallGroups internal.launch.DriverKernel
      Argument Launch TypeProbe Local internal.program.Signatures
      internal.program.PrivateArrays internal.launch.Range internal.launch.PoclLimits internal.launch.LocalSizes
      """;

  private final boolean linksCall;

  private Preload(boolean linksCall) {
    this.linksCall = linksCall;
  }

  /** Starts, if there is a core to spare and drivers will be loaded. */
  static void start(DeviceSettings settings) {
    // Asking initialises the foreign API's core, whose cycles two threads could deadlock in.
    if (Runtime.getRuntime().availableProcessors() > 1 && settings.obstacle() == null) {
      Threads.named("link").start(new Preload(true));
      Threads.named("preload").start(new Preload(false));
    }
  }

  @Override
  public void run() {
    if (linksCall) {
      Native.linkCall();
      return;
    }
    Native.linkAccesses();
    var _ = Source.of("").expand().digest();
    try {
      loadClasses();
    } catch (ClassNotFoundException | LinkageError trimmed) {
      // A program that was shrunk or undeployed has no use for them.
    }
  }

  /** Initialises none, since two threads that do so in different orders can deadlock. */
  static void loadClasses() throws ClassNotFoundException {
    for (String name : CLASSES.replace('\n', ' ').split(" ", 0)) {
      String whole = Preload.class.getPackageName() + "." + name;
      Class<?> type = Class.forName(whole, false, Preload.class.getClassLoader());
      var _ = type.getConstructors(); // This makes the JVM verify it.
    }
  }
}
