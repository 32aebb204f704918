#include "harness/execute/device_job.hpp"

#include <fmt/format.h>

#include "program/calibration.hpp"
#include "program/link.hpp"

namespace vkbench::harness {
namespace {

using Direction = program::ImageCopy::Direction;

void add_to_pass(std::vector<Pass>& passes, const std::string& name, double ns) {
  if (name.empty()) return;
  const auto pass = std::ranges::find(passes, name, &Pass::name);
  if (pass == passes.end())
    passes.push_back({name, ns});
  else
    pass->median_ns += ns;
}

}  // namespace

DeviceJob::DeviceJob(const program::Program& program, const OpenDevice& target, Inputs inputs,
                     const Reused& reused)
    : DeviceJob(link(program, *target.device, reused), target, inputs, reused) {}

std::unique_ptr<DeviceJob::Linked> DeviceJob::link(const program::Program& program,
                                                   vulkan::Device& device, const Reused& reused) {
  auto linked = std::make_unique<Linked>();
  for (std::uint32_t index = 0; index < program.resources.size(); ++index) {
    const auto* buffer = std::get_if<program::BufferType>(&program.resources[index].type);
    if (buffer == nullptr || !buffer->addressed) continue;
    linked->addressed[index] =
        reused[index] != nullptr ? reused[index]->storage() : device.allocate(*buffer);
    linked->addresses[index] = device.address_of(*linked->addressed[index]);
  }
  linked->program = program::linked(program, linked->addresses);
  return linked;
}

DeviceJob::DeviceJob(std::unique_ptr<Linked> linked, const OpenDevice& target, Inputs inputs,
                     const Reused& reused)
    : Job(linked->program,
          [&](const program::Resource& resource, std::size_t index) {
            if (reused[index] != nullptr) return HeldResource(resource, *reused[index]);
            if (inputs == Inputs::shared && resource.shareable())
              return HeldResource(
                  resource, index,
                  target.shared->input(*resource.initial, resource.memory(), index));
            if (linked->addressed.contains(index))
              return hold_in(linked->addressed.at(index), resource, index);
            return hold_in(
                resource.image() != nullptr
                    ? target.device->allocate_image(*resource.image())
                    : target.device->allocate(std::get<program::BufferType>(resource.type)),
                resource, index);
          }),
      linked_(std::move(linked)),
      work_(&std::get<program::DeviceWork>(linked_->program.work)),
      target_(target) {
  for (const HeldResource& resource : resources()) storage_.push_back(resource.storage());
  prepare_restoring();
  fill_undefined();
  prepare_images();
  restore();  // Reused storage holds what the pool owner left
  if (program::has_users_shader(work_->steps))
    target_.device->finish_compiling(work_->steps, storage_);
  calibrate();
}

program::Steps DeviceJob::image_copies(
    Direction direction, const std::function<bool(const program::Resource&)>& wanted) const {
  program::Steps copies;
  for (std::uint32_t index = 0; index < resources().size(); ++index)
    if (const program::Resource& resource = resources()[index].declared();
        resource.image() != nullptr && wanted(resource))
      copies.push_back({program::ImageCopy{index, direction}});
  return copies;
}

std::shared_ptr<vulkan::Recording> DeviceJob::record_aside(const program::Steps& steps) const {
  return steps.empty() ? nullptr : target_.device->record(steps, storage_, {});
}

void DeviceJob::prepare_restoring() {
  program::Steps copies;
  for (std::uint32_t index = 0; index < resources().size(); ++index) {
    const program::Resource& resource = resources()[index].declared();
    if (!resource.in_place()) continue;
    const auto master = static_cast<std::uint32_t>(storage_.size());
    storage_.push_back(target_.shared->master_copy(*resource.initial, resource.memory()));
    copies.push_back({program::Copy{{master, 0, resource.bytes()}, {index, 0, resource.bytes()}}});
  }
  std::ranges::move(image_copies(Direction::to_image, &program::Resource::in_place),
                    std::back_inserter(copies));
  restore_ = record_aside(copies);
}

void DeviceJob::send_all_images() const {
  if (const auto send_all =
          record_aside(image_copies(Direction::to_image, [](auto&) { return true; })))
    send_all->run();
}

void DeviceJob::prepare_images() {
  send_all_images();
  send_images_ =
      record_aside(image_copies(Direction::to_image, &program::Resource::starts_undefined));
  fetch_images_ =
      record_aside(image_copies(Direction::from_image, [](const program::Resource& each) {
        return each.image()->uses.contains(program::TexelUse::storage);
      }));
}

/// Fills the resources that start undefined, so that calibration goes the same way every time.
void DeviceJob::fill_undefined() {
  program::Steps fills;
  for (std::uint32_t index = 0; index < resources().size(); ++index)
    if (const program::Resource& resource = resources()[index].declared();
        resource.starts_undefined() && resource.bytes() >= 4)
      fills.push_back({program::Fill{{index, 0, resource.bytes() / 4 * 4}, 0xa5a5a5a5}});
  if (!fills.empty()) time(fills);
}

Nanoseconds DeviceJob::time(std::span<const program::Step> steps) {
  const auto done = target_.device->record(steps, storage_, {})->run();
  return done.completed - done.submitted;
}

Extent DeviceJob::read_grid(const Buffer& range) const {
  std::array<std::uint32_t, 3> counts{};
  storage_[range.index]->read(program::guard_bytes + range.offset,
                              std::as_writable_bytes(std::span(counts)));
  return {counts[0], counts[1], counts[2]};
}

Extent DeviceJob::read_allowed_grid(const Buffer& range) const {
  const Extent counts = read_grid(range);
  const std::array<std::uint32_t, 3>& most = target_.device->info().limits.workgroup_count;
  if (!std::ranges::equal(counts, most, std::less_equal<>()))
    throw UsageError(
        fmt::format("an indirect dispatch finds {} workgroups in {}, and this device allows {}; "
                    "write all three "
                    "counts before it, or give that buffer starting `values`",
                    fmt::join(counts, " x "), resources()[range.index].declared().description,
                    fmt::join(most, " x ")));
  return counts;
}

void DeviceJob::calibrate() {
  const Nanoseconds limit = std::max(target_.timeout, program::longest_submission);
  costs_ = program::calibrate(work_->steps,
                              {std::bind_front(&DeviceJob::time, this), [this] { restore(); },
                               std::bind_front(&DeviceJob::read_allowed_grid, this)},
                              limit);
  if (const Nanoseconds predicted = program::total(costs_); predicted > limit)
    throw Unsupported(
        fmt::format("one run would take about {}; raise --timeout past that, or use a smaller size",
                    format_duration(predicted.count())));
  // Only a whole run leaves state fit for the next.
  for (const HeldResource& resource : resources())
    if (resource.declared().role == program::Resource::Role::state) resource.write_initial();
}

void DeviceJob::restore() {
  if (restore_) restore_->run();
}

void DeviceJob::start_afresh() {
  fill_undefined();
  send_images();
  restore();
}

void DeviceJob::run_steps(std::size_t first, std::size_t last) {
  const std::span steps = work_->steps;
  const std::uint64_t skipped = program::work_units(steps.first(first));
  program::Cutter cutter(steps.subspan(first, last - first));
  // The pieces end where those of a whole run do, so that none outlasts a driver's watchdog.
  std::uint64_t end = 0;
  for (const program::Steps& piece : cut_into_submissions(steps, costs_)) {
    const std::uint64_t start =
        std::max(std::exchange(end, end + program::work_units(piece)), skipped);
    if (end > start && cutter.units_left() > 0) time(cutter.take(end - start));
  }
}

void DeviceJob::mend() {
  Job::mend();
  send_all_images();
}

void DeviceJob::send_images() {
  if (send_images_) send_images_->run();
}

void DeviceJob::fetch_images() {
  if (fetch_images_) fetch_images_->run();
}

RecordedRun DeviceJob::record(const RunMode& mode) {
  const auto runner = [&](const std::vector<Submission>& submissions) {
    return [this, submissions, mode] {
      return work_->host_copies ? run_with_copies(submissions) : run(submissions, mode.timestamps);
    };
  };
  const std::vector<Submission> timed = record_submissions(work_->steps, mode);
  const bool has_twin = !work_->twin.empty();
  return {.run = runner(timed),
          .run_for_checking = runner(has_twin ? record_submissions(work_->twin, mode) : timed),
          .wait_name = timed.front().recording->wait_name(),
          .submissions = static_cast<std::uint32_t>(timed.size())};
}

bool DeviceJob::has_mapped_output() const {
  const auto is_mapped_output = [this](const program::Resource& resource) {
    return resource.role == program::Resource::Role::output && resource.image() == nullptr &&
           (resource.memory() == Memory::host || target_.device->info().unified_memory);
  };
  return work_->twin.empty() && std::ranges::any_of(linked_->program.resources, is_mapped_output);
}

std::vector<DeviceJob::Submission> DeviceJob::record_submissions(const program::Steps& once,
                                                                 const RunMode& mode) {
  program::Steps steps;
  for (std::uint32_t repeat = 0; repeat < mode.batch; ++repeat)
    steps.insert(steps.end(), once.begin(), once.end());

  const auto record = [&](const program::Steps& part) {
    return target_.device->record(part, storage_,
                                  {mode.wait, mode.timestamps, has_mapped_output()});
  };
  std::vector<Submission> submissions;
  for (const program::Steps& part : cut_into_submissions(steps, costs_)) {
    Submission& submission = submissions.emplace_back();
    submission.recording = record(part);
    for (const program::Step& step : part)
      if (submission.passes.empty() || !step.pass.empty()) submission.passes.push_back(step.pass);
    const program::Dispatch* piece = program::indirect_piece(part.front());
    if (piece == nullptr) continue;
    submission.piece = *piece;
    if (piece->first_group > 0) continue;
    program::Step whole = part.front();
    std::get<program::Dispatch>(whole.command).groups = piece->groups_in_grid();
    submission.whole = record({whole});
  }
  return submissions;
}

Sample DeviceJob::run(std::span<const Submission> submissions, bool timestamps) const {
  Sample sample;
  double device_ns = 0;
  bool stamped = timestamps;
  bool ran_whole = false;
  for (const Submission& submission : submissions) {
    // The pieces of an indirect dispatch hold for the calibration's grid alone.
    if (submission.whole)
      ran_whole = read_grid(*submission.piece->indirect) != submission.piece->grid;
    else if (submission.piece && ran_whole)
      continue;
    const vulkan::Completion done =
        (submission.whole && ran_whole ? submission.whole : submission.recording)->run();
    sample.host_ns += Nanoseconds(done.completed - done.submitted).count();
    if (!timestamps) continue;
    const std::vector<double> intervals = target_.clock->intervals(done);
    stamped = stamped && !intervals.empty();
    for (std::size_t index = 0; index < intervals.size(); ++index) {
      device_ns += intervals[index];
      add_to_pass(sample.passes, submission.passes[index], intervals[index]);
    }
  }
  if (stamped)
    sample.device_ns = device_ns;
  else
    sample.passes.clear();
  return sample;
}

/// Times a run with its uploads and downloads, as for a program whose data is in host memory.
Sample DeviceJob::run_with_copies(std::span<const Submission> submissions) {
  const auto start = std::chrono::steady_clock::now();
  for (const HeldResource& resource : resources()) resource.write_initial();
  run(submissions, false);
  downloads_.resize(resources().size());
  for (std::size_t index = 0; index < resources().size(); ++index) {
    const HeldResource& resource = resources()[index];
    if (!resource.declared().answer) continue;
    downloads_[index].resize(resource.declared().bytes());
    resource.read_into(downloads_[index]);
  }
  return {.host_ns = Nanoseconds(std::chrono::steady_clock::now() - start).count()};
}

std::vector<Placement> DeviceJob::shown_placements() const {
  std::vector<Placement> placements;
  for (const HeldResource& resource : resources())
    if (const std::string& name = resource.declared().shown_as; !name.empty())
      placements.emplace_back(target_.device->placement_of(*resource.storage())).name = name;
  return placements;
}

vulkan::CounterReadings DeviceJob::read_counters(std::span<const std::uint32_t> counters) {
  return target_.device->read_counters(counters, cut_into_submissions(work_->steps, costs_),
                                       storage_, [this] { restore(); });
}

}  // namespace vkbench::harness
