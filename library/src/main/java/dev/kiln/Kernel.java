package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Native;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.launch.DriverKernel;
import dev.kiln.internal.launch.SmallGroups;
import dev.kiln.internal.program.TypeMeaning;
import dev.kiln.internal.runtime.Scheduler;
import dev.kiln.internal.runtime.Slice;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A kernel function on one device. It holds no arguments, so any number of threads can {@link
 * #bind} and launch it at once.
 *
 * <p>Numbers are converted by one rule, here, in {@code Buffer.fill} and in a struct's fields. A
 * floating value is refused for an integer type, and if rounding would make it infinite. A whole
 * number must be held exactly, so 2049 is no {@code half}. An integer of the parameter's own width
 * passes as its bits, so -1 is the largest {@code uint}.
 *
 * <p>A {@code void*} takes any buffer, and plain numbers may stand for a whole number of structs.
 * Among a struct's fields, a signed integer serves for an unsigned one, and a {@code half} for a
 * {@code ushort}. Of a union, or a struct with an unnamed union, only the size is compared. Only
 * the driver checks pointers to incomplete types and the named types of SPIR-V. Where it cannot
 * name a module's parameters, they go by position.
 */
public final class Kernel {
  private static final int PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = 0x1185;

  final Program program;

  final DriverKernel inDriver;

  /** Whether its runs may affect others outside any buffer. It is set with {@link #meanings}. */
  boolean hasSideEffects;

  final SmallGroups smallGroups = new SmallGroups();
  private final List<Parameter> parameters;
  private final boolean programHasVariables;

  /** What the driver now has for each parameter, so that a launch sets only what differs. */
  private final Argument[] current;

  private boolean hasSvmAddresses;

  /** What the parameters' type names stand for, once somebody has asked. */
  private volatile TypeMeaning @Nullable [] meanings;

  Kernel(Program program, String symbol, List<Parameter> parameters) {
    this.program = program;
    this.parameters = parameters;
    inDriver = new DriverKernel(program.built, program.expansion, symbol);
    program.context.workspace.holdings.owned.add(inDriver);
    ClDevice device = inDriver.device;
    programHasVariables =
        device.isAtLeast(2, 0)
            && device
                    .info(Call.GET_PROGRAM_BUILD_INFO, program.built.handle, device.handle())
                    .number(PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE)
                    .orElse(0)
                > 0;
    current = new Argument[parameters.size()];
    for (int i = 0; i < current.length; i++) {
      current[i] = new Argument(parameters.get(i), TypeMeaning.UNKNOWN);
    }
  }

  /** The function's name. */
  public String name() {
    return inDriver.name;
  }

  /** The function's parameters, in order. */
  public List<Parameter> parameters() {
    return parameters;
  }

  /**
   * The type of a parameter's value, or of the elements that it points to, with typedefs resolved.
   * A struct is held as its bytes, and has its {@link Type#fields}. It is empty for {@code void},
   * images, samplers and incomplete types, and where the driver does not tell.
   */
  public Optional<Type<?>> typeOf(int parameter) {
    return Optional.ofNullable(meanings()[parameter].type());
  }

  /**
   * Gets ready for a first launch. This may build a program, so call it without the scheduler's
   * lock.
   */
  TypeMeaning[] meanings() {
    TypeMeaning[] known = meanings;
    if (known == null) {
      known = new TypeProbe(program.built).resolve(program, parameters);
      boolean prints = program.expansion == null || program.expansion.text().contains("printf");
      if (prints) {
        program.context.workspace.scheduler.prints = true;
      }
      hasSideEffects = prints || programHasVariables;
      meanings = known;
    }
    return known;
  }

  /** The device that it runs on. */
  public Device device() {
    return program.context.device();
  }

  /** The most work-items that a work-group of this kernel can have. */
  public long maxWorkGroupSize() {
    return inDriver.maxWorkGroupSize();
  }

  /** The bytes of local memory that the kernel itself declares. */
  public long localMemory() {
    return inDriver.localMemory;
  }

  /** The bytes of private memory that each work-item needs at least, as the driver counts them. */
  public long privateMemory() {
    return inDriver.privateMemory;
  }

  /**
   * A launch with one argument for each parameter: a number for a scalar, an array for a vector, a
   * record for a struct, a {@link Buffer} or null for a pointer, a {@link Local} for local memory,
   * an {@link Image} or a {@link Sampler}. A floating value is rounded to a floating parameter's
   * type; a whole number must fit exactly.
   *
   * <p>If a parameter's type is the program's own, the first call has the device's compiler
   * describe it, which takes one more build, and up to three for a struct.
   *
   * @throws IllegalArgumentException naming the parameter, if an argument does not fit
   */
  public Launch bind(@Nullable Object @Nullable ... arguments) {
    // A lone null arrives as the array itself.
    return new Launch(this, arguments == null ? new @Nullable Object[1] : arguments);
  }

  /** The signature, as in OpenCL C. */
  @Override
  public String toString() {
    String list = parameters.toString();
    return name() + "(" + list.substring(1, list.length() - 1) + ")";
  }

  /** Gives the driver an argument, unless it has it already. Call with the scheduler's lock. */
  @SuppressWarnings("IfChainToSwitch") // As in Argument.
  void set(int index, Argument argument, Scheduler scheduler) {
    if (current[index].hasSameValue(argument)) {
      return;
    }
    current[index].forget();
    long scratch = scheduler.valueAddress();
    Object value = argument.value;
    if (value instanceof Scalar scalar) {
      scalar.put(Native.MEMORY, scratch, argument.bits);
      set(index, scalar.bytes, scratch);
    } else if (value instanceof Slice buffer) {
      boolean tooLarge =
          argument.parameter.kind() == Parameter.Kind.CONSTANT
              && buffer.liesInMoreThan(device().capabilities().maxConstantBuffer());
      long memory = buffer.kernelHandle(tooLarge || argument.bits != 0);
      Native.MEMORY.set(JAVA_LONG, scratch, memory);
      set(index, Long.BYTES, scratch);
    } else if (value instanceof Local local) {
      set(index, local.type().byteSize(local.length()), 0);
    } else if (value instanceof Sampler sampler) {
      Native.MEMORY.set(
          JAVA_LONG, scratch, inDriver.handleOf(sampler, program.context.workspace.driverContext));
      set(index, Long.BYTES, scratch);
    } else if (value instanceof byte[] bytes) {
      try (Arena arena = Arena.ofConfined()) {
        set(index, bytes.length, arena.allocateFrom(JAVA_BYTE, bytes).address());
      }
    } else {
      set(index, Long.BYTES, 0);
    }
    current[index].copyValue(argument);
  }

  private void set(int index, long bytes, long address) {
    int status =
        inDriver.device.driver.call4(Call.SET_KERNEL_ARG, inDriver.handle, index, bytes, address);
    if (status == Cl.INVALID_ARG_SIZE) {
      throw new IllegalArgumentException(
          name() + ": " + parameters.get(index) + " does not take " + bytes + " bytes");
    }
    inDriver.device.check(Call.SET_KERNEL_ARG, status);
  }

  /** Tells the driver where pointers in the arguments may lead. Call with the scheduler's lock. */
  void setSvmAddresses(long[] addresses) {
    try (Arena arena = Arena.ofConfined()) {
      var list = arena.allocateFrom(JAVA_LONG, addresses);
      hasSvmAddresses = true;
      inDriver.device.call(
          Call.SET_KERNEL_EXEC_INFO,
          inDriver.handle,
          Cl.KERNEL_EXEC_INFO_SVM_PTRS,
          list.byteSize(),
          list.address());
    }
  }

  /** The addresses may since have been freed, and OpenCL takes no empty list, so start afresh. */
  void forgetSvmAddresses() {
    if (hasSvmAddresses) {
      long fresh = inDriver.create();
      inDriver.device.release(Call.RELEASE_KERNEL, inDriver.handle);
      inDriver.handle = fresh;
      hasSvmAddresses = false;
      for (Argument argument : current) {
        argument.forget();
      }
    }
  }

  void release() {
    program.context.workspace.holdings.release(inDriver);
  }
}
