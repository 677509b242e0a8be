package dev.kiln.source;

import java.util.List;

/**
 * A directive as it was met, with all that is needed to evaluate it later.
 *
 * @param time how many changes to macros came before it
 * @param numberings the file's line numbering at that point
 */
record Site(Directive directive, Header header, int depth, int time, List<Numbering> numberings) {}
