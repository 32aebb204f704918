#include "tune/space.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "base/group_by.hpp"
#include "data/parallel.hpp"

namespace vkbench::tune {
namespace {

constexpr std::size_t most_points = 1 << 20;
constexpr std::size_t most_sizes = 64;

manifest::Manifest without_repeats(manifest::Manifest manifest) {
  manifest.faults.raise();
  for (manifest::Settings* settings :
       {&manifest.sizes, &manifest.defines, &manifest.subgroup_size, &manifest.constants}) {
    for (manifest::Setting& setting : *settings) {
      std::set<manifest::Literal> seen;
      std::erase_if(setting.values,
                    [&](const manifest::Literal& value) { return !seen.insert(value).second; });
    }
  }
  return manifest;
}

}  // namespace

Space::Space(manifest::Manifest manifest)
    : manifest_(without_repeats(std::move(manifest))),
      sweep_(manifest_, most_points, "shorten its lists") {
  std::vector<Dimension> dimensions;
  auto stride = static_cast<std::uint32_t>(sweep_.count());
  for (const manifest::Sweep::List& list : sweep_.lists()) {
    const auto values = static_cast<std::uint32_t>(list.setting->values.size());
    stride /= values;
    if (list.table == manifest::Sweep::Table::sizes || !list.setting->listed) continue;
    points_to_a_size_ *= values;
    choices_.push_back({list, {stride, values}});
    if (values > 1) dimensions.push_back({stride, values});
  }
  if (choices_.empty())
    manifest_.place.refuse(
        "there is nothing to tune; give a list of values in [defines], [constants] or "
        "`subgroup_size`, such as TILE = [8, 16, 32]");
  if (sweep_.count() / points_to_a_size_ > most_sizes)
    manifest_.sizes.front().place.refuse(
        fmt::format("there are over {} sizes to tune for; shorten their lists", most_sizes));

  std::set<std::string> labels;  // 1024 and "1K" are one size
  for (std::vector<Point>& members :
       group_by(find_members(), [this](Point point) { return point / points_to_a_size_; }))
    if (labels.insert(at(members.front()).label).second)
      sizes_.push_back({dimensions, std::move(members)});
}

std::vector<Point> Space::find_members() const {
  constexpr std::uint64_t at_a_time = 4096;
  std::vector<std::uint8_t> is_member(sweep_.count());
  const auto sift = [&](std::uint64_t first, std::uint64_t count) {
    manifest::Faults faults;
    for (std::uint64_t point = first; point < first + count; ++point) {
      is_member[point] = sweep_.has(point, faults) ? 1 : 0;
      faults.raise();
    }
  };
  for_each_chunk(is_member.size(), sift, at_a_time);
  std::vector<Point> members;
  for (Point point = 0; point < is_member.size(); ++point)
    if (is_member[point] != 0) members.push_back(point);
  if (members.empty()) throw manifest::nothing_meets_where(manifest_);
  return members;
}

std::optional<std::size_t> Space::size_of(Point point) const {
  const auto found =
      std::ranges::find_if(sizes_, [point](const Lattice& size) { return size.contains(point); });
  return found == sizes_.end() ? std::nullopt : std::optional<std::size_t>(found - sizes_.begin());
}

Point Space::moved_to(std::size_t size, Point point) const {
  return sizes_[size].members.front() / points_to_a_size_ * points_to_a_size_ +
         point % points_to_a_size_;
}

manifest::Combination Space::at(Point member) const {
  manifest::Faults none;
  return sweep_.at(member, none).value();
}

std::vector<Point> Space::sample(std::size_t count) const {
  std::vector<Point> points;
  for (const Lattice& size : sizes_)
    if (points.size() <= count)
      points.insert(points.end(), size.members.begin(),
                    size.members.begin() +
                        static_cast<std::ptrdiff_t>(std::min(size.members.size(), count + 1)));
  if (points.size() <= count) return points;

  std::set<Point> chosen;
  Random random;  // NOLINT: what a manifest is refused for must not depend on a seed
  for (std::size_t turn = 0; chosen.size() < count; ++turn) {
    const Lattice& size = sizes_[turn % sizes_.size()];
    const Point base = turn == 0 ? size.members.front() : size.any(random);
    chosen.insert(base);
    for (const Dimension& along : size.dimensions)
      if (const std::vector<Point> near = size.neighbours(base, along); !near.empty())
        chosen.insert(near[below(near.size(), random)]);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace vkbench::tune
