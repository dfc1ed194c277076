#include "rung/core/random.hpp"

#include "support/numbers.hpp"

using namespace rung;

TEST_CASE("the generator is xoshiro128++", "[core]") {
  Rng rng;  // State 1, 2, 3, 4: the first result is rotl(1 + 4, 7) + 1.
  REQUIRE(rng.bits() == 641);
  REQUIRE(rng.bits() == 1573767);
}

TEST_CASE("seeds and streams give their own sequences", "[core]") {
  REQUIRE(Rng(1).bits() == Rng(1).bits());
  REQUIRE(Rng(1).bits() != Rng(2).bits());
  REQUIRE(Rng(1, Stream::teacher).bits() != Rng(1, Stream::weights).bits());
}

TEST_CASE("draws have the moments and shares that they should", "[core]") {
  constexpr int kDraws = 100000;
  Rng rng(3);
  const test::Floats chances{0.2F, 0.0F, 0.5F, 0.3F, 0.0F};
  test::Floats shares(5);
  double sum = 0.0;
  double squares = 0.0;
  double products = 0.0;
  for (int i = 0; i < kDraws; ++i) {
    shares[rng.categorical(chances)] += 1.0F / kDraws;
    const auto [first, second] = rng.normal_pair();
    sum += first;
    squares += second * second;
    products += first * second;
  }
  REQUIRE(test::gap(shares, chances) < 0.006F);
  REQUIRE(shares[1] + shares[4] == 0.0F);
  REQUIRE(sum / kDraws == Approx(0.0).margin(0.015));
  REQUIRE(squares / kDraws == Approx(1.0).margin(0.02));
  REQUIRE(products / kDraws == Approx(0.0).margin(0.015));
}
