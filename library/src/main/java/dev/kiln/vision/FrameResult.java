package dev.kiln.vision;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * What a {@link RedCounter} found in one frame.
 *
 * @param frame the frame's number, from 0
 * @param count the pixels of the halved frame whose red is above the threshold
 * @param halved the halved frame in the input's pixel format, if it was asked for; its memory is
 *     reused once the consumer returns
 */
public record FrameResult(long frame, long count, Optional<MemorySegment> halved) {}
