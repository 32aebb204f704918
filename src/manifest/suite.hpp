#pragma once

#include <deque>

#include "manifest/verify/command_reference.hpp"
#include "manifest/verify/shader_reference.hpp"

namespace vkbench::manifest {

/// What the rest of the program lends to a manifest, and allows it.
struct Means {
  std::uint64_t seed = 0;
  std::function<DeviceInfo(const std::string& wanted)> find_device;
  RunOnce run_once;
  std::optional<ProgramRunner> runner{};  ///< Empty if no program may be started
  bool allows_unverified = false;
};

/// One manifest's plans, and the references that they share. Its cases refer to it.
class Suite {
 public:
  /// Throws UsageError, with all that can be seen to be wrong without a device.
  Suite(Manifest manifest, Means means);
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  ~Suite() = default;

  std::vector<Case> cases(const DeviceInfo& device);
  void add_verdicts(std::vector<Verdict>& verdicts) const;

 private:
  struct SharedReference {
    std::string label;  ///< Of the first case that has it
    std::optional<CommandReference> command;
    ReferenceRun run;
  };

  bool judges_itself(const Plan& plan, const DeviceInfo& device) const;
  /// Null if files give every answer, or nothing does.
  const ReferenceRun* reference_for(const Plan& plan);
  std::string reference_text(const Plan& plan) const;
  Case make_case(const Plan& plan);
  void add_answer(const Plan& plan, const ReferenceRun* run, const DeviceInfo& device,
                  const PlannedResource& planned, program::Resource& output);
  std::vector<std::string> warnings_for(const Plan& plan, const DeviceInfo& device) const;
  void prepare(const Plan& plan, const ReferenceRun* run, Bench& bench);

  Manifest manifest_;
  Means means_;
  std::vector<Plan> plans_;
  DeviceInfo reference_device_;
  std::deque<SharedReference> references_;
  /// Combinations with one answer get one Output, and so share its bytes.
  std::map<std::pair<std::string, const ReferenceRun*>, std::pair<Answer, Output>> outputs_;
};

}  // namespace vkbench::manifest
