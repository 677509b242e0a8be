package dev.kiln.bench;

import dev.kiln.source.BuildOptions;
import dev.kiln.source.Source;
import org.apache.spark.sql.api.java.UDF4;

/** Ways to price a European call, each as a Java UDF and, line for line, as a kernel. */
enum OptionModel implements UDF4<Double, Double, Double, Double, Double> {
  /** One closed form, which costs about as much as Spark's handling of the row. */
  BLACK_SCHOLES("Black-Scholes") {
    @Override
    double price(double spot, double strike, double years, double sigma) {
      return closedForm(spot, strike, Math.log(spot / strike), RATE * years, sigma * sigma * years);
    }
  },

  /** Merton's jump diffusion, with jumps of no expected size: a closed form for each count. */
  MERTON("Merton") {
    @Override
    double price(double spot, double strike, double years, double sigma) {
      double logRatio = Math.log(spot / strike);
      double weight = Math.exp(-JUMP_RATE * years);
      double price = 0;
      for (int jumps = 0; jumps < JUMPS; jumps++) {
        double variance = sigma * sigma * years + jumps * JUMP_VARIANCE;
        price += weight * closedForm(spot, strike, logRatio, RATE * years, variance);
        weight *= JUMP_RATE * years / (jumps + 1);
      }
      return price;
    }
  };

  private static final double RATE = 0.02;
  private static final double JUMP_RATE = 1;
  private static final double JUMP_VARIANCE = 0.04;

  /** More jumps than this in three years have a chance of 1 in 10,000. */
  private static final int JUMPS = 12;

  final String title;

  OptionModel(String title) {
    this.title = title;
  }

  abstract double price(double spot, double strike, double years, double sigma);

  @Override
  public Double call(Double spot, Double strike, Double years, Double sigma) {
    return price(spot, strike, years, sigma);
  }

  /** The source of the kernel "price", whose work-items each take the lanes of {@code real}. */
  Source source(String real) {
    return Source.resource(OptionModel.class, "options.cl")
        .options(BuildOptions.of(BuildOptions.Flag.NO_WARNINGS)) // on passing wide vectors
        .define("MODEL", name())
        .define("REAL", real)
        .define("RATE", RATE)
        .define("JUMP_RATE", JUMP_RATE)
        .define("JUMP_VARIANCE", JUMP_VARIANCE)
        .define("JUMPS", JUMPS);
  }

  private static double closedForm(
      double spot, double strike, double logRatio, double growth, double variance) {
    double spread = Math.sqrt(variance);
    double d1 = (logRatio + growth) / spread + 0.5 * spread;
    return spot * normal(d1) - strike * Math.exp(-growth) * normal(d1 - spread);
  }

  private static double normal(double x) {
    double k = 1 / (1 + 0.2316419 * Math.abs(x));
    double series =
        0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)));
    double tail = 0.3989422804014327 * Math.exp(-0.5 * x * x) * k * series;
    return x > 0 ? 1 - tail : tail;
  }
}
