#include "interpreter/interpreter.hpp"

#include <fmt/format.h>

#include <cfenv>
#include <deque>

#include "base/overloaded.hpp"
#include "interpreter/dispatcher.hpp"
#include "interpreter/lower/lower.hpp"
#include "interpreter/resources.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t cost_of_a_device_read = 20'000;
constexpr std::uint64_t cost_of_lowering_an_op = 1'500;

class RoundingMode {
 public:
  explicit RoundingMode(int mode) { std::fesetround(mode); }
  RoundingMode(const RoundingMode&) = delete;
  RoundingMode& operator=(const RoundingMode&) = delete;
  ~RoundingMode() { std::fesetround(before_); }

 private:
  int before_ = std::fegetround();
};

const program::Dispatch* dispatch_of(const program::Step& step) {
  return std::get_if<program::Dispatch>(&step.command);
}

class Interpretation {
 public:
  Interpretation(const program::Program& program, const Options& options)
      : program_(&program),
        options_(&options),
        steps_(program.device_work()->checked_steps()),
        resources_(std::make_shared<Resources>(program)) {
    for (const program::Step& step : steps_) {
      if (dispatch_of(step) == nullptr) continue;
      ++dispatches_;
      report_.workgroups += dispatch_of(step)->groups;
    }
  }

  Report run() && {
    try {
      for (std::size_t index = 0; index < steps_.size(); ++index) {
        if (run_step(steps_[index])) continue;
        report_.was_cut_short = true;
        if (!catch_up_with_device(index)) break;
      }
    } catch (const Unsupported& what) {
      report_.not_checked = fmt::format("the interpreter cannot run {}", what.what());
    }
    for (std::uint32_t index = 0; index < program_->resources.size(); ++index)
      if (!may_be_overwritten(index, next_step_)) resources_->report_undefined(index, log_);
    report_.defects = log_.defects();
    report_.notes = log_.notes();
    for (const auto& [pipeline, lowered] : lowered_) report_lines(lowered);
    if (report_.is_whole())
      report_.read = [resources = resources_](std::uint32_t index, std::uint64_t offset,
                                              auto bytes) {
        (*resources)[index].read(offset, bytes);
      };
    return std::move(report_);
  }

 private:
  struct Lowered {
    Code code;
    std::vector<bool> ran = std::vector<bool>(code.ops.size());
  };

  /// False if it was cut short.
  bool run_step(const program::Step& step) {
    ++next_step_;
    if (step.order == Order::after_barrier) {
      timeline_.settle();
      releases_.clear();
      resources_->forget_releases();
    }
    Resources& resources = *resources_;
    if (const auto* copy = std::get_if<program::Copy>(&step.command))
      resources[copy->to.index].copy(resources[copy->from.index], copy->from.offset,
                                     copy->to.offset, copy->from.size);
    if (const auto* fill = std::get_if<program::Fill>(&step.command))
      resources[fill->range.index].write(fill->range.offset,
                                         std::as_bytes(std::span<const std::uint32_t>(
                                             std::vector(fill->range.size / 4, fill->word))));
    return dispatch_of(step) == nullptr || run_dispatch(*dispatch_of(step));
  }

  Lowered& lowered(const program::Pipeline& pipeline) {
    if (const auto known = lowered_.find(&pipeline); known != lowered_.end()) return known->second;
    const bool is_open = pipeline.key.subgroup_size == 0;
    const std::uint32_t size = is_open ? options_->subgroup_size : pipeline.key.subgroup_size;
    Lowered& made =
        lowered_.try_emplace(&pipeline, lower(pipeline, size, log_.next_op_id())).first->second;
    const Code& code = made.code;
    log_.add_code(code);
    meter_.add(cost_of_lowering_an_op * code.ops.size());
    report_.has_loops |= pipeline.needs.loops;
    if (code.subgroup_suspect) report_.subgroup_sizes.insert(size);
    if (is_open && code.subgroup_suspect &&
        (!report_.subgroup_suspect || !code.subgroup_clue.empty())) {
      report_.subgroup_suspect = defect_at(DefectKind::subgroup_size, *code.subgroup_suspect, size);
      report_.subgroup_suspect->message = code.subgroup_clue;
    }
    return made;
  }

  /// Reads an indirect dispatch's grid. Throws Unsupported if nothing has written it.
  void find_grid(program::Dispatch& dispatch) {
    constexpr std::uint32_t unwritten = UINT32_MAX;
    std::array counts{unwritten, unwritten, unwritten};
    (*resources_)[dispatch.indirect->index].read(dispatch.indirect->offset,
                                                 std::as_writable_bytes(std::span(counts)));
    if (counts[0] > INT32_MAX || std::max(counts[1], counts[2]) > UINT16_MAX)
      throw Unsupported("an indirect dispatch whose counts are not all written, or are too large");
    dispatch.grid = {counts[0], counts[1], counts[2]};
    report_.workgroups += dispatch.groups_in_grid() - dispatch.groups;
    dispatch.groups = dispatch.groups_in_grid();
  }

