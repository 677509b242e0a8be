package dev.kiln.source;

import java.io.Serializable;

/**
 * What {@code __FILE__} and {@code __LINE__} say. Under a conditional {@code #line}, a file has
 * several numberings at once; the last whose condition holds applies.
 *
 * @param offset what to add to a line's position in its file
 */
record Numbering(int condition, String name, int offset) implements Serializable {}
