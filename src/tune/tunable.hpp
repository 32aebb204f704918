#pragma once

#include <filesystem>

#include "vkbench/probe.hpp"

namespace vkbench {

/// The values that a size or a setting can take.
struct Axis {
  std::string name;
  CaseAxis::Kind kind = CaseAxis::Kind::setting;
  std::vector<Value> values;
};

/// The number of a combination, which has one value from each axis. The last axis changes fastest.
using Point = std::uint32_t;

/// A kernel whose settings `tune` can search. It is made afresh in every process of a search.
class Tunable {
 public:
  struct Name {
    std::string label;  ///< The same for all the combinations of one size
    std::string variant;
  };
  struct Candidate {
    std::string compile_error{};  ///< If this is not empty, the rest is
    Prepare work{};               ///< Enough of the case for the driver to compile its shaders
    std::function<Case()> make_case{};
  };
  /// Something that times depend on, so that a search cannot be resumed once it has changed.
  struct Condition {
    std::string subject;  ///< Words to go before "has changed"
    std::string value;
  };

  virtual ~Tunable() = default;

  /// The sizes come first, and the best settings are sought for each of their combinations.
  virtual std::vector<Axis> axes() const = 0;
  /// The combinations that are worth trying, in order. There is at least one.
  virtual std::vector<Point> points() const = 0;
  virtual Name name_at(Point point) const = 0;
  /// What the user can paste, to choose this combination.
  virtual std::vector<std::string> lines_to_paste(Point /*point*/) const { return {}; }
  /// See Search::built_in.
  virtual bool is_built_in() const { return false; }
  virtual std::vector<Condition> conditions() const { return {}; }
  /// A resume file gives the paths of the kernel's files from this folder.
  virtual std::filesystem::path folder() const { return {}; }

  // The rest are called only in a worker.

  /// Gives the device. A worker that searches calls it before anything else.
  virtual void use_device(const DeviceInfo& /*device*/) {}
  /// Throws UsageError if these combinations show that the user's description is at fault. It calls
  /// `begin` with each one's place among them.
  virtual void check(std::span<const Point> /*sample*/,
                     const std::function<void(std::size_t)>& /*begin*/) {}
  /// Several threads call this at once, but only one calls what it gives.
  virtual Candidate candidate_at(Point point) = 0;
  /// See CaseWork::answer_group. Empty if every combination has the same right answer.
  virtual std::optional<std::uint32_t> answer_group_at(Point /*point*/) { return std::nullopt; }
  /// A probe with a case for each of these combinations.
  virtual Probe probe_of(const std::string& name, std::span<const Point> points) = 0;
};

}  // namespace vkbench
