// A built-in kernel that `tune` searches with no manifest.
#include "vkbench/tunable.hpp"

#include <algorithm>
#include <numeric>

#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::array<std::uint64_t, 2> counts{1000, 3000};
/// The first leaves the last words unwritten, and the last fits no device.
constexpr std::array<std::uint64_t, 4> workgroup_sizes{48, 20, 100, 1 << 20};

Case case_at(Point point) {
  const std::uint64_t count = counts.at(point / workgroup_sizes.size());
  const std::uint64_t size = workgroup_sizes.at(point % workgroup_sizes.size());
  const auto prepare = [=](Bench& bench) {
    const Data words = Data::random(4 * count, 1);
    const Data inverted(words.size(), [=](std::span<std::byte> right) {
      std::ranges::transform(*words.load(), right.begin(), std::bit_not<>());
    });
    bench.commands().dispatch({.shader = shaders::invert,
                               .groups = std::max<std::uint64_t>(count / size, 1),
                               .workgroup_size = static_cast<std::uint32_t>(size),
                               .buffers = {bench.input(words), bench.output({inverted})},
                               .push = {static_cast<std::uint32_t>(count)}});
  };
  return {.variant = "wg" + std::to_string(size),
          .label = std::to_string(count),
          .prepare = prepare,
          .axes = {{"count", CaseAxis::Kind::size, count}, {"wg", CaseAxis::Kind::setting, size}}};
}

class TunableInvert final : public Tunable {
 public:
  std::vector<Axis> axes() const override {
    return {{"count", CaseAxis::Kind::size, {counts.begin(), counts.end()}},
            {"wg", CaseAxis::Kind::setting, {workgroup_sizes.begin(), workgroup_sizes.end()}}};
  }
  std::vector<Point> points() const override {
    std::vector<Point> all(counts.size() * workgroup_sizes.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  Name name_at(Point point) const override {
    return {case_at(point).label, case_at(point).variant};
  }
  Candidate candidate_at(Point point) override {
    return {.work = case_at(point).prepare, .make_case = [point] { return case_at(point); }};
  }
  Probe probe_of(const std::string& name, std::span<const Point> chosen) override {
    std::vector<Case> cases;
    std::ranges::transform(chosen, std::back_inserter(cases), case_at);
    return {.name = name, .summary = "", .cases = [cases](auto&...) { return cases; }};
  }
};

}  // namespace

std::unique_ptr<Tunable> tunable_invert() { return std::make_unique<TunableInvert>(); }

}  // namespace vkbench::probes
