#pragma once

#include <functional>
#include <map>

#include "program/resource.hpp"

namespace vkbench::harness {

/// The content of each output that has both an answer and some leeway, conformed to that answer.
class ConformedOutputs {
 public:
  using Read = std::function<Bytes(std::size_t index)>;

  /// `read` gives what one of the `resources` holds.
  ConformedOutputs(std::span<const program::Resource* const> resources, const Read& read);

  /// Null if the resource is compared as it is.
  const Bytes* find(const program::Resource& resource) const;

 private:
  std::map<const program::Resource*, Bytes> contents_;
};

/// How many of the elements of `output`, which is one of the `resources`, are compared.
std::uint64_t compared_elements(const program::Resource& output,
                                std::span<const program::Resource* const> resources);

}  // namespace vkbench::harness
