package dev.kiln.tune;

import java.time.Duration;
import java.util.List;

/**
 * What a search found.
 *
 * @param best the fastest trial whose output was right
 * @param trials all trials in order, those before an interruption too
 * @param configurations how many valid configurations there are
 * @param elapsed how long this call took
 * @param buildAndRun how much of that went to building and running kernels
 */
public record TuningResult(
    Trial best, List<Trial> trials, long configurations, Duration elapsed, Duration buildAndRun) {}
