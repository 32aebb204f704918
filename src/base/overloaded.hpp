#pragma once

namespace vkbench {

/// One lambda for each alternative of a variant, so that a new one cannot be overlooked.
template <class... Lambdas>
struct Overloaded : Lambdas... {
  using Lambdas::operator()...;
};
template <class... Lambdas>
Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

}  // namespace vkbench
