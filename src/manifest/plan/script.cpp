#include "manifest/plan/script.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "manifest/plan/plan.hpp"
#include "os/files.hpp"

namespace vkbench::manifest {
namespace {

template <class Variant>
nlohmann::json json_of(const Variant& value) {
  return std::visit([](const auto& held) { return nlohmann::json(held); }, value);
}

}  // namespace

Script::Script(const std::vector<std::string>& command, const Manifest& manifest, const Plan& plan,
               std::uint64_t seed, const os::ProgramRunner& runner)
    : working_folder_(manifest.folder()), runner_(&runner) {
  std::map<std::string, std::string> values;
  for (const auto& [name, value] : plan.params)
    if (name != "folder")
      values[name] = std::visit([](const auto& held) { return fmt::to_string(held); }, value);
  words_ = shader::expand_command(command, values, plan.defines);
  if (std::ranges::none_of(
          words_, [](const std::string& word) { return word.find("{folder}") != word.npos; }))
    words_.emplace_back("{folder}");

  nlohmann::json sizes = nlohmann::json::object();
  for (const auto& [name, value] : plan.sizes) sizes[name] = json_of(value);
  nlohmann::json push = nlohmann::json::object();
  for (const auto& [name, numbers] : plan.push) {
    for (const shader::Number& number : numbers) push[name].push_back(json_of(number));
    if (numbers.size() == 1) push[name] = json_of(numbers.front());
  }
  json_files_ = {{"sizes.json", sizes.dump()},
                 {"push.json", push.dump()},
                 {"seed.json", std::to_string(seed)}};
}

void Script::run_in(const std::filesystem::path& folder) const {
  for (const auto& [name, text] : json_files_) os::save_file(folder / name, text + '\n');
  runner_->run(shader::expand_command(words_, {{"folder", folder}}, {}), working_folder_);
}

std::shared_ptr<const ScriptedInputs> InputScripts::run(const Script& script) {
  constexpr std::size_t most_kept = 8;
  const std::scoped_lock lock(mutex_);
  for (const std::shared_ptr<const ScriptedInputs>& known : latest_)
    if (known->script == script) return known;

  const auto folder = std::make_shared<os::TemporaryFolder>();
  script.run_in(folder->path());
  ScriptedInputs inputs{script, {}};
  for (const auto& entry : std::filesystem::directory_iterator(folder->path()))
    if (const std::filesystem::path& file = entry.path(); file.extension() == ".npy")
      inputs.files.emplace(file.stem(),
                           ContentFile(file, ContentFile::Pictures::as_bytes).kept_in(folder));
  if (latest_.size() == most_kept) latest_.pop_front();
  return latest_.emplace_back(std::make_shared<const ScriptedInputs>(std::move(inputs)));
}

}  // namespace vkbench::manifest
