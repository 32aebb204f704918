#pragma once

#include <deque>

#include "manifest/services.hpp"
#include "manifest/verify/answer_groups.hpp"
#include "manifest/verify/command_reference.hpp"

namespace vkbench::manifest {

/// Turns one manifest's plans into cases, which share their inputs and references. Each case keeps
/// the suite alive.
class Suite : public std::enable_shared_from_this<Suite> {
 public:
  /// Throws DeviceError if the reference's device is not there. Suites whose cases are rivals
  /// share their `groups`.
  Suite(Manifest manifest, Services services, DeviceInfo device,
        std::shared_ptr<AnswerGroups> groups);

  /// Throws UsageError if each of the plans is its own reference.
  void require_another_judge(std::span<const Plan> plans) const;
  Case make_case(Plan planned);
  /// What the plan's case would have as CaseWork::answer_group. It may run the reference.
  std::optional<std::uint32_t> answer_group_of(Plan plan);
  void add_verdicts(const std::string& probe, std::vector<Verdict>& verdicts) const;
  /// How many distinct buffers, images and references it keeps for later cases.
  std::size_t things_kept() const { return resources_.size() + references_.size(); }

 private:
  struct SharedReference {
    std::string label;  ///< Of the first case that has it
    std::optional<CommandReference> command;
    ReferenceRun run;
  };

  /// The one that every plan with this resource shares.
  const PlannedResource& shared(const PlannedResource& resource);
  void share_resources(Plan& plan);
  /// Null if nothing says what the output must hold.
  const std::pair<Answer, Output>* answer_for(const ReferenceRun* run,
                                              const PlannedResource& planned);
  /// Empty if any output has no answer.
  AnswerGroups::Outputs expected_outputs(const Plan& plan, const ReferenceRun* run);
  bool judges_itself(const Plan& plan) const;
  /// Null if files give every answer, or nothing does.
  const ReferenceRun* reference_for(const Plan& plan);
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
