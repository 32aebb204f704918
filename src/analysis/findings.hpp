#pragma once

#include <array>

#include "analysis/compare/comparison.hpp"
#include "analysis/offload/jobs.hpp"
#include "stats/paired.hpp"

// What each kind of verdict has found, as data. report/verdicts puts it into words. Each has a
// `serialize`, for its way from a worker to its parent.
namespace vkbench::findings {

/// The row that stands for one processor. Its time is from submission to completion.
struct Side {
  std::string name;
  std::string variant;
  std::string instruction_set;
  std::uint64_t threads = 1;
  double ns = 0;
  void serialize(auto& archive) { archive(name, variant, instruction_set, threads, ns); }
};

/// The GPU's speed over the CPU's, on one job.
struct Offload {
  struct Baseline {
    Side cpu;
    analysis::SpeedRatio r;
    std::optional<analysis::SpeedRatio> r_with_transfers{};
    void serialize(auto& archive) { archive(cpu, r, r_with_transfers); }
  };
  std::string job;
  Side gpu;
  Baseline one_core;
  std::optional<Baseline> all_cores{};
  std::optional<double> ns_with_transfers{};
  void serialize(auto& archive) { archive(job, gpu, one_core, all_cores, ns_with_transfers); }
};

/// The size from which the GPU wins, against each baseline that was timed at several sizes.
struct Crossover {
  struct Point {
    bool all_cores = false;
    bool with_transfers = false;
    bool wins = false;
    analysis::OffloadJob job{};  ///< The first job that the GPU wins, or else the largest
    bool is_smallest = false;
    std::string close_from{};  ///< The size from which the GPU is within the noise, if any
    void serialize(auto& archive) {
      archive(all_cores, with_transfers, wins, job.size, job.items, is_smallest, close_from);
    }
  };
  std::string series;
  std::vector<Point> points{};
  void serialize(auto& archive) { archive(series, points); }
};

/// Items a second, with both processors at work and with the CPU alone.
struct Concurrent {
  std::string label;
  std::string item;
  std::string baseline;
  double gpu = 0;
  double cpu = 0;
  double cpu_alone = 0;
  void serialize(auto& archive) { archive(label, item, baseline, gpu, cpu, cpu_alone); }
};

/// A flat stretch of the latency curve, which is a level of cache.
struct LatencyLevel {
  std::uint64_t from_bytes = 0;
  std::uint64_t to_bytes = 0;
  double ns = 0;
  void serialize(auto& archive) { archive(from_bytes, to_bytes, ns); }
};

struct Fastest {
  std::string label;
  std::string variant;
  double ns = 0;
  double speedup = 1;  ///< Speed over that of the slowest variant
  bool unverified = false;
  std::optional<std::string> tie{};  ///< A variant within the noise of the fastest
  void serialize(auto& archive) { archive(label, variant, ns, speedup, unverified, tie); }
};

/// Variants that do not compute the same thing.
struct Unranked {
  std::string label;
  std::string cause;
  void serialize(auto& archive) { archive(label, cause); }
};

/// An output that a reference writes only in part.
struct Unwritten {
  std::string label;
  std::string buffer;
  std::uint64_t values = 0;
  std::uint64_t unwritten = 0;
  void serialize(auto& archive) { archive(label, buffer, values, unwritten); }
};

/// The work in a video clip.
struct ClipBlocks {
  std::string clip;
  std::uint64_t frames = 0;
  std::array<std::uint64_t, 2> size{};  ///< Width and height of the largest frame
  bool changes_size = false;
  bool has_scaled_references = false;
  std::array<std::uint64_t, 5> transforms{};  ///< Counts from 4x4 to 32x32, then the lossless
  std::uint64_t edges = 0;
  std::uint64_t predictions = 0;
  void serialize(auto& archive) {
    archive(clip, frames, size, changes_size, has_scaled_references, transforms, edges,
            predictions);
  }
};

/// A decoder's speed on one core, and the shares of its time.
struct ClipTime {
  std::string decoder;
  double frames_per_s = 0;
  double parsing = 0;
  double transforms = 0;
  double prediction = 0;  ///< Includes intra and inter prediction
  double intra_prediction = 0;
  double inter_prediction = 0;
  double loop_filter = 0;
  double other = 0;
  void serialize(auto& archive) {
    archive(decoder, frames_per_s, parsing, transforms, prediction, intra_prediction,
            inter_prediction, loop_filter, other);
  }
};

/// One stage of a decoder on the GPU, with the core waiting for it.
struct StageOffload {
  std::string title;   ///< Such as "Loop filter"
  std::string phrase;  ///< Such as "the loop filter"
  std::string gpu;     ///< The name of a result, as is `baseline`
  std::string baseline;
  analysis::SpeedRatio r;
  double share = 0;         ///< The stage's share of the decoder's time
  double frames_per_s = 0;  ///< The decoder's speed without the GPU

