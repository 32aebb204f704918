#pragma once

#include <deque>
#include <set>
#include <span>
#include <vector>

#include "harness/case_run.hpp"

namespace vkbench::harness {

/// Runs cases in batches that fit in memory together. All of a batch are verified, and then take
/// their rounds in turn, so that a drift in the machine falls on them alike. The candidates of one
/// paired sampling are a batch of their own.
class Schedule {
 public:
  /// All the arguments must outlive it.
  Schedule(std::span<const ChosenCase> cases, std::span<const FinishedCase> earlier,
           RunContext& context);

  /// Plans the cases that no earlier process has finished.
  void plan();
  /// Compiles the built-in shaders in parallel, to save time. A driver crash then names no case.
  void compile_built_ins() const;
  void carry_out();
  /// Each case's result as it stands.
  std::vector<Result> results() const;

 private:
  using Batch = std::vector<std::size_t>;

  bool finished_earlier(std::size_t index) const;
  std::vector<Batch> form_batches() const;
  bool can_share_batch(std::size_t one, std::size_t other) const;
  void run_batch(const Batch& batch, const Batch& next);
  void compile_together(const Batch& batch) const;
  void verify(const Batch& batch);
  void take_rounds(const Batch& batch);
  void take_turns(const Batch& batch);
  void report(std::size_t index);
  template <class Body>
  void step(Stage stage, const Batch& batch, std::size_t index, Body body);

  RunContext* context_;
  std::span<const ChosenCase> cases_;
  std::span<const FinishedCase> earlier_;
  std::deque<CaseRun> runs_;
  std::set<std::size_t> reported_;
  std::vector<Data::Content> carried_;  ///< Inputs and references that the next batch needs too
};

}  // namespace vkbench::harness
