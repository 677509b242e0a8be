package dev.kiln.internal.cl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HexFormat;

/**
 * Makes a SIGFPE handler that lets a kernel go on after an integer division by zero, which on x86
 * is a trap. It offers the signal to the JVM, and steps over the division if that is not Java's.
 *
 * <p>PoCL has such a handler, but version 3's takes Java's divisions too, from the moment that it
 * is installed, and it misjudges the length of some instructions. A Java method cannot be a handler
 * either, since the signal may stop a thread in the middle of compiled code. So the few
 * instructions below are written to a page of memory, as the JVM's own compiler would.
 */
final class DivisionHandler {
  private static final int PAGE = 4096;
  private static final int READ_WRITE = 3;
  private static final int READ_EXECUTE = 5;
  private static final int PRIVATE_ANONYMOUS = 0x22;

  // Where the code expects its data in the page.
  private static final int JVM_HANDLER = 0x80;
  private static final int FORMER_HANDLER = 0x88;
  private static final int LENGTHS = 0x100;

  /** A function of the signal's number, its {@code siginfo_t} and its {@code ucontext_t}. */
  private static final String CODE =
      "f30f1efa" //               endbr64
          + "575652" //           push rdi, rsi, rdx
          + "31c9" //             xor ecx, ecx            The JVM must not abort.
          + "ff1571000000" //     call [JVM_HANDLER]
          + "5a5e5f" //           pop rdx, rsi, rdi
          + "84c0" //             test al, al
          + "7538" //             jnz done
          + "837e0801" //         cmp [rsi + 8], 1        Is si_code FPE_INTDIV?
          + "7533" //             jne other
          + "488b82a8000000" //   mov rax, [rdx + 168]    The division's address.
          + "8a08" //     prefix: mov cl, [rax]
          + "48ffc0" //           inc rax
          + "80c901" //           or cl, 1
          + "80f9f7" //           cmp cl, 0xf7            Its opcode is f6 or f7.
          + "75f3" //             jne prefix
          + "0fb708" //           movzx ecx, word [rax]
          + "81e1c7070000" //     and ecx, 0x7c7          The bits that decide its length.
          + "488d35c0000000" //   lea rsi, [LENGTHS]
          + "0fb60c0e" //         movzx ecx, byte [rsi + rcx]
          + "4801c8" //           add rax, rcx
          + "488982a8000000" //   mov [rdx + 168], rax
          + "c3" //         done: ret
          + "ff2533000000"; // other: jmp [FORMER_HANDLER]

  private DivisionHandler() {}

  /**
   * The address of a new handler, or 0 where none is needed or can be made.
   *
   * @param former the handler that gets all other signals
   */
  static long make(long former) {
    if (!System.getProperty("os.arch").equals("amd64")) {
      return 0;
    }
    SymbolLookup library = Loader.library("libjvm.so").orElse(null);
    MemorySegment jvm =
        library == null ? null : library.find("JVM_handle_linux_signal").orElse(null);
    long page =
        jvm == null ? -1 : Native.libc("mmap", 0, PAGE, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
    if (jvm == null || page == -1) {
      return 0;
    }
    Native.MEMORY.asSlice(page).copyFrom(MemorySegment.ofArray(HexFormat.of().parseHex(CODE)));
    Native.MEMORY.set(JAVA_LONG, page + JVM_HANDLER, jvm.address());
    Native.MEMORY.set(JAVA_LONG, page + FORMER_HANDLER, former);
    Native.MEMORY.asSlice(page + LENGTHS).copyFrom(MemorySegment.ofArray(lengths()));
    return (int) Native.libc("mprotect", page, PAGE, READ_EXECUTE) == 0 ? page : 0;
  }

  /** The bytes that follow the opcode, by the fields of the ModR/M and SIB bytes that matter. */
  private static byte[] lengths() {
    byte[] lengths = new byte[0x800];
    for (int mode = 0; mode < 4; mode++) {
      for (int register = 0; register < 8; register++) {
        for (int base = 0; base < 8; base++) {
          boolean sib = mode != 3 && register == 4;
          boolean absolute = mode == 0 && (sib ? base : register) == 5;
          int displacement = mode == 1 ? 1 : mode == 2 || absolute ? 4 : 0;
          lengths[base << 8 | mode << 6 | register] = (byte) (1 + (sib ? 1 : 0) + displacement);
        }
      }
    }
    return lengths;
  }
}
