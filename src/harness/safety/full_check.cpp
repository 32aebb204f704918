#include "harness/safety/full_check.hpp"

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "harness/identity.hpp"
#include "harness/safety/size_comparison.hpp"
#include "harness/safety/verdict.hpp"
#include "program/build.hpp"
#include "results/defect_text.hpp"

namespace vkbench::harness {
namespace {

using SteadyClock = std::chrono::steady_clock;
using Sizes = std::vector<std::uint32_t>;

/// The subgroup size that a reference runs at, and that others are compared with.
constexpr std::uint32_t usual_size = 32;

bool uses_subgroups(const program::Program& program) {
  return std::ranges::any_of(program.device_work()->steps, [](const program::Step& step) {
    const auto* dispatch = std::get_if<program::Dispatch>(&step.command);
    return dispatch != nullptr && dispatch->pipeline->key.subgroup_size == 0 &&
           (dispatch->pipeline->needs.uses_subgroups() ||
            !dispatch->pipeline->needs.matrix_products.empty());
  });
}

class FullCheck {
 public:
  FullCheck(const Subject& subject, const FullCheckSettings& settings, Result& result)
      : subject_(&subject), settings_(&settings), result_(&result) {}

  void run(ReferenceReports& references) {
    const program::Program first = build(subject_->builds.front());
    terms_ = first.safety;
    safety_ = safety_of({}, terms_);
    if (terms_.reference) check_reference(references);
    for (const Subject::Build& each : subject_->builds)
      check_build(each, &subject_->builds.back() - &each + 1);
    name_sizes_of_defects();
    if (terms_.has_manifest && !has_defect_at_every_size()) look_for_size_dependence(first);
    if (is_whole_) list_lines_not_run();
    conclude();
  }

 private:
  static program::Program build(const Subject::Build& source) {
    return program::build(source.prepare, source.device);
  }

  /// It may take one of `shares` equal parts of the time that is left.
  interpreter::Report interpret(const program::Program& program, std::uint32_t size,
                                std::int64_t shares, bool rounds_up = false) const {
    const auto start = SteadyClock::now();
    const auto end = start + (settings_->max_time - (start - start_)) / static_cast<double>(shares);
    const auto may_go_on = [&](std::uint64_t finished) {
      settings_->show_progress(
          fmt::format("{}: subgroups of {}, workgroup {}", result_->name, size, finished));
      return !*settings_->interrupted && SteadyClock::now() < end;
    };
    return interpreter::interpret(
        program, {.subgroup_size = size, .rounds_up = rounds_up, .may_go_on = may_go_on});
  }

  /// Working out the answers runs the reference twice more, which must fit in the time too.
  void check_reference(ReferenceReports& known) {
    if (!known.contains(terms_.reference)) {
      const program::Program reference =
          program::build(terms_.reference->prepare, terms_.reference->device);
      (known[terms_.reference] = interpret(reference, usual_size, 5)).read = {};
    }
    reference_ = &known.at(terms_.reference);
  }

  bool can_compare(const program::Program& program, const interpreter::Report& kernel) const {
    const auto is_sound = [this](const interpreter::Report& report) {
      return report.is_whole() &&
             std::ranges::none_of(report.defects,
                                  std::bind_front(&program::SafetyTerms::forbids, terms_));
    };
    return std::ranges::none_of(program.resources, &program::Resource::unverified) &&
           is_sound(kernel) && (reference_ == nullptr || is_sound(*reference_));
  }

  void check_build(const Subject::Build& source, std::int64_t builds_left) {
    const std::uint32_t size = source.device.subgroup_size;
    const program::Program program = build(source);
    const std::uint32_t hash = shader_hash_of(program).value_or(0);
    if (seen_.contains({hash, 0}) || seen_.contains({hash, size})) return;
    const bool has_one_run = terms_.has_manifest && !uses_subgroups(program);
    const interpreter::Report report = interpret(program, size, has_one_run ? 1 : builds_left);
    for (const program::Step& step : program.device_work()->checked_steps())
      if (const auto* dispatch = std::get_if<program::Dispatch>(&step.command))
        shaders_.insert(dispatch->pipeline->name);
    seen_.emplace(hash, report.subgroup_suspect ? size : 0);
    add_report(report, report.subgroup_suspect ? Sizes{size} : Sizes{});
    if (report.read) add_answer(program, report, size);
  }

  void add_report(const interpreter::Report& report, const Sizes& open_sizes) {
    if (runs_++ == 0 ||
        report.finished * safety_.workgroups < safety_.checked_workgroups * report.workgroups) {
      safety_.workgroups = report.workgroups;
      safety_.checked_workgroups = report.finished;
    }
    sizes_.insert(report.subgroup_sizes.begin(), report.subgroup_sizes.end());
    is_whole_ = is_whole_ && report.read;
    ran_out_of_time_ |= report.was_cut_short;
    if (safety_.not_checked.empty()) safety_.not_checked = report.not_checked;
    if (!report.long_loop.empty() && !*settings_->interrupted)
      safety_.not_checked = fmt::format("when the time ran out, {}", report.long_loop);
    for (const Defect& defect : report.defects) {
      const std::size_t at =
          std::ranges::find_if(safety_.defects, std::bind_front(&Defect::is_same_as, defect)) -
          safety_.defects.begin();
      if (at == safety_.defects.size()) safety_.defects.push_back(defect);
      std::ranges::copy(open_sizes, std::back_inserter(sizes_of_defects_[at]));
    }
    for (const std::string& note : report.notes)
      if (std::ranges::count(safety_.notes, note) == 0) safety_.notes.push_back(note);
    for (const auto& [file, lines] : report.lines)
      for (const auto& [line, ran] : lines) lines_[file][line] |= ran;
    if (report.subgroup_suspect && (!suspect_ || !report.subgroup_suspect->message.empty()))
      suspect_ = report.subgroup_suspect;
  }

