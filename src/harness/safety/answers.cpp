#include "harness/safety/answers.hpp"

#include <fmt/core.h>

#include <cmath>

#include "data/closeness.hpp"
#include "harness/execute/host_storage.hpp"
#include "harness/verify/inspection.hpp"
#include "harness/verify/start.hpp"

namespace vkbench::harness {
namespace {

bool is_output(const program::Resource& resource) {
  return resource.role == program::Resource::Role::output;
}

/// The furthest that any real moves between two runs, and whether anything else does.
struct Movement {
  double of_reals = 0;
  bool of_others = false;

  void add(const RealMap& reals, const Bytes& from, Bytes to) {
    for_each_real(reals, 0, from.size(), [&](std::uint64_t at, RealFormat format) {
      const Real before = Real::load(from, at, format);
      const double distance = std::abs(Real::load(to, at, format).value() - before.value());
      if (std::isfinite(distance)) of_reals = std::max(of_reals, distance);
      before.store(to, at);
    });
    of_others = of_others || from != to;
  }
};

}  // namespace

Outputs outputs_of(const program::Program& program, const interpreter::Report& report) {
  Outputs outputs;
  for (std::uint32_t index = 0; index < program.resources.size(); ++index)
    if (is_output(program.resources[index]))
      report.read(index, 0, outputs.emplace_back(program.resources[index].bytes()));
  return outputs;
}

Judgement judge_answer(const program::Program& program, const interpreter::Report& report) {
  std::vector<HeldResource> held;
  std::vector<Data::Content> answers;
  for (const program::Resource& resource : program.resources) {
    const auto storage = std::make_shared<HostStorage>(resource.bytes() + 2 * program::guard_bytes);
    held.emplace_back(resource, held.size(), storage).mend();
    if (resource.answer) answers.push_back(resource.answer->expected.load());
  }
  write_start(held, {});
  for (std::uint32_t index = 0; index < held.size(); ++index)
    if (program.resources[index].addresses.empty())
      held[index].edit_in_chunks(std::bind_front(report.read, index));
  Inspection inspection = inspect(held, {.full_account = true});
  return {std::move(inspection.fault), std::move(inspection.check)};
}

std::string unexplained_difference(const program::Program& program, const Rounded& one,
                                   const Rounded& other) {
  // Rounding every step one way moves a sum about as far as any order of its terms can.
  constexpr double margin = 4;
  std::optional<std::array<Outputs, 2>> upward;
  std::size_t next = 0;
  for (const program::Resource& resource : program.resources) {
    if (!is_output(resource)) continue;
    const std::size_t index = next++;
    const RealMap reals = resource.real_map ? resource.real_map() : RealMap{};
    const Bytes& first = (*one.nearest)[index];
    Bytes second = (*other.nearest)[index];
    if (resource.answer) forgive(resource.answer->tolerance, reals, 0, first, second);
    if (first == second) continue;
    if (!upward) upward = {one.upward(), other.upward()};
    Movement rounding;
    rounding.add(reals, first, (*upward)[0].at(index));
    rounding.add(reals, (*other.nearest)[index], (*upward)[1].at(index));
    forgive({rounding.of_reals > 0 ? 4 : 0, margin * rounding.of_reals}, reals, 0, first, second);
    if (first == second || rounding.of_others) continue;
    return fmt::format("{} first differs at byte {}", resource.description,
                       std::ranges::mismatch(first, second).in1 - first.begin());
  }
  return "";
}

}  // namespace vkbench::harness
