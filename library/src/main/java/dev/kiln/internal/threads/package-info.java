/** Kiln's own threads, and copies spread over them. */
@NullMarked
package dev.kiln.internal.threads;

import org.jspecify.annotations.NullMarked;
