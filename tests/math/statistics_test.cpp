#include "rung/host/error.hpp"
#include "rung/math/mixture_search.hpp"
#include "rung/math/moments.hpp"
#include "support/numbers.hpp"

#include "reference/mixture.inc"

using namespace rung;
using namespace rung::test;

namespace {

struct Room {
  host::HeapMemory memory{1 << 17};
  Arena arena{memory};
};

}  // namespace

TEST_CASE("running moments stay right far from zero and after millions of samples", "[math]") {
  Room room;
  RunningMoments moments(room.arena, 1);
  Rng rng(1);
  for (int i = 0; i < 3000000; ++i) moments.add(std::array{100.0F + 2.0F * rng.normal()});
  REQUIRE(moments.mean()[0] == Approx(100.0).margin(0.1));
  REQUIRE(moments.variance()[0] == Approx(4.0).margin(0.1));
}

TEST_CASE("a running mean far from zero follows a small, late shift", "[math]") {
  Room room;
  RunningMoments moments(room.arena, 1);
  moments.assign(0, std::array{1e4F}, std::array{1.0F}, RunningMoments::kLongestMemory);
  const std::array shifted{1e4F + 5.0F};
  for (int i = 0; i < RunningMoments::kLongestMemory; ++i) moments.add(shifted);
  REQUIRE(moments.mean()[0] == Approx(1e4 + 5.0 * (1.0 - std::exp(-1.0))).epsilon(0).margin(0.01));
}

TEST_CASE("a mixture fit matches scikit-learn's from the same start", "[math]") {
  Room room;
  const ConstMatrix points{kMixturePoints, 90, 3};
  GaussianMixture mixture(room.arena, 3, 3);
  MixtureFit fit(room.arena, 90, 3, 3);
  mixture.resize(3);
  for (int component = 0; component < 3; ++component) {
    mixture.weight(component) = 1.0F / 3.0F;
    for (int dim = 0; dim < 3; ++dim) {
      mixture.mean(component)[dim] = points(component, dim);
      mixture.factor(component)(dim, dim) = 0.2F;
    }
  }
  for (int step = 0; step < 10; ++step) fit.improve(points, mixture);
  for (int component = 0; component < 3; ++component) {
    REQUIRE(mixture.weight(component) == Approx(kMixtureWeights[component]).margin(1e-4));
    REQUIRE(gap(mixture.mean(component), Span<const float>(kMixtureMeans).row(component, 3)) <
            1e-4F);
    const Matrix lower = mixture.factor(component);
    Floats covariance(9);
    for (int i = 0; i < 27; ++i) covariance[i / 3] += lower(i / 9, i % 3) * lower(i / 3 % 3, i % 3);
    REQUIRE(gap(covariance, Span<const float>(kMixtureCovariances).row(component, 9)) < 1e-5F);
  }
  REQUIRE(fit.information_criterion(points, mixture) == Approx(kMixtureAic[0]).epsilon(1e-4));
}

TEST_CASE("the search finds the clusters, and no variance collapses", "[math]") {
  Room room;
  MixtureSearch search(room.arena, 200, 2, 3);
  const float spread = GENERATE(0.0F, 0.002F);
  Rng rng(2);
  const Matrix points = search.begin(200, 1, 2);
  for (int point = 0; point < 200; ++point) {
    points(point, 0) = (point % 2 == 0 ? 0.9F : 1.0F) + spread * rng.normal();
    points(point, 1) = points(point, 0);  // On a line, so the covariance is singular.
  }
  while (search.running()) search.advance(rng);
  const GaussianMixture& best = search.best();
  REQUIRE(best.components() == 2);
  REQUIRE(std::abs(best.mean(0)[0] - best.mean(1)[0]) == Approx(0.1).margin(0.001));
  REQUIRE(best.factor(0)(0, 0) == Approx(std::sqrt(spread * spread + 1e-6F)).epsilon(0.2));
  REQUIRE(best.factor(0)(1, 1) >= 0.00099F);
}
