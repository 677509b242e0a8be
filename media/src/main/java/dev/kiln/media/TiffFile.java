package dev.kiln.media;

import static dev.kiln.media.PictureKind.TIFF;

import dev.kiln.Type;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The pictures of a TIFF. ImageIO decodes those that are lossy, or whose samples need translating.
 */
final class TiffFile implements Decoder {
  /** The compressions that only ImageIO has: three for faxes, and two for JPEG. */
  private static final Set<Long> IMAGE_IO_COMPRESSIONS = Set.of(2L, 3L, 4L, 6L, 7L);

  private final List<TiffPage> pages = new ArrayList<>();
  private final ImageIoFile imageIo;

  /** How many pictures follow the only page's own. */
  private final int extra;

  /** Whether samples are measurements, which a palette or an inversion would only display. */
  private final boolean measured;

  TiffFile(MemorySegment file, boolean measured) throws IOException {
    this.measured = measured;
    imageIo = new ImageIoFile(file, TIFF);
    List<TiffPage> all = new TiffDirectories(file).pages;
    for (TiffPage page : all) {
      if (!page.isThumbnailOrMask()) {
        pages.add(page);
      }
    }
    if (pages.isEmpty() && all.getFirst().hasSubImages()) {
      throw TIFF.unreadable("its pages are previews of a picture inside them, as in a raw photo");
    }
    if (pages.isEmpty()) {
      pages.add(all.getFirst());
    }
    extra = pages.size() == 1 ? extraPictures(pages.getFirst()) : 0;
  }

  private int extraPictures(TiffPage page) throws IOException {
    long stated = page.statedPictures();
    if (stated <= 1) {
      return 0;
    }
    PictureShape shape = page.storedShape(longestSide());
    if (shape == null || !page.isPlain()) {
      throw TIFF.unreadable("it claims " + stated + " pictures, but has one compressed page");
    }
    // The first that is missing counts, and fails when it is read.
    long room = page.file().byteSize() / shape.byteSize();
    return Math.clamp(Math.min(stated - 1, room), 0, Integer.MAX_VALUE - 1);
  }

  private int longestSide() {
    return measured ? PictureShape.LONGEST_SIDE : PictureShape.MAX_SIDE;
  }

  @Override
  public int pictures() {
    return pages.size() + extra;
  }

  private TiffPage page(int picture) throws IOException {
    TiffPage page = pages.get(extra > 0 ? 0 : picture);
    if (page.tags().isEmpty()) {
      throw TIFF.damaged("a page's directory is missing");
    }
    if (page.isVolume()) {
      throw TIFF.unreadable("a page is a volume; save its slices as pages");
    }
    if (page.compression() == null
        && !IMAGE_IO_COMPRESSIONS.contains(page.value(TiffPage.COMPRESSION, 1))) {
      throw TIFF.unreadable(
          "its compression, number %d, is none of LZW, Deflate, PackBits, JPEG and fax"
              .formatted(page.value(TiffPage.COMPRESSION, 1)));
    }
    return page;
  }

  private @Nullable PictureShape storedShape(TiffPage page) throws IOException {
    return page.hasLookUp() && !measured ? null : page.storedShape(longestSide());
  }

  @Override
  public StackOrder order() throws IOException {
    page(pictures() - 1);
    return new TiffDialects(page(0), pictures()).order();
  }

  @Override
  public PictureShape shape(int picture) throws IOException {
    TiffPage page = page(picture);
    PictureShape stored = storedShape(page);
    if (stored != null) {
      return stored;
    }
    PictureShape shape = imageIo.shape(page.index());
    // Java 2D has no signed bytes and no unsigned ints, but their bits come through.
    Type<?> sample = page.sample();
    return sample != null
            && shape.channels() == page.value(TiffPage.CHANNELS, 1)
            && sample.byteSize() == shape.sample().byteSize()
        ? new PictureShape(shape.width(), shape.height(), shape.channels(), sample)
        : shape;
  }

  @Override
  public void read(int picture, Canvas canvas) throws IOException {
    TiffPage page = page(picture);
    TiffCompression compression = page.compression();
    if (compression == null || storedShape(page) == null) {
      if (extra > 0 && picture > 0) {
        throw TIFF.unreadable("its pictures share one page, which has a palette or is inverted");
      }
      imageIo.read(page.index(), canvas);
    } else if (page.isPlain()) {
      page.readPlain(extra > 0 ? picture : 0, canvas);
    } else {
      new TiffBlocks(page, compression, canvas.shape).read(canvas);
    }
  }

  @Override
  public void close() {
    imageIo.close();
  }
}
