#include "vulkan/counters.hpp"

#include "program/features.hpp"

namespace vkbench::vulkan {
namespace {

using Unit = vk::PerformanceCounterUnitKHR;
using CounterResult = vk::PerformanceCounterResultKHR;

std::string unit_name(Unit unit) {
  switch (unit) {
    case Unit::ePercentage: return "%";
    case Unit::eNanoseconds: return "ns";
    case Unit::eBytes: return "bytes";
    case Unit::eBytesPerSecond: return "bytes/s";
    case Unit::eKelvin: return "K";
    case Unit::eWatts: return "W";
    case Unit::eVolts: return "V";
    case Unit::eAmps: return "A";
    case Unit::eHertz: return "Hz";
    case Unit::eCycles: return "cycles";
    default: return "count";
  }
}

/// Whether two spans' values add up, as events do and temperatures do not.
bool accumulates(Unit unit) {
  return unit == Unit::eGeneric || unit == Unit::eNanoseconds || unit == Unit::eBytes ||
         unit == Unit::eCycles;
}

template <class Total, class Stored>
Value combine(Unit unit, std::span<const CounterResult> parts, Stored CounterResult::* member) {
  Total total = 0;
  for (const CounterResult& part : parts) total += part.*member;
  return accumulates(unit) ? total : total / static_cast<Total>(parts.size());
}

/// One counter's value over all the submissions.
Value decode(const vk::PerformanceCounterKHR& counter, std::span<const CounterResult> parts) {
  using Type = vk::PerformanceCounterStorageKHR;
  const Unit unit = counter.unit;
  switch (counter.storage) {
    case Type::eInt32: return combine<std::int64_t>(unit, parts, &CounterResult::int32);
    case Type::eInt64: return combine<std::int64_t>(unit, parts, &CounterResult::int64);
    case Type::eUint32: return combine<std::uint64_t>(unit, parts, &CounterResult::uint32);
    case Type::eUint64: return combine<std::uint64_t>(unit, parts, &CounterResult::uint64);
    case Type::eFloat32: return combine<double>(unit, parts, &CounterResult::float32);
    default: return combine<double>(unit, parts, &CounterResult::float64);
  }
}

auto enumerate_counters(const PhysicalDevice& physical) {
  return physical.handle().enumerateQueueFamilyPerformanceQueryCountersKHR(physical.queue_family());
}

}  // namespace

std::vector<CounterInfo> list_counters(const PhysicalDevice& physical) {
  std::vector<CounterInfo> list;
  if (!has(physical.info(), program::Feature::performanceCounterQueryPools) ||
      !has(physical.info(), program::Feature::hostQueryReset))
    return list;
  const auto [counters, descriptions] = enumerate_counters(physical);
  for (std::size_t index = 0; index < counters.size(); ++index) {
    const vk::PerformanceCounterDescriptionKHR& about = descriptions[index];
    list.push_back(
        {.name = about.name.data(),
         .category = about.category.data(),
         .unit = unit_name(counters[index].unit),
         .description = about.description.data(),
         .accumulates = accumulates(counters[index].unit),
         .disturbs_performance = static_cast<bool>(
             about.flags & vk::PerformanceCounterDescriptionFlagBitsKHR::ePerformanceImpacting)});
  }
  return list;
}

CounterQuery::ProfilingLock::ProfilingLock(const Context& context) : device_(&context.device()) {
  try {
    device_->acquireProfilingLockKHR({{}, static_cast<std::uint64_t>(context.timeout().count())});
  } catch (const vk::SystemError& error) {
    if (static_cast<vk::Result>(error.code().value()) != vk::Result::eTimeout) throw;
    throw Unsupported("the profiling lock timed out; close other profilers");
  }
}

CounterQuery::CounterQuery(Context& context, const std::shared_ptr<Pipelines>& pipelines,
                           std::span<const std::uint32_t> counters,
                           std::span<const program::Steps> submissions, Resources resources)
    : context_(&context), lock_(context) {
  const PhysicalDevice& physical = context.physical();
  const auto offered = enumerate_counters(physical).first;
  for (const std::uint32_t index : counters) counters_.push_back(offered.at(index));

  const vk::QueryPoolPerformanceCreateInfoKHR selection(
      physical.queue_family(), static_cast<std::uint32_t>(counters.size()), counters.data());
  const auto queries = static_cast<std::uint32_t>(submissions.size());
  passes_ = physical.handle().getQueueFamilyPerformanceQueryPassesKHR(selection);
  pool_ = context.device().createQueryPool(
      {{}, vk::QueryType::ePerformanceQueryKHR, queries, {}, &selection});
  pool_.reset(0, queries);

  // Begin is the first command and end the last, which suits every scope.
  for (std::uint32_t query = 0; query < queries; ++query) {
    Encoder& encoder = encoders_.emplace_back(context, pipelines, submissions[query], resources);
    encoder.commands().beginQuery(*pool_, query, {});
    for (const program::Step& step : submissions[query]) encoder.encode(step);
    record_barrier(encoder.commands(), encoder.stages(), encoder.stages());
    encoder.commands().endQuery(*pool_, query);
    encoder.commands().end();
  }
}

CounterReadings CounterQuery::collect(const std::function<void()>& before_pass) {
  for (std::uint32_t pass = 0; pass < passes_; ++pass) {
    before_pass();
    const vk::PerformanceQuerySubmitInfoKHR chain(pass);
    for (const Encoder& encoder : encoders_) context_->run_and_wait(*encoder.commands(), &chain);
  }

  std::vector<std::vector<CounterResult>> parts(counters_.size());
  const std::size_t size = counters_.size() * sizeof(CounterResult);
  for (std::uint32_t query = 0; query < encoders_.size(); ++query) {
    const auto [status, values] = pool_.getResults<CounterResult>(query, 1, size, size);
    if (status != vk::Result::eSuccess)
      throw Unsupported("the driver gave no values; try fewer counters");
    for (std::size_t index = 0; index < values.size(); ++index)
      parts[index].push_back(values[index]);
  }
  CounterReadings readings{.values = {}, .passes = passes_};
  for (std::size_t index = 0; index < counters_.size(); ++index)
    readings.values.push_back(decode(counters_[index], parts[index]));
  return readings;
}

}  // namespace vkbench::vulkan
