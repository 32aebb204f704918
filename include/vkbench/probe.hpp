#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vkbench/bench.hpp"
#include "vkbench/error.hpp"
#include "vkbench/result.hpp"
#include "vkbench/units.hpp"

namespace vkbench {

/// How the host learns that a submission is complete.
enum class Wait : std::uint8_t { poll, fence, queue_idle };

struct Timing {
  Clock clock = Clock::device;
  std::optional<Wait> wait{};    ///< By default: poll on a GPU, fence on a software device
  bool also_wait_idle = false;   ///< Report the round trip through vkQueueWaitIdle as well
  std::uint32_t operations = 1;  ///< How many the commands hold; times are given for one
  std::uint32_t min_warmups = 1;
  std::uint32_t min_samples = 20;  ///< If the budget allows
  std::optional<Cache> cache{};    ///< If it is given, --cache does not apply
};

/// Declares a case's work. It must be cheap, and may throw Unsupported.
using Prepare = std::function<void(Bench&)>;

/// Options by name, each with its text as a user would type it.
using TypedOptions = std::map<std::string, std::string>;

/// One row of the table.
struct Case {
  std::string variant;
  std::string label{};  ///< The middle of its name; by default, its axes' texts
  Params params{};
  Processor on = Processor::gpu;  ///< Used only if `prepare` throws: otherwise the work tells
  std::uint64_t bytes = 0;        ///< Bytes that the job must move
  std::uint64_t items = 0;
  std::string item{};
  bool items_checked = true;                ///< False if an Explanation cannot count the exact ones
  std::uint64_t arithmetic_operations = 0;  ///< Those the job needs; a multiply-add is two
  std::string arithmetic = "fp32";          ///< Their kind, as a variant of `peak` names it
  Timing timing{};
  Prepare prepare;
  /// Work for the other processor, kept running while this case is verified and timed.
  Prepare beside{};
  CaseRole role = CaseRole::kernel;  ///< A kernel that runs on the CPU counts as a baseline
  CaseAxes axes{};                   ///< With none, the label is taken for a size
  /// Given if its kernel follows the probe's settings: the options that choose its job. The case is
  /// then run with each combination of the settings that the user lists, and `tune` can search it.
  std::optional<TypedOptions> tunable_job{};
};

/// One of a probe's own command-line options.
struct Option {
  /// Sizes, counts, choices and shapes take a comma-separated list.
  enum class Kind : std::uint8_t { size, count, choice, real, path, flag, shape };

  /// A count or a choice that shapes a kernel, which reads it with Bench::setting.
  struct Setting {
    std::string tag;       ///< What goes before its value in a case's name
    std::string searched;  ///< The values that `tune` tries, as a user would type them
  };

  std::string name;  ///< Without dashes
  char letter = 0;
  Kind kind = Kind::count;
  std::string help;
  std::string fallback{};  ///< The default, as a user would type it; empty for none
  std::uint64_t max = std::numeric_limits<std::uint32_t>::max();
  std::uint64_t multiple_of = 1;
  std::vector<std::string> choices{};
  bool sweeps = true;                ///< False allows one value only
  std::vector<std::string> sides{};  ///< A shape's counts by name, such as M, N and K for MxNxK
  std::optional<Setting> setting{};
  bool is_for_other_rows = false;  ///< It has no bearing on a tunable case, so `tune` lacks it
};

/// A probe's options, parsed and within their limits. One with no value reads as empty.
class Arguments {
 public:
  using Given = TypedOptions;
  using Shape = std::vector<std::uint64_t>;

  /// Throws UsageError.
  Arguments(std::span<const Option> options, Given given, std::uint64_t seed);

  std::uint64_t seed() const { return seed_; }
  bool given(const std::string& name) const { return given_.contains(name); }
  const Given& all_given() const { return given_; }
  const std::vector<std::uint64_t>& numbers(const std::string& name) const;
  const std::vector<std::string>& words(const std::string& name) const;
  const std::vector<Shape>& shapes(const std::string& name) const;
  double real(const std::string& name) const;
  std::optional<std::string> path(const std::string& name) const;

 private:
  struct Values {
    std::vector<std::uint64_t> numbers;
    std::vector<std::string> words;
    std::vector<Shape> shapes;
    double real = 0;
  };
  static Values parse(const Option& option, const std::string& text);

  Given given_;
  std::map<std::string, Values> values_;
  std::uint64_t seed_;
};

/// One subcommand: what to run and what the answer must be.
struct Probe {
  std::string name;
  std::string summary;
  std::vector<std::string> examples{};
  std::vector<Option> options{};
  std::function<std::vector<Case>(const Arguments&, const DeviceInfo&)> cases;
  /// Sees this probe's results, including those with no time.
  std::function<std::vector<Verdict>(std::span<const Result>)> conclude{};
  /// Each of these gives cases that are small enough for `check --built-in` to interpret whole.
  std::vector<Arguments::Given> options_to_check{{}};
  /// True if its kernels stream from memory, and are always shown against that limit.
  bool shows_memory_limit = false;
};

}  // namespace vkbench
