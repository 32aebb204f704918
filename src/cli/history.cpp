
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/saved_results.hpp"
#include "cli/terminal.hpp"
#include "os/files.hpp"
#include "report/file/reader.hpp"
#include "report/history_formats.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

Exit show_history(const Invocation& invocation) {
  const double threshold = read_threshold(invocation);
  const Paths paths = invocation.all("files");
  if (paths.empty())
    throw UsageError(
        "give result files, as in `vkbench history nightly/*.json`; `vkbench all --json FILE` "
        "saves one");
  if (const std::optional<std::string> path = os::first_repeat(paths))
    throw UsageError(fmt::format("'{}' is given twice; give it once", *path));

  std::vector<analysis::RunDigest> digests;
  report::read_result_files(paths,
                            [&](SavedRun saved) { digests.push_back(analysis::digest_of(saved)); });
  print(report::render(analysis::trace_histories(std::move(digests), threshold),
                       invocation.value("format").value_or("table"), palette_for(stdout)));
  return Exit::ok;
}

}  // namespace

Command history_command() {
  return {"history",
          "Find the runs at which each case got slower or faster",
          "Result files",
          {"vkbench history nightly/*.json", "vkbench history nightly/*.json --format json"},
          {file_list("files", "Result files, in any order and from any devices", true),
           threshold_parameter(), format_choice(report::history_format_names())},
          show_history};
}

}  // namespace vkbench::cli
