/** What an engine is handed for one call, and what it must provide. Not exported. */
@NullMarked
package dev.kiln.ops.work;

import org.jspecify.annotations.NullMarked;
