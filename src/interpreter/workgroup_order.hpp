#pragma once

#include <optional>
#include <set>
#include <vector>

#include "program/program.hpp"

namespace vkbench::interpreter {

/// Hands out a dispatch's workgroups, each once.
class WorkgroupOrder {
 public:
  /// If it `is_sampling`, those where faults are likeliest come first: the first and the last, the
  /// corners, the edges, the middle, and the neighbours of all these. The rest come in order.
  WorkgroupOrder(const program::Dispatch& dispatch, bool is_sampling);

  std::optional<std::uint64_t> next();

 private:
  std::vector<std::uint64_t> chosen_;
  std::size_t chosen_given_ = 0;
  std::set<std::uint64_t> is_chosen_;
  std::uint64_t next_;
  std::uint64_t end_;
};

}  // namespace vkbench::interpreter
