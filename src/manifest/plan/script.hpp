#pragma once

#include <deque>
#include <map>
#include <mutex>

#include "manifest/read/manifest.hpp"
#include "os/process.hpp"

namespace vkbench::manifest {

struct Plan;

/// A user's program, with all that it is told of one combination. It works in a folder.
class Script {
 public:
  /// `runner` must outlive this object.
  Script(const std::vector<std::string>& command, const Manifest& manifest, const Plan& plan,
         std::uint64_t seed, const os::ProgramRunner& runner);

  /// Throws UsageError if the program fails.
  void run_in(const std::filesystem::path& folder) const;
  /// Equal scripts write the same files, given the same.
  bool operator==(const Script&) const = default;

 private:
  std::vector<std::string> words_;
  std::filesystem::path working_folder_;
  std::map<std::string, std::string> json_files_;
  const os::ProgramRunner* runner_;
};

/// What the command of [inputs] has written.
struct ScriptedInputs {
  Script script;
  std::map<std::string, ContentFile> files;  ///< By the name of the buffer or the image
};

/// Runs each distinct script once, and remembers the latest few. Several threads may use it.
class InputScripts {
 public:
  /// Throws UsageError.
  std::shared_ptr<const ScriptedInputs> run(const Script& script);

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const ScriptedInputs>> latest_;
};

}  // namespace vkbench::manifest
