package dev.kiln.parallel.device;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Type;
import dev.kiln.parallel.code.Interval;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Host data that stays on a device between calls. It goes there when a call first uses it, and what
 * calls wrote comes back when it is fetched. Not thread-safe.
 */
public final class KeptData {
  private static final int BOUND_LAUNCHES = 16;

  /** One array or segment, and where its byte 0 lies in its holder's buffer. */
  record Member(HostData data, Holder holder, long origin) {}

  /** What was kept as one argument: an array, a segment, or the rows of an array of arrays. */
  static final class Holder {
    private final List<Member> members = new ArrayList<>();
    private long bytes;
    private @Nullable Buffer<byte[]> buffer;
    private boolean isCurrent;

    /** The bytes of the buffer that calls may have written. */
    Interval written = Interval.EMPTY;

    /** The buffer, up to date. */
    Buffer<byte[]> in(Context context) {
      if (buffer == null) {
        buffer = context.allocateUninitialized(Type.UCHAR, Math.max(1, bytes));
      }
      if (!isCurrent) {
        upload(members, buffer);
        isCurrent = true;
      }
      return buffer;
    }

    Interval all() {
      return new Interval(0, bytes - 1);
    }

    /** Makes the host's data the only copy that counts. */
    void withdraw() {
      download(members);
      written = Interval.EMPTY;
      isCurrent = false;
    }

    private static void upload(List<Member> some, Buffer<byte[]> buffer) {
      var strips = new Strips();
      for (Member member : some) {
        member.data.refresh();
        strips.add(member.data, member.data.all(), member.origin, 1);
      }
      strips.upload(buffer);
    }

    private void download(List<Member> some) {
      if (buffer == null || written.isEmpty()) {
        return;
      }
      var strips = new Strips();
      for (Member member : some) {
        if (!member.data.memory.isReadOnly()) {
          Interval own = written.shifted(-member.origin).meet(member.data.all());
          strips.add(member.data, own, member.origin, 1);
        }
      }
      strips.download(buffer);
      for (Member member : some) {
        member.data.publish();
      }
      written = some.size() == members.size() ? Interval.EMPTY : written;
    }
  }

  private final List<Holder> holders = new ArrayList<>();
  private final IdentityHashMap<Object, Member> members = new IdentityHashMap<>();
  private final List<Member> segments = new ArrayList<>();

  /** Recent launches on this data alone. They stay bound, since a scope repeats its calls. */
  private final List<DeviceLaunch> bound = new ArrayList<>();

  public KeptData(Object... data) {
    for (Object given : data) {
      var holder = new Holder();
      for (Object leaf : leavesOf(given)) {
        if (!members.containsKey(leaf)) {
          add(new HostData(leaf), holder);
        }
      }
      holders.add(holder);
    }
  }

  private void add(HostData data, Holder holder) {
    if (!overlapping(data).isEmpty()) {
      throw new IllegalArgumentException(
          data.memory + " overlaps other kept data; keep only the whole");
    }
    long start = Math.ceilDiv(holder.bytes, Strips.ALIGNMENT) * Strips.ALIGNMENT;
    var member = new Member(data, holder, start + data.memory.address() % Strips.ALIGNMENT);
    holder.bytes = member.origin + data.memory.byteSize();
    holder.members.add(member);
    members.put(data.owner, member);
    if (data.owner instanceof MemorySegment) {
      segments.add(member);
    }
  }

  private static List<Object> leavesOf(@Nullable Object given) {
    if (given != null && HostData.isOne(given)) {
      return new ArrayList<>(List.of(given));
    }
    if (given instanceof Object[] rows && rows.getClass().componentType().isArray()) {
      List<Object> leaves = new ArrayList<>();
      for (Object row : rows) {
        leaves.addAll(row == null ? List.of() : leavesOf(row));
      }
      return leaves;
    }
    throw new IllegalArgumentException(
        "only arrays of primitives, arrays of those, and memory segments can be kept, not "
            + (given == null ? null : given.getClass().getSimpleName()));
  }

