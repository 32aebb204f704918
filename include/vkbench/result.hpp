#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "vkbench/device.hpp"
#include "vkbench/safety.hpp"
#include "vkbench/tolerance.hpp"

// A run as plain data. docs/result-file.schema.json describes each field as it is saved.
namespace vkbench {

using Value = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;
using Params = std::vector<std::pair<std::string, Value>>;

inline std::optional<double> as_number(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return static_cast<double>(*count);
  return std::nullopt;
}

enum class Status : std::uint8_t { ok, mismatch, skipped, error, unverified, unsafe };
enum class Processor : std::uint8_t { gpu, cpu };
enum class Clock : std::uint8_t { device, host };
enum class Cache : std::uint8_t { warm, cold };
/// Why sampling ended: the interval closed, the budget ran out, --iters was reached, or Ctrl-C.
enum class Stop : std::uint8_t { interval, budget, iterations, interrupted };

/// The fixed kernel that is timed around every round. A GPU's is a chain of dependent steps, which
/// follows its clock. A software device's is a stream of loads, which follows the whole host's
/// speed.
enum class Canary : std::uint8_t { chain, stream };

/// What a case is there for. Analysis and reports go by this, and never by its name.
enum class CaseRole : std::uint8_t {
  kernel,                 ///< Work on the device, whose speed is the question
  transfer,               ///< It moves data between the host and the device
  launch_cost,            ///< It does no work, and so times one way of launching
  baseline,               ///< A kernel's job, done on the CPU
  scalar_baseline,        ///< That job, in plain code on one core
  threaded_baseline,      ///< That job, on any number of threads
  arithmetic_ceiling,     ///< The most operations of one kind
  bandwidth_ceiling,      ///< The most bytes, at one working set
  shared_memory_ceiling,  ///< The most bytes from shared memory
  launch_ceiling,         ///< The shortest dispatch
  latency,                ///< One dependent load, at one working set
  image_ceiling,          ///< The most bytes from or to an image, at one working set
};

/// One of the things that tell a variant's cases apart.
struct CaseAxis {
  enum class Kind : std::uint8_t {
    size,        ///< How much work there is
    input,       ///< Which data or which program
    setting,     ///< How the work is done, such as a workgroup size
    threads,     ///< How many CPU threads take part
    contention,  ///< Other work runs meanwhile
  };

  /// What an axis names, if cases that differ in it do different jobs.
  enum class Job : std::uint8_t { manifest, stage };

  std::string name;
  Kind kind = Kind::size;
  Value value;
  std::string text{};        ///< How the label shows it, such as 1MiB; empty if it does not
  std::optional<Job> job{};  ///< The times of different jobs are never compared

  bool operator==(const CaseAxis&) const = default;
};
using CaseAxes = std::vector<CaseAxis>;

struct Summary {
  std::uint64_t count = 0;
  double median_ns = 0;
  double interval_low_ns = 0;  ///< The median's 95% confidence interval
  double interval_high_ns = 0;
  double min_ns = 0;
  double p5_ns = 0;
  double p95_ns = 0;
  double p99_ns = 0;

  /// Half the interval's width, as a share of the median.
  double relative_interval() const {
    return median_ns > 0 ? (interval_high_ns - interval_low_ns) / (2 * median_ns) : 0;
  }
};

/// Samples taken back to back, which therefore share a machine state.
struct Round {
  double start_ns = 0;  ///< Since the run began
  double median_ns = 0;
  std::uint64_t count = 0;
  std::optional<double> canary_before_ns{};
  std::optional<double> canary_after_ns{};
  bool kept = true;           ///< False if the clock sagged and the round counts towards no figure
  std::uint32_t process = 0;  ///< Which of the run's processes took it
};

struct Pass {
  std::string name;
  double median_ns = 0;
};

/// Each duration is for one operation.
struct Time {
  Clock clock = Clock::host;
  Summary summary;
  std::vector<double> samples_ns;  ///< The kept rounds' samples, in order
  std::vector<Round> rounds;
  std::optional<double> round_trip_median_ns;  ///< Submit to completion, beside a device time
  std::optional<double> wait_idle_median_ns;   ///< The same through vkQueueWaitIdle
  std::optional<double> canary_best_ns;        ///< The canary at the fastest clock seen so far
  std::vector<Pass> passes;
  std::string wait;               ///< How the host learnt of completion; empty on the CPU
  std::uint32_t batch = 1;        ///< Operations in each timed span
  std::uint32_t submissions = 1;  ///< Pieces that a long operation was cut into
  std::uint64_t warmups = 0;
  Cache cache = Cache::warm;
  std::uint64_t working_set_bytes = 0;
  Stop stop = Stop::interval;
  double host_load = 0;  ///< The share of the host's cores that other processes took meanwhile
  Canary canary = Canary::chain;
  std::optional<std::uint64_t> image_bytes{};  ///< The part of the working set that is in images
  /// True if it took turns with the others of its label, so that their rounds make pairs.
  std::optional<bool> paired{};
  /// How many operations the case's own commands hold, if that is more than one.
  std::optional<std::uint32_t> operations{};

