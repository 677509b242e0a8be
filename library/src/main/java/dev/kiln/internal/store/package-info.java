/** Checksummed files in the user's cache folder, shared safely between processes. */
@NullMarked
package dev.kiln.internal.store;

import org.jspecify.annotations.NullMarked;
