#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "vkbench/result.hpp"

// Whether a job is worth giving to the GPU, from the GPU and CPU rows of one run.
namespace vkbench::probes {

/// The GPU row that also moves the data there and back.
inline constexpr const char* transfer_variant = "transfer";

/// What a row does, whichever processor and shape it uses.
struct OffloadJob {
  std::string size;    ///< Such as 1920x1088
  std::string series;  ///< What the jobs of a sweep share, such as a pattern; it may be empty
  std::uint64_t items = 0;

  std::string label() const { return series.empty() ? size : size + '/' + series; }
  bool operator==(const OffloadJob&) const = default;
};

/// The fastest timed rows for one job, each timed from submission to completion.
struct Race {
  OffloadJob job;
  const Result* gpu = nullptr;
  const Result* one_core = nullptr;   ///< Null if no such row was timed, as are the next two
  const Result* all_cores = nullptr;  ///< On any number of threads
  const Result* transfer = nullptr;
};

/// One for each job with a timed GPU row. `job_of` gives nothing for a row that stays out.
std::vector<Race> find_races(std::span<const Result> results,
                             const std::function<std::optional<OffloadJob>(const Result&)>& job_of);

/// R and its band, for each race with a single-core row.
std::vector<Verdict> offload_verdicts(std::span<const Race> races);

/// The size from which the GPU wins, for each series with more than one size.
std::vector<Verdict> crossover_verdicts(std::vector<Race> races);

/// Null if the row has no such parameter.
template <class T>
const T* find_param(const Result& result, std::string_view name) {
  for (const auto& [key, value] : result.params)
    if (key == name) return std::get_if<T>(&value);
  return nullptr;
}

}  // namespace vkbench::probes
