#include "interpreter/code/undefined.hpp"

namespace vkbench::interpreter {

CauseText text_of(Cause cause) {
  using enum DefectKind;
  const auto operation = [](const char* what, const char* remedy) {
    return CauseText{undefined_operation, what, remedy};
  };
  switch (cause) {
    case Cause::unset:
      return {uninitialised, "{} is read before anything has set it",
              "Give it a value on every path that leads here"};
    case Cause::unset_resource:
      return {uninitialised, "{} is read before anything has written it",
              "Write it first, or give it starting content, such as `fill = 0`"};
    case Cause::outside_image:
      return {out_of_bounds, "A texel outside {} is read",
              "Clamp the coordinates, or set `robust = true` if the shader's host turns on robust "
              "access"};
    case Cause::inactive_lane:
      return operation("A value is taken from a lane that is inactive, or outside the subgroup",
                       "Have every lane reach the call, and keep the index under gl_SubgroupSize");
    case Cause::wide_cluster:
      return operation("A cluster is larger than the subgroup",
                       "Use smaller clusters, or give the manifest a `subgroup_size`");
    case Cause::outside_ballot:
      return operation("A bit is sought that the ballot does not have",
                       "Test for an empty ballot, and keep the index under gl_SubgroupSize");
    case Cause::shift:
      return operation("A value is shifted by its whole width or more",
                       "Keep the count under the width, or treat that case apart");
    case Cause::bit_field:
      return operation("A bit field passes the end of its word",
                       "Keep the offset plus the count within the width");
    case Cause::negative_remainder:
      return operation("A remainder is taken with a negative operand",
                       "Make both operands positive first, or write a - a / b * b");
    case Cause::real_remainder:
      return operation("A real is taken modulo zero", "Test the divisor first");
    case Cause::conversion:
      return operation("A real is converted to an integer type that cannot hold it",
                       "Clamp it first, and convert a negative one to a signed type");
    case Cause::power:
      return operation(
          "The function pow is given a negative base, or zero with an exponent of zero or less",
          "Multiply for a whole power, or use abs or max on the base");
    case Cause::root:
      return operation(
          "The function sqrt is given a negative number, or inversesqrt one that is not positive",
          "Use max on the argument");
    case Cause::logarithm:
      return operation("A logarithm is taken of a number that is not positive",
                       "Use max on the argument, with a small positive number");
    case Cause::inverse_trigonometry:
      return operation(
          "One of asin, acos, atan, acosh and atanh is given a number outside its domain",
          "Clamp the argument, or treat that case apart");
    case Cause::crossed_bounds:
      return operation("The function clamp or smoothstep is given its bounds in the wrong order",
                       "Put the lower one first");
    case Cause::division_by_zero:
      return operation("An integer is divided by zero",
                       "Divide by max(divisor, 1), or branch round the division");
    case Cause::division_overflow: break;
  }
  return operation("The lowest integer is divided by -1", "Branch round the division");
}

}  // namespace vkbench::interpreter
