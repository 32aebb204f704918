// The one file that pays for compiling Boost.Math.
#include "stats/distributions.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace vkbench {
namespace {

namespace math = boost::math;
// long double is emulated on aarch64, and doubles the code everywhere.
using InDoubles = math::policies::policy<math::policies::promote_double<false>>;

}  // namespace

double student_t(double degrees_of_freedom, double risk) {
  const math::students_t_distribution<double, InDoubles> t(degrees_of_freedom);
  return quantile(complement(t, risk / 2));
}

std::size_t median_interval_rank(std::size_t count, double risk) {
  // The number of samples below the median is binomial. A low quantile is rounded down.
  const math::binomial_distribution<double, InDoubles> below(static_cast<double>(count), 0.5);
  return static_cast<std::size_t>(quantile(below, risk / 2));
}

std::optional<std::size_t> running_median_interval_rank(std::size_t count, double risk) {
  // Robbins's mixture test. If a coin is fair, then by Ville's inequality the likelihood of its
  // tosses under a uniform prior ever gets to be 1 / risk times the fair one with at most that
  // risk. Under that prior, every number of heads has the chance 1 / (count + 1).
  const auto tosses = static_cast<double>(count);
  const math::binomial_distribution<double, InDoubles> below(tosses, 0.5);
  for (std::size_t rank = count / 2; rank-- > 0;)
    if (pdf(below, static_cast<double>(rank)) * (tosses + 1) <= risk) return rank;
  return std::nullopt;
}

}  // namespace vkbench
