// The ways in which a program records, submits, names and ends its work.
#include <csignal>
#include <mutex>
#include <thread>

#include "gpu.hpp"

namespace client {
namespace {

using Usage = vk::CommandBufferUsageFlagBits;

/// One kernel with two values of a constant and two grids, a far heavier one, and a copy.
void mixed(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale by_3(gpu, {.name = "scale", .constants = {3}});
  const Scale by_5(gpu, {.name = "scale", .constants = {5}});
  const Scale heavy(gpu, {.name = "heavy", .constants = {3, 20000}});
  const Buffer target = gpu.buffer(Scale::count, 0, vk::BufferUsageFlagBits::eTransferDst);
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    gpu.run([&](const Commands& commands) {
      by_3(commands, 2);
      by_3(commands);
      heavy(commands);
      by_5(commands);
      commands.fillBuffer(*target.handle, 0, VK_WHOLE_SIZE, repeat);
      barrier(commands);
    });
  }
  for (const Buffer* each : {&by_3.y, &by_5.y, &heavy.y, &target}) print_sum(each->words);
}

/// Two short kernels, 50 times each in every command buffer.
void short_kernels(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale first(gpu, {"first"});
  const Scale second(gpu, {"second"});
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    gpu.run([&](const Commands& commands) {
      for (int call = 0; call < 100; ++call) (call % 2 == 0 ? first : second)(commands, 1);
    });
  }
  print_sum(first.y.words);
}

void reused(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale scale(gpu);
  const Commands never_run = gpu.record(std::cref(scale));
  const Commands commands = gpu.record(std::cref(scale));
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    scale.x.words[0] = repeat;
    gpu.run({*commands});
  }
  print_sum(scale.y.words);
}

/// Each repeat runs one command buffer three times, all of them pending at once.
void simultaneous(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale scale(gpu);
  const Commands commands = gpu.record(std::cref(scale), Usage::eSimultaneousUse);
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    gpu.queues.front().submit(vk::SubmitInfo({}, {}, *commands));
    gpu.run({*commands, *commands});
  }
  print_sum(scale.y.words);
}

/// Each repeat runs a secondary of 40 dispatches twice, under the primary's label. Then a
/// primary and a secondary run once.
void secondary(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale outer(gpu, {"outer"});
  const Scale inner(gpu, {});
  const Commands nested = gpu.record(
      [&](const Commands& commands) {
        for (int call = 0; call < 40; ++call) inner(commands);
      },
      Usage::eSimultaneousUse, vk::CommandBufferLevel::eSecondary);
  const Commands primary = gpu.record([&](const Commands& commands) {
    outer(commands);
    commands.beginDebugUtilsLabelEXT({"inner"});
    commands.executeCommands({*nested, *nested});
    commands.endDebugUtilsLabelEXT();
    outer(commands);
  });
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) gpu.run({*primary});
  const Scale last(gpu, {"last"});
  const Commands once =
      gpu.record(std::cref(last), Usage::eOneTimeSubmit, vk::CommandBufferLevel::eSecondary);
  gpu.run([&](const Commands& commands) { commands.executeCommands(*once); });
  print_sum(inner.y.words);
}

/// Four threads record, submit and wait at once. Each has a kernel, and they share another.
void threads(std::uint32_t repeats) {
  const Gpu gpu;
  const Kernel shared = gpu.kernel("scale", {"shared"});
  std::vector<Scale> own;
  own.reserve(4);
  for (const char* name : {"thread0", "thread1", "thread2", "thread3"})
    own.emplace_back(gpu, KernelOptions{name});
  std::mutex queue_mutex;
  const auto work = [&](const Scale& scale) {
    const vk::raii::CommandPool pool = gpu.command_pool();
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
      const Commands commands = gpu.record(
          [&](const Commands& into) {
            scale(into);
            shared.bind(into, scale.set, Scale::count);
            into.dispatch(Scale::groups, 1, 1);
            barrier(into);
          },
          {}, vk::CommandBufferLevel::ePrimary, &pool);
      const vk::raii::Fence fence(gpu.device, vk::FenceCreateInfo());
      std::unique_lock lock(queue_mutex);
      gpu.queues.front().submit(vk::SubmitInfo({}, {}, *commands), *fence);
      lock.unlock();
      static_cast<void>(gpu.device.waitForFences(*fence, VK_TRUE, UINT64_MAX));
    }
  };
  {
    std::vector<std::jthread> all;
    all.reserve(own.size());
    for (const Scale& scale : own) all.emplace_back(work, std::cref(scale));
  }
  for (const Scale& scale : own) print_sum(scale.y.words);
}

/// A kernel on each of two queues, and a copy on one that only transfers.
void queues(std::uint32_t repeats) {
  const Gpu gpu;
  require(gpu.queues.size() == 3, "three queues");
  const Scale first(gpu, {"first"});
  const Scale second(gpu, {"second"});
  const Buffer source = gpu.buffer(Scale::count, 1, vk::BufferUsageFlagBits::eTransferSrc);
  const Buffer target = gpu.buffer(Scale::count, 0, vk::BufferUsageFlagBits::eTransferDst);
  const vk::raii::CommandPool transfers = gpu.command_pool(1);
  const auto copy = [&](const Commands& commands) {
    commands.copyBuffer(*source.handle, *target.handle, vk::BufferCopy(0, 0, 4 * Scale::count));
    barrier(commands);
  };
  const std::array all{gpu.record(std::cref(first)), gpu.record(std::cref(second)),
                       gpu.record(copy, {}, vk::CommandBufferLevel::ePrimary, &transfers)};
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t index = 0; index < all.size(); ++index)
      gpu.queues[index].submit(vk::SubmitInfo({}, {}, *all.at(index)));
    for (const vk::raii::Queue& queue : gpu.queues) queue.waitIdle();
  }
  for (const Buffer* each : {&first.y, &second.y, &target}) print_sum(each->words);
}