  /** An earlier launch, made ready to run with these values, or null if none fits. */
  public @Nullable DeviceLaunch rebound(
      Translation translation, @Nullable Object[] values, Interval[] range) {
    for (int i = bound.size() - 1; i >= 0; i--) {
      if (bound.get(i).rebind(translation, values, range)) {
        return bound.get(i);
      }
    }
    return null;
  }

  /** Runs an earlier launch again, if one is just like this call. It allocates nothing. */
  public boolean repeat(
      Object body, boolean relaxed, int dimensions, long width, long height, long depth) {
    for (int i = bound.size() - 1; i >= 0; i--) {
      if (bound.get(i).repeats(body, relaxed, dimensions, width, height, depth)) {
        bound.get(i).run();
        return true;
      }
    }
    return false;
  }

  /** Takes over a launch that has run, and closes it when it is of no more use. */
  public void adopt(DeviceLaunch launch) {
    if (!launch.usesOnlyKeptData()) {
      launch.close();
      return;
    }
    bound.add(launch);
    if (bound.size() > BOUND_LAUNCHES) {
      bound.removeFirst().close();
    }
  }

  /** The member that is this very array or segment. */
  @Nullable Member member(Object owner) {
    return members.get(owner);
  }

  /** The members that have a byte in common with some data. */
  List<Member> overlapping(HostData data) {
    List<Member> found = new ArrayList<>(0);
    Member same = members.get(data.owner);
    if (same != null) {
      found.add(same);
      return found;
    }
    for (Member member : data.owner instanceof MemorySegment ? members.values() : segments) {
      if (member.data.overlaps(data)) {
        found.add(member);
      }
    }
    return found;
  }

  /** Brings what calls wrote into these arrays. */
  public void fetch(Object data) {
    for (var entry : byHolder(data).entrySet()) {
      entry.getKey().download(entry.getValue());
    }
  }

  /** Replaces the device's copy of these arrays. With a context, it makes one if there is none. */
  public void send(Object data, @Nullable Context context) {
    for (var entry : byHolder(data).entrySet()) {
      Holder holder = entry.getKey();
      if (entry.getValue().size() == holder.members.size()) {
        holder.written = Interval.EMPTY;
      }
      if (holder.isCurrent) {
        Holder.upload(entry.getValue(), Objects.requireNonNull(holder.buffer));
      } else if (context != null) {
        var _ = holder.in(context);
      }
    }
  }

  private Map<Holder, List<Member>> byHolder(Object data) {
    var found = new IdentityHashMap<Holder, List<Member>>();
    var seen = new IdentityHashMap<Object, Object>();
    for (Object leaf : leavesOf(data)) {
      Member member = members.get(leaf);
      if (member == null) {
        throw new IllegalArgumentException(
            "this " + leaf.getClass().getSimpleName() + " is not among the kept data");
      }
      if (seen.put(leaf, leaf) == null) {
        found.computeIfAbsent(member.holder, _ -> new ArrayList<>()).add(member);
      }
    }
    return found;
  }

  /** Fetches everything, so that the JVM can work on it. */
  public void withdraw() {
    for (Holder holder : holders) {
      holder.withdraw();
    }
  }

  /** Frees the device's copies, without fetching them. */
  public void drop() {
    while (!bound.isEmpty()) {
      bound.removeLast().close();
    }
    for (Holder holder : holders) {
      if (holder.buffer != null) {
        holder.buffer.close();
      }
      holder.buffer = null;
      holder.isCurrent = false;
      holder.written = Interval.EMPTY;
    }
  }

  /** Whether a device holds the only copy of some result. */
  public boolean hasUnfetched() {
    return holders.stream().anyMatch(holder -> !holder.written.isEmpty());
  }

  /** Whether a device has room for all of it. */
  public boolean fits(Device device) {
    long total = 0;
    long largest = 0;
    for (Holder holder : holders) {
      total += holder.bytes;
      largest = Math.max(largest, holder.bytes);
    }
    return Shipment.load(device, largest, total) <= 1;
  }
}