  double share_saved() const { return r.wins() ? share * (1 - 1 / r.value) : 0; }
  void serialize(auto& archive) { archive(title, phrase, gpu, baseline, r, share, frames_per_s); }
};

struct ClipOffload {
  std::vector<StageOffload> stages;  ///< Never empty
  bool has_every_stage = true;
  void serialize(auto& archive) { archive(stages, has_every_stage); }
};

/// The best combination that a search found.
struct Winner {
  Result result;
  std::vector<std::string> ties;
  bool was_interrupted = false;
  void serialize(auto& archive) { archive(result, ties, was_interrupted); }
};

/// The winner's speed over that of the first listed combination.
struct Gain {
  std::string first;
  bool first_won = false;
  std::optional<Ratio> speedup{};
  bool first_is_default = false;  ///< It is what a built-in kernel chooses by itself
  void serialize(auto& archive) { archive(first, first_won, speedup, first_is_default); }
};

/// The one combination that is best across a search's sizes.
struct Overall {
  std::optional<Compromise> compromise;  ///< Empty if none has a time at every size
  CaseAxes axes{};
  void serialize(auto& archive) { archive(compromise, axes); }
};

/// A new kernel's time over an old one's.
struct Difference {
  std::string label;
  analysis::Outcome outcome{};
  std::optional<PairedRatio> paired{};
  std::string why_no_ratio{};       ///< Set if `paired` is empty
  bool work_differs = false;        ///< There is no ratio because the work differs
  bool is_fine = false;             ///< The interval is narrow enough to rule out a difference
  std::optional<double> jump_ns{};  ///< A step in a GPU's clock that could explain the difference
  bool same_shader = false;
  std::optional<double> threshold_passed{};
  std::vector<std::string> changed_terms{};  ///< How its work or its check has changed
  bool is_accepted = false;
  bool unverified = false;

  bool shows_difference() const { return paired->ratio.low > 1 || paired->ratio.high < 1; }
  void serialize(auto& archive) {
    archive(label, outcome, paired, why_no_ratio, work_differs, is_fine, jump_ns, same_shader,
            threshold_passed, changed_terms, is_accepted, unverified);
  }
};

/// What the driver's compiler made of a new kernel, against an old one.
struct StatChanges {
  struct Change {
    std::string name;
    double from = 0;
    double to = 0;
    void serialize(auto& archive) { archive(name, from, to); }
  };
  std::string label;
  std::size_t old_shaders = 0;
  std::size_t new_shaders = 0;
  std::vector<Change> changes{};  ///< Empty unless the two have as many shaders
  void serialize(auto& archive) { archive(label, old_shaders, new_shaders, changes); }
};

}  // namespace vkbench::findings

namespace vkbench {

struct Finding {
  std::variant<findings::Offload, findings::Crossover, findings::Concurrent,
               std::vector<findings::LatencyLevel>, findings::Fastest, findings::Unranked,
               findings::Unwritten, findings::ClipBlocks, findings::ClipTime,
               findings::StageOffload, findings::ClipOffload, Search, Dropouts, findings::Winner,
               findings::Gain, findings::Overall, findings::Difference, findings::StatChanges>
      facts;
};

/// The verdict named `probe`/`topic`.
inline Verdict verdict_of(const std::string& probe, const std::string& topic, Finding finding,
                          std::string baseline = "") {
  return {.name = probe + '/' + topic,
          .probe = probe,
          .baseline = std::move(baseline),
          .finding = std::make_shared<const Finding>(std::move(finding))};
}

}  // namespace vkbench
