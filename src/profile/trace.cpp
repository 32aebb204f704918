#include "profile/trace.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "os/files.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

constexpr std::string_view trace_start =
    R"({"otherData":{"vkbench":"unverified: nothing checked these kernels' answers"},)"
    R"("displayTimeUnit":"ns","traceEvents":[)";

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(std::int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

}  // namespace

void Trace::require_replaceable(const std::filesystem::path& path) {
  if (path == "-") throw UsageError("standard output is the program's; give --trace a file");
  os::reserve_output(path);
  std::error_code absent;
  if (os::is_stream(path) || !is_regular_file(path, absent) || is_empty(path, absent)) return;
  std::string start(trace_start.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start != trace_start)
    throw UsageError(
        fmt::format("--trace would replace '{}', which is not a trace from vkbench; put the "
                    "trace's own name straight after --trace, or remove that file",
                    path.string()));
}

void Trace::write_event(const std::string& event) {
  if (std::exchange(has_begun_, true)) {
    file_ << ',';
  } else {
    file_.open(path_);
    file_ << trace_start;
  }
  file_ << '\n' << event;
  if (!file_ && error_ == 0) error_ = errno;
}

void Trace::add(const Track& track, const Slice& slice) {
  const std::string place = fmt::format(R"("pid":{},"tid":{})", track.process, track.queue + 1);
  const auto [last_end, is_new] = ends_.try_emplace({track.process, track.queue}, origin_ns_);
  const auto name_track = [&](const char* part, const std::string& name) {
    write_event(fmt::format(R"({{"ph":"M",{},"name":"{}_name","args":{{"name":{}}}}})", place, part,
                            json_string(name)));
  };
  if (is_new) name_track("process", "GPU work, unverified");
  if (is_new) name_track("thread", fmt::format("{}, queue {}", track.device, track.queue));

  // The slices of a track must not overlap.
  const std::int64_t start = std::max(slice.start_ns, last_end->second);
  last_end->second = std::max(slice.end_ns, start);
  std::string details;
  for (const auto& [key, text] : {std::pair{"grid", &slice.grid}, {"label", &slice.label}})
    if (!text->empty())
      details += fmt::format(R"({}"{}":{})", details.empty() ? "" : ",", key, json_string(*text));
  write_event(fmt::format(R"({{"ph":"X",{},"ts":{},"dur":{},"cat":"{}","name":{},"args":{{{}}}}})",
                          place, microseconds(start - origin_ns_),
                          microseconds(last_end->second - start), slice.category,
                          json_string(slice.name), details));
}

void Trace::finish() {
  if (!has_begun_) return;
  file_ << "\n]}\n" << std::flush;
  if (!file_)
    throw UsageError(fmt::format("cannot write '{}': {}; free some space, or choose another path",
                                 path_.string(), std::strerror(error_ != 0 ? error_ : errno)));
}

}  // namespace vkbench::profile
