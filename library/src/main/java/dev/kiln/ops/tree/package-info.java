/** What an operation computes, in a form that both engines compile. Not exported. */
@NullMarked
package dev.kiln.ops.tree;

import org.jspecify.annotations.NullMarked;
