// Prices of calls, as in OptionModel.java. REAL is double or a vector of it, and MODEL a function.

REAL normal(REAL x) {
  REAL k = 1 / (1 + 0.2316419 * fabs(x));
  REAL tail = 0.3989422804014327 * exp(-0.5 * x * x) * k *
      (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  return x > 0 ? 1 - tail : tail;
}

REAL call(REAL spot, REAL strike, REAL logRatio, REAL growth, REAL variance) {
  REAL spread = sqrt(variance);
  REAL d1 = (logRatio + growth) / spread + 0.5 * spread;
  return spot * normal(d1) - strike * exp(-growth) * normal(d1 - spread);
}

REAL BLACK_SCHOLES(REAL spot, REAL strike, REAL years, REAL sigma) {
  return call(spot, strike, log(spot / strike), RATE * years, sigma * sigma * years);
}

REAL MERTON(REAL spot, REAL strike, REAL years, REAL sigma) {
  REAL logRatio = log(spot / strike), weight = exp(-JUMP_RATE * years), price = 0;
  for (int jumps = 0; jumps < JUMPS; jumps++) {
    REAL variance = sigma * sigma * years + jumps * JUMP_VARIANCE;
    price += weight * call(spot, strike, logRatio, RATE * years, variance);
    weight *= JUMP_RATE * years / (jumps + 1);
  }
  return price;
}

kernel void price(global const REAL* spot, global const REAL* strike, global const REAL* years,
                  global const REAL* sigma, global REAL* price) {
  size_t i = get_global_id(0);
  price[i] = MODEL(spot[i], strike[i], years[i], sigma[i]);
}