/// Two instances and devices at once, and then a third after both have gone.
void devices(std::uint32_t repeats) {
  for (const int at_once : {2, 1}) {
    const std::vector<Gpu> gpus(at_once);
    for (const Gpu& gpu : gpus) {
      const Scale scale(gpu);
      for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) gpu.run(std::cref(scale));
      print_sum(scale.y.words);
    }
  }
}

/// The host waits for the first batch while the second still waits for the host.
void timeline(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale early(gpu, {"early"});
  const Scale late(gpu, {"late"});
  const vk::SemaphoreTypeCreateInfo counting(vk::SemaphoreType::eTimeline);
  const vk::raii::Semaphore semaphore(gpu.device, vk::SemaphoreCreateInfo({}, &counting));
  const std::array all{gpu.record(std::cref(early)), gpu.record(std::cref(late))};
  const auto at = [&](std::uint64_t value) {
    return vk::SemaphoreSubmitInfo(*semaphore, value, vk::PipelineStageFlagBits2::eAllCommands);
  };
  const auto wait_for = [&](std::uint64_t value) {
    static_cast<void>(gpu.device.waitSemaphores({{}, *semaphore, value}, UINT64_MAX));
  };
  for (std::uint64_t base = 0; base < 3 * std::uint64_t{repeats}; base += 3) {
    const std::array steps{at(base + 1), at(base + 2), at(base + 3)};
    const std::array<vk::CommandBufferSubmitInfo, 2> work{*all[0], *all[1]};
    gpu.queues.front().submit2(vk::SubmitInfo2({}, {}, work[0], steps[0]));
    gpu.queues.front().submit2(vk::SubmitInfo2({}, steps[1], work[1], steps[2]));
    wait_for(base + 1);
    gpu.device.signalSemaphore({*semaphore, base + 2});
    wait_for(base + 3);
  }
  gpu.device.waitIdle();
  print_sum(late.y.words);
}

/// The device itself writes the grid.
void indirect(std::uint32_t repeats) {
  using Use = vk::BufferUsageFlagBits;
  const Gpu gpu;
  const Scale scale(gpu);
  const Buffer grid = gpu.buffer(8, 0, Use::eIndirectBuffer | Use::eTransferDst);
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    gpu.run([&](const Commands& commands) {
      commands.updateBuffer<std::uint32_t>(*grid.handle, 16, {13, 1, 1});
      barrier(commands);
      scale.kernel.bind(commands, scale.set, Scale::count);
      commands.dispatchIndirect(*grid.handle, 16);
      barrier(commands);
    });
  }
  print_sum(scale.y.words);
}

/// Each source of a name, each with a grid of its own.
void names(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale named(gpu, {"pipeline <b>\x1b[31m\xff/\"x\""});
  const Scale anonymous(gpu, {}, "scale-stripped");
  const Scale with_lines(gpu, {}, "scale-debug");
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) {
    gpu.run([&](const Commands& commands) {
      commands.beginDebugUtilsLabelEXT({("frame " + std::to_string(repeat)).c_str()});
      named(commands, 1);
      anonymous(commands, 2);
      commands.endDebugUtilsLabelEXT();
      anonymous(commands, 3);
      with_lines(commands, 4);
    });
    gpu.queues.front().beginDebugUtilsLabelEXT({"on the queue"});
    gpu.run([&](const Commands& commands) { anonymous(commands, 5); });
    gpu.queues.front().endDebugUtilsLabelEXT();
  }
  print_sum(anonymous.y.words);
}

/// Every dispatch has another grid.
void grids(std::uint32_t repeats) {
  const Gpu gpu;
  const Scale scale(gpu);
  gpu.run([&](const Commands& commands) {
    for (std::uint32_t repeat = 1; repeat <= repeats; ++repeat) scale(commands, repeat);
  });
  print_sum(scale.y.words);
}

/// Does some work, and ends by `end` with its device still open.
auto ending_by(void (*end)()) {
  return [end](std::uint32_t repeats) {
    const Gpu gpu;
    const Scale scale(gpu);
    for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) gpu.run(std::cref(scale));
    print_sum(scale.y.words);
    end();
  };
}

}  // namespace

Scenarios submitting_scenarios() {
  return {{"mixed", mixed},
          {"short", short_kernels},
          {"reused", reused},
          {"simultaneous", simultaneous},
          {"secondary", secondary},
          {"threads", threads},
          {"queues", queues},
          {"devices", devices},
          {"timeline", timeline},
          {"indirect", indirect},
          {"names", names},
          {"grids", grids},
          {"idle", [](std::uint32_t /*repeats*/) { const Gpu gpu; }},
          {"killed", ending_by([] { static_cast<void>(std::raise(SIGKILL)); })},
          {"sleeps", ending_by([] { std::this_thread::sleep_for(std::chrono::minutes(10)); })}};
}

}  // namespace client
