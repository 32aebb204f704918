#pragma once

#include <boost/random/mersenne_twister.hpp>

#include "manifest/plan/scope.hpp"

namespace vkbench::manifest {

/// Boost's generator gives the same numbers as libstdc++'s, several times faster.
using Generator = boost::random::mt19937_64;

/// Writes all of a field's values. They depend only on the generator, whatever threads share them.
using Draw = std::function<void(const shader::Field&, Generator&, std::span<std::byte>)>;

// `source` has one value, or the least and the greatest. Each of these throws Fault.

Draw draw_uniform(const Setting& source, shader::Scalar type, bool whole, const Scope& scope);
/// Draws no value twice, of the `count` that the field has.
Draw draw_distinct(const Setting& source, const shader::Field& field, std::uint64_t count,
                   bool whole, const Scope& scope);
Draw draw_varied(const Varied& varied, shader::Scalar type);

}  // namespace vkbench::manifest