  bool host_was_busy() const { return host_load > 0.25; }

  /// What a caller waits for, whichever clock the row uses.
  double end_to_end_ns() const { return round_trip_median_ns.value_or(summary.median_ns); }
};

struct Throughput {
  std::optional<double> bytes_per_s;
  std::optional<double> items_per_s;
  std::string item;
  std::optional<double> operations_per_s{};
  std::optional<std::string> arithmetic{};  ///< The operations' kind, such as fp32
};

enum class Bound : std::uint8_t { memory, arithmetic, launch };

/// A kernel's time against the least that this device's measured ceilings allow.
struct Roofline {
  Bound bound = Bound::memory;  ///< The ceiling that allows the least speed
  std::string ceiling;          ///< The name of the result that measured it
  double least_ns = 0;
  double share = 0;  ///< least_ns over the median
};

/// How one of a user's outputs is compared.
struct OutputTerms {
  std::string name;
  Tolerance tolerance{};
  bool tolerates_integers = false;  ///< The absolute tolerance holds for its integers too
  bool any_order = false;
  std::vector<std::string> together_with{};  ///< Outputs whose elements must be in its order
  std::string length{};                      ///< What holds the number of elements to compare
  std::vector<std::string> ignored{};

  /// True if even an exact comparison passes more than one content.
  bool has_leeway() const { return any_order || !length.empty() || !ignored.empty(); }
  bool operator==(const OutputTerms&) const = default;
};

/// What verification counted.
struct Check {
  std::uint64_t bytes = 0;
  std::uint64_t differing_bytes = 0;
  std::optional<std::uint64_t> items;  ///< Where the probe can tell which items are exact
  std::optional<std::uint64_t> exact_items;
  std::string item;
  std::string detail;
  std::optional<std::uint64_t> runs{};  ///< Executions whose outputs were compared
  std::optional<std::uint64_t> wrong_runs{};
  Tolerance tolerance{};                   ///< The widest that any output was allowed
  std::optional<double> tolerance_used{};  ///< The share of it that a right run's worst value took
  std::vector<OutputTerms> outputs{};      ///< Empty if the tolerance above says it all
};

/// How much a case was given to do, whichever way it does it. Scratch buffers do not count.
struct CaseWork {
  std::uint64_t input_bytes = 0;
  std::uint64_t output_bytes = 0;
  std::uint64_t moved_bytes = 0;  ///< As the case declares, like the next two; 0 if it does not
  std::uint64_t items = 0;
  std::uint64_t operations = 0;
  /// For a user's kernel: how much of the outputs its reference writes.
  std::optional<std::uint64_t> written_bytes{};
  /// Within a run and a label, equal for those of a user's kernels that have the same right answer.
  std::optional<std::uint32_t> answer_group{};
};

/// A hardware counter, or a ratio of two.
struct Counter {
  std::string name;
  Value value;
  std::string unit{};
  std::optional<double> per_second{};
  std::optional<double> per_item{};
};

/// A figure from the driver's shader compiler.
struct ShaderStat {
  std::string name;
  Value value;
  std::string shader{};
};

/// The Vulkan memory that one of a case's buffers was given.
struct Placement {
  std::string name{};  ///< The buffer's part in the case, such as "from"
  std::uint32_t type = 0;
  std::vector<std::string>
      properties{};  ///< Any of device-local, host-visible, coherent and cached
  std::uint32_t heap = 0;
  std::uint64_t heap_bytes = 0;
};

/// What one kernel, or one kind of other work, took of the GPU's time in a profiled program.
struct Profile {
  std::uint64_t calls = 0;
  std::uint64_t timed_calls = 0;      ///< Those with timestamps of their own, which give the median
  double total_ns = 0;                ///< Work that ran at once shares that time equally
  std::vector<double> timeline_ns{};  ///< The same, for each step of the program's timeline
};

struct Result {
  std::string name;  ///< probe/label/variant
  std::string probe;
  std::string label;  ///< The parameters that its variants share, such as 128x128/sparse
  std::string variant;
  Processor on = Processor::gpu;
  Params params;
  std::string note;
  Status status = Status::skipped;
  std::string reason;
  std::optional<std::uint32_t> output_crc32;
  std::optional<Check> check;
  std::optional<Time> time;
  std::optional<Throughput> throughput;
  std::optional<Roofline> roofline;
  std::vector<Counter> counters;
  std::vector<Counter> counter_ratios;
  std::optional<std::uint32_t> counter_passes;
  std::vector<ShaderStat> shader_stats;
  std::vector<std::string> warnings;
  CaseRole role = CaseRole::kernel;
  CaseAxes axes{};
  std::optional<CaseWork> work{};
  std::optional<std::uint32_t> shader_hash{};  ///< A hash of the code that the driver was given
  std::vector<Placement> memory{};
  std::string same_as{};  ///< The variant of this label that runs the very same work, if any does
  std::optional<Safety> safety{};  ///< Set if the interpreter has looked at the case
  std::optional<Profile> profile{};

