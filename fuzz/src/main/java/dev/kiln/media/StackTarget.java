package dev.kiln.media;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.requireReason;
import static dev.kiln.fuzz.Target.texts;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The description of a TIFF, which tells its axes and voxel size. The file is refused with an
 * {@link IOException}, or no page is read twice, and what is saved of it reads back the same.
 */
public final class StackTarget implements Target {
  private static final int PAGES = 12;
  private static final int TAGS = 8;
  private static final int HEADER = 8;

  @Override
  public List<byte[]> seeds() {
    return texts(
        "ImageJ=1.54f\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\nspacing=0.5\n",
        "{\"shape\": [2, 3, 2, 1, 1], \"axes\": \"TZCYX\"}",
        "{\"shape\": [12, 1, 1]}",
        """
        <?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">
        <Image ID="Image:0"><Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="1" SizeY="1"
         SizeZ="3" SizeC="2" SizeT="2" PhysicalSizeX="0.5" PhysicalSizeY="0.5" PhysicalSizeZ="2"
         PhysicalSizeZUnit="nm"><Channel SamplesPerPixel="1"/><Channel SamplesPerPixel="1"/>
        <TiffData IFD="0" FirstZ="0" FirstC="0" FirstT="0" PlaneCount="12"/></Pixels></Image></OME>
        """);
  }

  @Override
  public void check(byte[] input) throws IOException {
    List<NdArray> times = new ArrayList<>();
    VoxelSize voxel;
    try (var file = StackFile.open(Fixtures.file("stack.tif", describedBy(input)))) {
      var seen = new BitSet();
      for (int time = 0; time < file.times(); time++) {
        for (int channel = 0; channel < file.channels(); channel++) {
          NdArray stack = file.read(channel, time);
          require(stack.rank() == file.rank(), "each array has the file's rank");
          for (int page : stack.toArray(Type.INT)) {
            require(!seen.get(page), "no page is read twice");
            seen.set(page);
          }
        }
        times.add(file.read(0, time));
      }
      voxel = file.voxelSize();
    } catch (IOException e) {
      requireReason(e);
      return;
    }
    checkSaving(times, voxel);
  }

  private static void checkSaving(List<NdArray> times, VoxelSize voxel) throws IOException {
    Path saved = Fixtures.file("saved.tif", new byte[0]);
    StackFile.write(saved, times, voxel);
    try (var again = StackFile.open(saved)) {
      require(again.times() == times.size() && again.channels() == 1, "saving keeps the axes");
      for (int time = 0; time < times.size(); time++) {
        require(
            Arrays.equals(again.read(0, time).toArray(Type.INT), times.get(time).toArray(Type.INT)),
            "saving keeps the samples");
      }
    }
  }

  /** Pages of one pixel, which holds the page's number. */
  private static byte[] describedBy(byte[] description) {
    int length = Math.max(5, description.length + 1);
    int directoryBytes = 6 + 12 * TAGS;
    int pixels = HEADER + PAGES * directoryBytes + length;
    ByteBuffer tiff = ByteBuffer.allocate(pixels + PAGES);
    tiff.put(new byte[] {'M', 'M', 0, 42}).putInt(HEADER);
    for (int page = 0; page < PAGES; page++) {
      tiff.putShort((short) TAGS);
      for (int[] tag : new int[][] {{256, 1}, {257, 1}, {258, 8}, {262, 1}}) {
        tiff.putShort((short) tag[0]).putShort((short) 3).putInt(1).putInt(tag[1] << 16);
      }
      tiff.putShort((short) 270).putShort((short) 2).putInt(length).putInt(pixels - length);
      for (int[] tag : new int[][] {{273, pixels + page}, {278, 1}, {279, 1}}) {
        tiff.putShort((short) tag[0]).putShort((short) 4).putInt(1).putInt(tag[1]);
      }
      tiff.putInt(page + 1 < PAGES ? tiff.position() + 4 : 0);
      tiff.put(pixels + page, (byte) (page + 1));
    }
    return tiff.put(description).array();
  }
}
