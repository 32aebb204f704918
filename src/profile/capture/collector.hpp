#pragma once

#include "os/files.hpp"
#include "profile/capture/options.hpp"
#include "profile/capture/reach.hpp"
#include "profile/names.hpp"

namespace vkbench::profile {

/// One dispatch that the layer was asked to copy.
struct Candidate {
  const KernelFacts* facts;
  std::shared_ptr<const shader::Kernel> kernel;
  std::vector<shader::Constant> constants;
  bool has_other_entries;  ///< Its module has more than one
  DispatchState state;
  Reach reach;
  CopyPlan plan;
};

/// Decides what the layer copies while the program runs. Nobody knows yet which kernels will rank
/// highest, so it takes a few dispatches of each, for as long as there is room.
class Collector {
 public:
  /// Makes the folder. Throws UsageError.
  explicit Collector(CaptureOptions options);

  const CaptureOptions& options() const { return options_; }
  /// A place for drafts, from which they can be moved into the folder.
  const std::filesystem::path& scratch() const { return scratch_.path(); }

  void add(KernelFacts kernel);
  CopyPlan plan(const KernelIdentity& identity, const DispatchState& state);
  void abandon(const Abandoned& capture);

  const Candidate& candidate(CaptureId id) const { return candidates_.at(id); }
  /// Why there is no capture of a kernel with that grid, or with any if there is none.
  std::string why_missing(Hash kernel, const std::optional<Grid>& grid) const;

 private:
  struct Known {
    KernelFacts facts;
    std::optional<Candidate> reflected{};  ///< It has only what is the same for every dispatch
    std::map<Grid, std::size_t> taken{};
    std::map<Grid, std::string> refusals{};
  };

  const Candidate& reflect(Known& known) const;
  CopyPlan accept(Known& known, const DispatchState& state);

  CaptureOptions options_;
  os::TemporaryFolder scratch_;
  std::map<Hash, Known> kernels_;
  std::map<CaptureId, Candidate> candidates_;
  CaptureId last_id_ = 0;
  std::uint64_t bytes_ = 0;  ///< Of all candidates
};

/// A message without the path of a folder that will be gone when the user reads it.
std::string without_folder(std::string text, const std::filesystem::path& folder);

}  // namespace vkbench::profile
