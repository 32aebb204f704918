#include "harness/schedule/screening.hpp"

#include "harness/device_choice.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"

namespace vkbench::harness {
namespace {

/// Whatever its budget, a user's shader is checked from every start.
Settings brief_settings(const Settings& full) {
  return {.device = full.device,
          .heat = full.heat,
          .seed = full.seed,
          .iterations = std::nullopt,
          .warmups = full.warmups.value_or(1),
          .check_budget = std::min<Nanoseconds>(full.check_budget, std::chrono::milliseconds(5)),
          .timeout = full.timeout,
          .cache = full.cache,
          .variants = {},
          .counters = std::nullopt,
          .dump = std::nullopt,
          .spot_check = Effort::brief};
}

}  // namespace

Screening::Screening(const Machine& machine, const Settings& settings,
                     const std::atomic<bool>& interrupted)
    : full_check_budget_(settings.check_budget),
      settings_(brief_settings(settings)),
      observer_{&interrupted, {}, {}, {}},
      context_{
          machine,
          settings_,
          observer_,
          machine.vulkan->open(
              select_device(machine.vulkan->devices(), settings.device, settings.require_gpu).index,
              settings.timeout),
          {}} {}

void Screening::compile_ahead(const Prepare& work) const {
  try {
    const program::Program program = program::build(work, device());
    program::require_fit(program, device(), context_.machine.free_host_bytes());
    harness::compile_ahead(*context_.device, program);
  } catch (const Unsupported&) {  // NOLINT(bugprone-empty-catch): `screen` will meet it again
  }
}

Screening::Screened Screening::screen(ChosenCase chosen, const Judge& judge) {
  // Interpreting can take longer than all the rest, so a long search does it only for its leaders.
  constexpr std::size_t always_interpreted = 16;
  if (screened_++ == always_interpreted) settings_.spot_check = Effort::none;
  auto candidate = std::make_unique<Candidate>(context_, std::move(chosen));
  CaseRun& run = candidate->run;
  run.plan();
  run.verify(pool_owner_ && pool_owner_->run.holds_memory() ? &pool_owner_->run : nullptr);
  contents_ = run.loaded_data();
  for (Next next = Next::another_round; next == Next::another_round && run.wants_round();) {
    run.take_round(true);
    if (run.wants_round()) next = judge(run.round_medians_ns());
    if (next == Next::check_in_full_and_stop) run.verify_further(full_check_budget_);
  }
  run.finish(0);
  Screened screened{run.result(), run.loss()};
  if (run.holds_memory())
    pool_owner_ = std::move(candidate);
  else if (pool_owner_ && run.result().failed() && run.loss() == CaseRun::Loss::none)
    pool_owner_->run.mend();
  return screened;
}

}  // namespace vkbench::harness
