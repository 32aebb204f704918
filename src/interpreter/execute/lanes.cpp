// Ops that pass values between the lanes of a subgroup.

#include <fmt/core.h>

#include <algorithm>

#include "interpreter/execute/group.hpp"

namespace vkbench::interpreter {
namespace {

/// Calls `visit` with the active lanes of each run of `width` that has any.
template <class Visit>
void for_each_cluster(Lanes lanes, std::uint64_t width, const Visit& visit) {
  while (!lanes.empty()) {
    const auto end = std::ranges::lower_bound(lanes, (lanes.front() / width + 1) * width);
    visit(Lanes(lanes.begin(), end));
    lanes = {end, lanes.end()};
  }
}

Datum undefined_by(const Op& op, Cause cause, std::uint64_t bits) {
  return {0, {low_bits(bits), {op.id, cause, true}}};
}

std::size_t full_subgroup(const Group& group) {
  return std::min(group.subgroup_size, group.launch->code->lanes());
}

/// A matrix's elements row by row, from the rows that the lanes hold.
std::vector<Datum> gathered(const Group& group, Lanes lanes, std::span<const Row> rows) {
  std::vector<Datum> elements;
  for (const Lane lane : lanes)
    for (const Row row : rows) elements.push_back(group.registers.get(row, lane));
  return elements;
}

Datum combine(const Arithmetic& arithmetic, const Datum& a, const Datum& b, OpId op) {
  if (a.undefined || b.undefined) return arithmetic({a, b, {}}, op);
  return {arithmetic.operation->evaluate({a.value, b.value, 0}, arithmetic.signature)};
}

}  // namespace

void execute(Group& group, const Op& op, const ops::Reduce& reduce) {
  Registers& registers = group.registers;
  const bool scans = reduce.extent == SpvGroupOperationInclusiveScan ||
                     reduce.extent == SpvGroupOperationExclusiveScan;
  const std::uint64_t width = std::min<std::uint64_t>(reduce.cluster, group.subgroup_size);
  for_each_cluster(group.active, width, [&](Lanes lanes) {
    Datum sum{reduce.identity};
    for (const Lane lane : lanes) {
      const Datum before = sum;
      const Datum own = registers.get(op.in[0], lane);
      sum = lane == lanes.front() ? own : combine(reduce.combine, sum, own, op.id);
      if (scans)
        registers.set(op.out[0], lane,
                      reduce.extent == SpvGroupOperationInclusiveScan ? sum : before);
    }
    if (scans) return;
    if (reduce.cluster > width)
      sum = undefined_by(op, Cause::wide_cluster, reduce.combine.signature.bits);
    for (const Lane lane : lanes) registers.set(op.out[0], lane, sum);
  });
}

void execute(Group& group, const Op& op, const ops::Shuffle& shuffle) {
  Registers& registers = group.registers;
  for_each_cluster(group.active, group.subgroup_size, [&](Lanes lanes) {
    const std::size_t first = lanes.front() - lanes.front() % group.subgroup_size;
    for (const Lane lane : lanes) {
      const Datum source = registers.get(op.in[1], lane);
      Datum taken = undefined_by(op, Cause::inactive_lane, shuffle.bits);
      if (source.undefined)
        taken.undefined.origin = source.undefined.origin;
      else if (source.value < group.subgroup_size &&
               (lanes.size() == group.subgroup_size ||
                std::ranges::binary_search(lanes, first + source.value)))
        taken = registers.get(op.in[0], first + source.value);
      registers.set(op.out[0], lane, taken);
    }
  });
}

void execute(Group& group, const Op& op, const ops::RequireSubgroup& /*require*/) {
  for_each_cluster(group.active, group.subgroup_size, [&](Lanes lanes) {
    if (lanes.size() == full_subgroup(group)) return;
    group.log->add(DefectKind::undefined_operation, op, [&] {
      return fmt::format(
          "{} works on a cooperative matrix with only {} of the {} in its subgroup. Have them all "
          "reach this line, and make the workgroup a whole number of subgroups",
          group.log->who(group.access(lanes.front(), op), true), lanes.size(), group.subgroup_size);
    });
  });
}

void execute(Group& group, const Op& op, const ops::MatrixProduct& product) {
  const std::span<const Row> in = op.in;
  for_each_cluster(group.active, group.subgroup_size, [&](Lanes lanes) {
    std::vector<Datum> a = gathered(group, lanes, in.first(product.rows[0]));
    std::vector<Datum> b = gathered(group, lanes, in.subspan(product.rows[0], product.rows[1]));
    std::vector<Datum> sums = gathered(group, lanes, in.last(product.rows[2]));
    // A subgroup that is not all there has been reported. Its missing elements count as zeros.
    a.resize(std::size_t{product.m} * product.k);
    b.resize(std::size_t{product.k} * product.n);
    for (std::size_t at = 0; at < sums.size(); ++at) {
      const std::size_t row = at / product.n % product.m;
      Datum sum;
      for (std::size_t k = 0; k < product.k; ++k) {
        const Datum term = combine(product.multiply, a[row * product.k + k],
                                   b[k * product.n + at % product.n], op.id);
        sum = combine(product.add, sum, term, op.id);
      }
      group.registers.set(op.out[at % op.out.size()], lanes[at / op.out.size()],
                          combine(product.add, sum, sums[at], op.id));
    }
  });
}

}  // namespace vkbench::interpreter
