package dev.kiln.ops.device;

import dev.kiln.Buffer;
import dev.kiln.internal.ir.Kind;
import dev.kiln.ops.tree.Pass;
import dev.kiln.ops.tree.Pass.Algorithm;
import dev.kiln.ops.work.Data;
import org.jspecify.annotations.Nullable;

/**
 * Runs a map, a scan or a filter. For each piece it starts the upload, learns what the piece before
 * added up to, launches, and only then fetches that piece's output; so all three overlap.
 */
final class OutputWriter {
  /** How many uints each chunk of a serial scan uses to tell later chunks its total. */
  private static final int POSTS = 6;

  private final PieceFeed feed;
  private final PassResources resources;
  private final Tiling tiling;
  private final Data output;
  private final boolean filters;
  private final boolean inPlace;
  private final Kind carried;

  /** Where a launch leaves its total. A map has none. */
  private final @Nullable Buffer<?> finish;

  /** The word that precedes the next piece, and the elements written before it. */
  private long carry;

  private long written;

  OutputWriter(PieceFeed feed, Pass pass, Data output) {
    this.feed = feed;
    this.output = output;
    resources = feed.resources;
    tiling = feed.kernels.tiling;
    filters = Tiling.filters(pass);
    inPlace = PassResources.isUsable(output);
    carried = filters ? Kind.UINT : pass.kind();
    carry = pass.hasMonoid() ? pass.monoid().identity() : 0;
    finish = pass.algorithm() == Algorithm.MAP ? null : resources.allocate(carried, 1);
  }

  /** Returns the number of elements in the result. */
  long run() {
    feed.next();
    Buffer<?> out = launch();
    boolean more = true;
    while (more) {
      Buffer<?> done = out;
      long at = written;
      long count = feed.count;
      more = feed.next();
      if (finish != null && (more || filters)) {
        long total = PassResources.words(finish, carried)[0];
        count = filters ? total : count;
        carry = filters ? 0 : total;
      }
      written += count;
      if (more) {
        out = launch();
      }
      long fitting = Math.min(count, output.length() - at);
      if (!inPlace && fitting > 0) {
        PassResources.copyOut(done, fitting, output, at);
      }
    }
    return written;
  }

  private Buffer<?> launch() {
    boolean appends = filters && inPlace;
    Buffer<?> out = appends ? resources.whole(output) : feed.outputFor(output);
    int span = tiling.span(feed.count);
    if (finish == null) {
      feed.launch("map", feed.runs(span), span, out);
      return out;
    }
    Number start = carried.argument(carry);
    long at = appends ? written : 0;
    long room = out.length();
    try (var own = new PassResources(resources.context)) {
      if (tiling.serial) {
        span = feed.count <= 4 * tiling.chunk ? feed.count : tiling.chunk;
        int runs = feed.runs(span);
        Buffer<?> board = runs == 1 ? null : own.zeros(Kind.UINT, 2 + (long) POSTS * runs);
        feed.launch("scan_chunks", runs, start, finish, out, at, room, span, board);
      } else if (tiling.chained > 0 && feed.count >= tiling.chained) {
        int tiles = feed.runs(tiling.tile());
        long words = 1 + (long) tiles * Math.ceilDiv(carried.bytes(), Integer.BYTES);
        feed.launch(
            "scan_chained", tiles, start, finish, out, at, room, own.zeros(Kind.ULONG, words));
      } else {
        int runs = feed.runs(span);
        Buffer<?> partials = runs == 1 ? null : own.allocate(carried, runs);
        if (partials != null) {
          feed.launch("fold", runs, span, partials);
        }
        feed.launch("scan_runs", runs, start, finish, out, at, room, span, partials);
      }
    }
    return out;
  }
}