  bool passed() const { return status == Status::ok || status == Status::unverified; }
  /// True if the work itself is at fault.
  bool is_wrong() const { return status == Status::mismatch || status == Status::unsafe; }
  bool failed() const { return is_wrong() || status == Status::error; }
};

struct Finding;

/// A conclusion that is drawn from several results. If it has a finding, a printer puts that into
/// words and values, ahead of any that are here already.
struct Verdict {
  std::string name;  ///< Unique, and the same from run to run
  std::string probe;
  std::string text{};      ///< For people
  Params values{};         ///< For scripts
  std::string baseline{};  ///< The name of the CPU result that it measures the GPU against, if any
  std::shared_ptr<const Finding> finding{};  ///< Null in a run that was read from a file
};

/// What became of a combination that a search tried.
enum class Fate : std::uint8_t { timed, wrong, crashed, hung, unfit, uncompiled, failed, unsafe };

/// The combinations that met one fate, and so have no time.
struct Dropouts {
  Fate fate = Fate::wrong;
  std::uint64_t count = 0;
  std::string variant;  ///< The first of them
  std::string reason;
};

/// The timed combinations in which a setting has one value.
struct SettingEffect {
  Value value;
  std::uint64_t timed = 0;
  std::optional<double> best_ns{};
  std::optional<double> typical_ns{};  ///< Their median
};

struct SearchedSetting {
  std::string name;
  std::vector<SettingEffect> values;
};

/// What `tune` did for one size. The run's results with this label are its shortlist.
struct Search {
  /// It tried every combination, stopped gaining, ran out of time, met Ctrl-C, found only
  /// faults, or found two combinations whose right answers differ.
  enum class End : std::uint8_t { complete, converged, budget, interrupted, hopeless, unranked };

  std::string label;
  std::uint64_t combinations = 0;  ///< How many meet `where`
  std::uint64_t tried = 0;
  End end = End::complete;
  std::vector<Dropouts> dropouts{};
  std::vector<SearchedSetting> settings{};
  std::string first{};   ///< The variant that is listed first
  std::string winner{};  ///< Empty if nothing passed, or nothing could be ranked
  std::vector<std::string> ties{};
  std::vector<std::string> lines{};  ///< Lines of TOML that choose the winner, or a command
  bool built_in = false;  ///< It searched a probe's kernel, so `first` is that kernel's default
};

/// The one combination that `tune` finds best across several sizes.
struct Compromise {
  struct Size {
    std::string label;
    double slowdown = 1;  ///< Its time over that of this size's winner
  };

  std::string variant;
  std::vector<Size> sizes{};
  std::vector<std::string> lines{};  ///< Lines of TOML that choose it; empty for a probe
};

/// What a profiled program had the GPU do, besides its kernels.
struct OtherWork {
  enum class Kind : std::uint8_t { copies, drawing, other };

  Kind kind = Kind::copies;
  double median_ns = 0;
  Profile profile{};
};

/// A program that `profile` ran. The run's results are its kernels.
struct ProfiledProgram {
  std::string name;
  std::string failure{};  ///< How it ended, such as "exit code 3"; empty if it succeeded
  double elapsed_ns = 0;  ///< From its start to its end
  // These three add up to the time from the GPU's first work to its last, on each device.
  double busy_ns = 0;
  double waiting_ns = 0;
  double overhead_ns = 0;  ///< What vkbench took, as for capturing
  std::uint32_t devices = 0;
  double step_ns = 0;  ///< The length of each step of a timeline
  std::vector<OtherWork> other_work{};
};

struct Run {
  std::string version;
  std::vector<std::string> command;
  std::string started;  ///< UTC, ISO 8601
  Params options;       ///< The settings that shape a measurement
  Params host;
  DeviceInfo device;
  std::vector<std::string> warnings;
  std::optional<std::uint64_t> validation_errors;
  bool interrupted = false;
  std::vector<Result> results;
  std::vector<Verdict> verdicts;
  std::string label{};  ///< The user's own name for it, such as a commit
  std::vector<Search> searches{};
  std::optional<Compromise> compromise{};
  std::optional<ProfiledProgram> program{};
};

}  // namespace vkbench
