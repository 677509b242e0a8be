package dev.kiln.array.fuse;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a {@link Lazy} can do for one element. Operands have one type, unless it says otherwise. */
public enum ElementStep {
  CONSTANT,
  LOAD,
  POSITION,
  TOTAL,
  NEXT,
  CAST,
  /** The number at a long position in the storage of a load. */
  LOOK_UP,

  // The JVM's instructions, by their names.
  ADD,
  SUB,
  MUL,
  DIV,
  NEG,
  AND,
  OR,
  XOR,

  // The methods of StepMethods.
  FLOOR_DIVIDE,
  MOD,
  POWER,
  LESS,
  AT_MOST,
  EQUAL,
  /** The second operand where a first, which is a {@code uchar}, is not 0, and else the third. */
  WHERE,
  /** An integer of a floating value's width that orders as it does, with NaN last and -0 as 0. */
  ORDERED,
  /** A long with an int as its high half, and a long below 2^32 as its low half. */
  PAIR,
  /** As {@link #MIN} of a total and a floating value, by a branch that is seldom taken. */
  RUNNING_MIN,
  RUNNING_MAX,
  /** An index, from the end if negative, that is checked against a length. */
  INDEX,

  // Math's methods. Those from EXP on take long.
  MIN,
  MAX,
  ABS,
  FLOOR,
  CEIL,
  RINT,
  SQRT,
  EXP,
  EXPM1,
  LOG,
  LOG1P,
  LOG10,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  TANH,
  POW,
  ATAN2,
  HYPOT;

  boolean isBetween(ElementStep first, ElementStep last) {
    return compareTo(first) >= 0 && compareTo(last) <= 0;
  }

  boolean isSlow() {
    return compareTo(EXP) >= 0;
  }

  String methodName() {
    return Pattern.compile("_(.)")
        .matcher(name().toLowerCase(Locale.ROOT))
        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
  }
}
