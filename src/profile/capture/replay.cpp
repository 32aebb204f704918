#include "profile/capture/replay.hpp"

#include "base/encoding.hpp"
#include "manifest/probe.hpp"
#include "manifest/sides.hpp"
#include "os/files.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker.hpp"

namespace vkbench::profile {
namespace {

harness::Settings settings_for(const Replay& replay) {
  harness::Settings settings;
  settings.device = replay.device;
  settings.verify_only = true;
  settings.check_budget = std::chrono::milliseconds(100);
  settings.timeout = replay.timeout;
  settings.spot_check = harness::Effort::none;
  if (!replay.dump.empty()) settings.dump = replay.dump;
  return settings;
}

}  // namespace

Result failed_replay(std::string reason) {
  Result result;
  result.status = Status::error;
  result.reason = std::move(reason);
  return result;
}

Result run_replay(const Replay& replay) try {
  const os::ScopedFileNotes notes;
  const std::optional<worker::RunReport> report =
      worker::make_run(settings_for(replay), to_bytes(replay));
  if (!report || report->run.interrupted) return failed_replay("interrupted");
  return report->run.results.at(0);
} catch (const std::runtime_error& error) {
  return failed_replay(error.what());
}

void work_on_replay(const worker::Worker& worker) {
  const auto replay = from_bytes<Replay>(worker.job().details);
  manifest::Manifest manifest =
      manifest::read_manifest(replay.manifest, manifest::FileAccess(replay.manifest, {}));
  if (!replay.shader.empty()) manifest = manifest::sides_of(manifest, "", replay.shader).after;
  harness::Settings settings = settings_for(replay);
  settings.robust = manifest.robust;
  const harness::Request request{manifest::manifest_probe({&manifest, 1}, {.seed = settings.seed}),
                                 {{}, {}, settings.seed}};
  worker.run_cases({&request, 1}, settings, [](auto... /*progress*/) {});
}

}  // namespace vkbench::profile