  void add_answer(const program::Program& program, const interpreter::Report& report,
                  std::uint32_t size) {
    Outputs outputs = outputs_of(program, report);
    const auto same = std::ranges::find(answers_, outputs, &SizedAnswer::outputs);
    if (same != answers_.end() && terms_.has_manifest) return same->sizes.push_back(size);
    answers_.push_back({{size},
                        std::move(outputs),
                        can_compare(program, report) ? std::optional(judge_answer(program, report))
                                                     : std::nullopt});
  }

  void name_sizes_of_defects() {
    for (const auto& [at, sizes] : sizes_of_defects_)
      if (!sizes.empty() && sizes.size() < runs_)
        safety_.defects[at].message +=
            fmt::format(" It happens only with subgroups of {}.", sizes_text(sizes));
  }

  /// Any difference between sizes may then only follow from that.
  bool has_defect_at_every_size() const {
    return std::ranges::any_of(sizes_of_defects_,
                               [this](const auto& entry) { return entry.second.size() == runs_; });
  }

  void look_for_size_dependence(const program::Program& program) {
    if (!suspect_ || answers_.empty()) return;
    // A size that was asked for by itself may be wrong only for being that size.
    if (answers_.front().judgement && !sizes_.contains(usual_size) &&
        std::ranges::none_of(answers_, &SizedAnswer::is_right))
      if (const interpreter::Report report = interpret(program, usual_size, 1); report.read)
        add_answer(program, report, usual_size);
    start_ = SteadyClock::now();  // The runs that round up have a budget of their own
    const auto round_up = [&](std::uint32_t size) -> std::optional<Outputs> {
      const interpreter::Report report = interpret(program, size, 1, true);
      if (report.read) return outputs_of(program, report);
      ran_out_of_time_ = true;
      safety_.not_checked =
          "the answer changes with the subgroup size, and the run that tells whether rounding "
          "explains that did not end in time";
      return std::nullopt;
    };
    if (auto defect = compare_sizes(program, answers_, usual_size, round_up, *suspect_))
      safety_.defects.push_back(*std::move(defect));
  }

  void list_lines_not_run() {
    for (const auto& [file, lines] : lines_) {
      LinesNotRun missed{file, {}};
      for (const auto& [line, ran] : lines)
        if (!ran) missed.lines.push_back(line);
      if (!missed.lines.empty()) safety_.not_run.push_back(std::move(missed));
    }
  }

  void conclude() {
    result_->params.emplace_back("shaders", fmt::to_string(fmt::join(shaders_, " ")));
    safety_.subgroup_sizes.assign(sizes_.begin(), sizes_.end());
    if (reference_ != nullptr) add_reference(safety_, *reference_);
    // A user's kernel that is right at one size has been judged at the others by comparing sizes.
    const auto wrong = std::ranges::find_if(answers_, [this](const SizedAnswer& answer) {
      return answer.judgement && !answer.is_right() &&
             (!terms_.has_manifest || std::ranges::none_of(answers_, &SizedAnswer::is_right));
    });
    if (!answers_.empty() && answers_.front().judgement)
      result_->check = (wrong != answers_.end() ? *wrong : answers_.front()).judgement->check;
    if (judge_safety(safety_, terms_, *result_)) return result_->check.reset();
    result_->status = wrong != answers_.end()       ? Status::mismatch
                      : safety_.not_checked.empty() ? Status::ok
                                                    : Status::error;
    if (result_->status == Status::mismatch) result_->reason = wrong->judgement->fault;
    if (result_->status == Status::error)
      result_->reason = fmt::format(
          "not checked: {}{}", safety_.not_checked,
          ran_out_of_time_ ? ". If it would end, raise --max-time or use a smaller size" : "");
  }

  const Subject* subject_;
  const FullCheckSettings* settings_;
  Result* result_;
  SteadyClock::time_point start_ = SteadyClock::now();
  program::SafetyTerms terms_;
  Safety safety_;
  const interpreter::Report* reference_ = nullptr;
  bool is_whole_ = true;
  bool ran_out_of_time_ = false;
  std::size_t runs_ = 0;
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen_;  ///< A hash of shaders, and a size or 0
  std::set<std::uint32_t> sizes_;
  std::set<std::string> shaders_;
  std::map<std::size_t, Sizes> sizes_of_defects_;
  std::map<std::string, std::map<std::uint32_t, bool>> lines_;
  std::optional<Defect> suspect_;
  std::vector<SizedAnswer> answers_;
};

}  // namespace

FinishedCase check_fully(const Subject& subject, const FullCheckSettings& settings,
                         ReferenceReports& references) {
  FinishedCase finished{.result = blank_result(subject.chosen)};
  const auto fail = [&](Status status, const std::exception& error) {
    finished.result.status = status;
    finished.result.reason = on_one_line(error.what());
  };
  try {
    finished.result.reason.clear();
    FullCheck(subject, settings, finished.result).run(references);
  } catch (const Unsupported& reason) {
    fail(Status::skipped, reason);
  } catch (const UsageError& error) {
    finished.usage_error = true;
    fail(Status::error, error);
  }
  return finished;
}

}  // namespace vkbench::harness
