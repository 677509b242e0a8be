package dev.kiln;

import java.util.Optional;

/** How an image stores a pixel. {@link Device#imageFormats} lists those that a device has. */
public record ImageFormat(Order order, Channel channel) {
  private static final int FIRST_ORDER = 0x10B0;
  private static final int FIRST_CHANNEL = 0x10D0;

  /** The channels of a pixel, in memory order. Named and ordered as OpenCL's constants are. */
  public enum Order {
    R,
    A,
    RG,
    RA,
    RGB,
    RGBA,
    BGRA,
    ARGB,
    INTENSITY,
    LUMINANCE,
    RX,
    RGX,
    RGBX,
    DEPTH,
    DEPTH_STENCIL,
    SRGB,
    SRGBX,
    SRGBA,
    SBGRA,
    ABGR
  }

  /** How a channel is stored. Named and ordered as OpenCL's constants are. */
  public enum Channel {
    SNORM_INT8,
    SNORM_INT16,
    UNORM_INT8,
    UNORM_INT16,
    UNORM_SHORT_565,
    UNORM_SHORT_555,
    UNORM_INT_101010,
    SIGNED_INT8,
    SIGNED_INT16,
    SIGNED_INT32,
    UNSIGNED_INT8,
    UNSIGNED_INT16,
    UNSIGNED_INT32,
    HALF_FLOAT,
    FLOAT,
    UNORM_INT24,
    UNORM_INT_101010_2
  }

  /** The format with the codes of a {@code cl_image_format}, unless it is a vendor's own. */
  static Optional<ImageFormat> ofCodes(int orderCode, int channelCode) {
    int order = orderCode - FIRST_ORDER;
    int channel = channelCode - FIRST_CHANNEL;
    Order[] orders = Order.values();
    Channel[] channels = Channel.values();
    return order >= 0 && order < orders.length && channel >= 0 && channel < channels.length
        ? Optional.of(new ImageFormat(orders[order], channels[channel]))
        : Optional.empty();
  }

  @SuppressWarnings("EnumOrdinal") // A test checks the order against the Khronos headers.
  int orderCode() {
    return FIRST_ORDER + order.ordinal();
  }

  @SuppressWarnings("EnumOrdinal")
  int channelCode() {
    return FIRST_CHANNEL + channel.ordinal();
  }

  @Override
  public String toString() {
    return order + "/" + channel;
  }
}
