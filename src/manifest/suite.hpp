#pragma once

#include <deque>

#include "manifest/services.hpp"
#include "manifest/verify/answer_groups.hpp"
#include "manifest/verify/reference.hpp"
#include "program/program.hpp"

namespace vkbench::manifest {

/// Turns one manifest's plans into cases, which share their inputs and references. Each case keeps
/// the suite alive.
class Suite : public std::enable_shared_from_this<Suite> {
 public:
  /// Throws DeviceError if the reference's device is not there. Suites whose cases are ranked
  /// together share their `groups`.
  Suite(Manifest manifest, Services services, DeviceInfo device,
        std::shared_ptr<AnswerGroups> groups);

  /// Throws UsageError if each of the plans is its own reference.
  void require_independent_reference(std::span<const Plan> plans) const;
  Case make_case(Plan planned);
  /// What the plan's case would have as CaseWork::answer_group. It may run the reference.
  std::optional<std::uint32_t> answer_group_of(Plan plan);
  void add_verdicts(const std::string& probe, std::vector<Verdict>& verdicts) const;
  /// How many distinct buffers, images and references it keeps for later cases.
  std::size_t things_kept() const { return resources_.size() + references_.size(); }

 private:
  struct SharedReference {
    std::string label;  ///< The label of the first case that uses this reference
    std::optional<CommandReference> command;
    ReferenceRun run;
    std::shared_ptr<const program::ReferenceWork> work;  ///< Null for a command
  };

  /// The one copy of `resource` that every plan with it shares.
  const PlannedResource& shared(const PlannedResource& resource);
  void share_resources(Plan& plan);
  /// What the output must hold; null if nothing says.
  const std::pair<Answer, Output>* answer_for(const Plan& plan, const ReferenceRun* run,
                                              const PlannedResource& planned);
  /// The answer for each of the plan's outputs; empty if any has none.
  AnswerGroups::Outputs expected_outputs(const Plan& plan, const ReferenceRun* run);
  bool is_own_reference(const Plan& plan) const;
  /// The run that gives the plan's answers; null if files give them all, or nothing does.
  const ReferenceRun* reference_for(const Plan& plan);
  /// What the interpreter is to check besides the kernel; null if nothing.
  std::shared_ptr<const program::ReferenceWork> reference_work(const Plan& plan,
                                                               const ReferenceRun* run) const;
  std::string reference_text(const Plan& plan) const;
  void add_answer(const Plan& plan, const ReferenceRun* run, const PlannedResource& planned,
                  program::Resource& output);
  std::vector<std::string> warnings_for(const Plan& plan) const;
  void prepare(const Plan& plan, const ReferenceRun* run, Bench& bench);

  Manifest manifest_;
  Services services_;
  DeviceInfo device_;
  DeviceInfo reference_device_;
  std::shared_ptr<AnswerGroups> groups_;
  std::deque<PlannedResource> resources_;
  std::deque<SharedReference> references_;
  /// Combinations with one answer get one Output, and so share its bytes.
  std::map<std::pair<const PlannedResource*, const ReferenceRun*>, std::pair<Answer, Output>>
      outputs_;
};

}  // namespace vkbench::manifest
