#pragma once

#include <vector>

#include "interpreter/code/code.hpp"

namespace vkbench::interpreter {

/// A workgroup's rows. Nearly all are wholly defined, and cost nothing to follow.
class Registers {
 public:
  Registers(Row rows, std::size_t lanes)
      : lanes_(lanes), values_(rows * lanes), undefined_(rows), undefined_lanes_(rows) {}

  std::uint64_t* operator[](Row row) { return &values_[row * lanes_]; }
  bool is_defined(Row row) const { return undefined_lanes_[row] == 0; }

  Datum get(Row row, std::size_t lane) const {
    return {values_[row * lanes_ + lane], is_defined(row) ? Undefined{} : undefined_[row][lane]};
  }
  void set(Row row, std::size_t lane, const Datum& datum) {
    values_[row * lanes_ + lane] = datum.value;
    if (datum.undefined || !is_defined(row)) set_undefined(row, lane, datum.undefined);
  }
  void mark_defined(Row row, Lanes lanes) {
    if (is_defined(row)) return;
    for (const Lane lane : lanes) set_undefined(row, lane, {});
  }

 private:
  void set_undefined(Row row, std::size_t lane, const Undefined& undefined) {
    if (undefined_[row].empty()) undefined_[row].resize(lanes_);
    Undefined& held = undefined_[row][lane];
    undefined_lanes_[row] += (undefined ? 1 : 0) - (held ? 1 : 0);
    held = undefined;
  }

  std::size_t lanes_;
  std::vector<std::uint64_t> values_;
  std::vector<std::vector<Undefined>> undefined_;
  std::vector<int> undefined_lanes_;
};

}  // namespace vkbench::interpreter
