/**
 * Program text and build options. Includes and defines are resolved here, on the host, so a driver
 * gets one self-contained text. Nothing in this package knows a device. Start at {@link
 * dev.kiln.source.Source}.
 */
@NullMarked
package dev.kiln.source;

import org.jspecify.annotations.NullMarked;
