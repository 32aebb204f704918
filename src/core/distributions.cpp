// The one file that pays for compiling Boost.Math.
#include "core/distributions.hpp"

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

}  // namespace vkbench