  /// With a device to start later dispatches from, they all share what is left of a budget. Each
  /// gets a little, even if lowering has taken it all.
  std::uint64_t limit_within(std::uint64_t budget) const {
    const std::uint64_t sharers = options_->ask_device ? dispatches_ - launches_.size() + 1 : 1;
    const std::uint64_t left = budget - std::min(budget, meter_.spent());
    return meter_.spent() + std::max(left / sharers, budget / 4 / dispatches_);
  }

  bool run_dispatch(program::Dispatch dispatch) {
    if (dispatch.indirect) find_grid(dispatch);
    Lowered& shader = lowered(*dispatch.pipeline);
    const Launch& launch = launches_.emplace_back(
        Launch{&shader.code,
               {dispatch.grid, shader.code.workgroup, dispatches_ > 1 ? launches_.size() + 1 : 0},
               resources_->views_of(dispatch),
               resources_->addressed(),
               &timeline_,
               &releases_,
               &log_,
               options_->loop_limit});
    if (dispatch.groups == 0) return true;
    log_.set_subgroup_size(shader.code.subgroup_size);
    Dispatcher dispatcher(launch, {dispatch, options_->is_sampling}, shader.ran);
    finished_now_ = [&dispatcher] { return dispatcher.finished(); };
    const std::uint64_t before = meter_.spent();
    {
      const RoundingMode mode(options_->rounds_up ? FE_UPWARD : FE_TONEAREST);
      dispatcher.run(meter_,
                     {limit_within(options_->budget.usual), limit_within(options_->budget.most)});
    }
    report_.finished += dispatcher.finished();
    report_.least_rounds = std::max(report_.least_rounds, dispatcher.rounds().least);
    report_.most_rounds = std::max(report_.most_rounds, dispatcher.rounds().most);
    if (is_past_loop_limit() || dispatcher.unfinished_work() > (meter_.spent() - before) / 2)
      tell_of_long_loop(*dispatcher.longest_unfinished());
    return dispatcher.finished() == dispatch.groups;
  }

  void tell_of_long_loop(const Workgroup& workgroup) {
    const Access loop = workgroup.last_loop();
    if (loop.epoch() == 0) return;
    report_.long_loop =
        fmt::format("{} was still in the loop at {}, after {} rounds", log_.who(loop),
                    log_.op(loop.op()).place.text(), workgroup.rounds().most);
  }

  bool is_past_loop_limit() const {
    return options_->loop_limit && report_.least_rounds > *options_->loop_limit;
  }

  bool may_be_overwritten(std::uint32_t resource, std::size_t from_step) const {
    return std::ranges::any_of(steps_.subspan(from_step), [&](const program::Step& step) {
      return resources_->reached_by(step).contains(resource);
    });
  }

  /// Starts the rest of the work from what a device makes of step `index`, and says if it could.
  bool catch_up_with_device(std::size_t index) {
    const auto forbids = std::bind_front(&program::SafetyTerms::forbids, program_->safety);
    if (launches_.size() == dispatches_ || is_past_loop_limit() ||
        std::ranges::any_of(log_.defects(), forbids))
      return false;
    std::optional<DeviceState> device =
        options_->ask_device ? options_->ask_device(index + 1) : std::nullopt;
    if (!device) {
      report_.not_checked =
          fmt::format("the time ran out in dispatch {} of {}, and the later ones need its results",
                      launches_.size(), dispatches_);
      return false;
    }
    const std::set<std::uint32_t> reached = resources_->reached_by(steps_[index]);
    for (const std::uint32_t resource : reached)
      if (!may_be_overwritten(resource, index + 1)) resources_->report_undefined(resource, log_);
    device->read = [this, read = device->read](auto... arguments) {
      meter_.add(cost_of_a_device_read);
      read(arguments...);
    };
    resources_->replace(reached, *device);
    return true;
  }

  void report_lines(const Lowered& lowered) {
    for (const auto& [place, block] : lowered.code.lines)
      if (place.line != 0) report_.lines[std::string(place.file)][place.line] |= lowered.ran[block];
  }

  const program::Program* program_;
  const Options* options_;
  std::span<const program::Step> steps_;
  std::size_t next_step_ = 0;
  std::size_t dispatches_ = 0;
  std::shared_ptr<Resources> resources_;
  Timeline timeline_;
  Releases releases_;
  DefectLog log_{timeline_};
  std::function<std::uint64_t()> finished_now_;
  Meter meter_{[this] {
    return !options_->may_go_on || options_->may_go_on(report_.finished + finished_now_());
  }};
  std::map<const program::Pipeline*, Lowered> lowered_;
  std::deque<Launch> launches_;
  Report report_;
};

}  // namespace

Report interpret(const program::Program& program, const Options& options) {
  return Interpretation(program, options).run();
}

}  // namespace vkbench::interpreter
