/** What the commands about devices print and exchange. */
@NullMarked
package dev.kiln.cli.devices;

import org.jspecify.annotations.NullMarked;
