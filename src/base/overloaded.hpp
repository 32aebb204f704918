#pragma once

namespace vkbench {

/// A visitor with one lambda for each alternative of a variant, so that none can be overlooked.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace vkbench
