#include "manifest/starter/starter.hpp"

#include <fmt/format.h>

#include <charconv>

#include "base/names.hpp"
#include "manifest/starter/constants.hpp"
#include "manifest/starter/guesses.hpp"

namespace vkbench::manifest {
namespace {

/// All that a file's chosen entry points declare between them.
class Survey {
 public:
  Survey(const std::filesystem::path& shader, shader::SourceOptions options,
         const StarterOptions& given)
      : entries_(given.entries.empty() ? shader::entry_points(shader, options) : given.entries),
        overrides_(given.overrides) {
    if (entries_.empty()) entries_.emplace_back();  // Loading it then says what is wrong
    for (const std::string& entry : entries_) {
      options.entry = entry;
      add(shader::Module(shader, options));
    }
  }

  const std::vector<std::string>& entries() const { return entries_; }
  const shader::Kernel& whole() const { return *whole_; }
  const std::string& constant_lines() const { return constant_lines_; }

  /// The value that --set gives the size `n`, if any. Throws UsageError for any other name.
  std::optional<std::string> given_side() const {
    std::optional<std::string> side;
    for (const Override& each : overrides_) {
      if (each.name == "n")
        side = values_text(each);
      else if (!each.applied)
        throw UsageError(fmt::format(
            "--set: the shader has no specialisation constant '{}'; choose from n{}{}, or use -D "
            "for a macro",
            each.name, constant_names_.empty() ? "" : ", ", fmt::join(constant_names_, ", ")));
    }
    return side;
  }

 private:
  void add(const shader::Module& module) {
    const auto [kernel, lines] = starting_constants(module, overrides_);
    for (std::size_t index = 0; index < lines.size(); ++index)
      if (constant_names_.insert(module.constants()[index].names.best()).second)
        constant_lines_ += lines[index];
    if (!whole_) {
      whole_ = *kernel;
      whole_->interface.bindings.clear();
    }
    std::ranges::copy(kernel->needs.capabilities, std::back_inserter(whole_->needs.capabilities));
    whole_->needs.shared_bytes += kernel->needs.shared_bytes;
    std::vector<shader::Field>& push = whole_->interface.push.fields;
    for (const shader::Field& field : kernel->interface.push.fields)
      if (std::ranges::count(push, field.name, &shader::Field::name) == 0) push.push_back(field);
    for (const shader::Binding& binding : kernel->interface.bindings)
      if (binding.used) add(binding);
  }

  void add(const shader::Binding& binding) {
    std::vector<shader::Binding>& all = whole_->interface.bindings;
    const auto known =
        std::ranges::find(all, binding.names.best(), [](auto& each) { return each.names.best(); });
    if (known == all.end()) return all.push_back(binding);
    // What an earlier dispatch writes needs no content.
    known->access.writes |= binding.access.writes;
    known->steering |= binding.steering;
    // That dispatch may have made these indices from anything that it read.
    if (known->access.writes)
      for (shader::Binding& earlier : all) earlier.steering |= binding.steering;
  }

  std::vector<std::string> entries_;
  std::vector<Override> overrides_;
  std::optional<shader::Kernel> whole_;
  std::set<std::string> constant_names_;
  std::string constant_lines_;
};

/// Compiles for the first target that works, and leaves that target in `source`.
Survey survey_of(const std::filesystem::path& shader, const StarterOptions& options,
                 shader::SourceOptions& source) {
  using enum shader::Target;
  std::optional<UsageError> last_error;
  for (const shader::Target target : options.target
                                         ? std::vector{*options.target}
                                         : std::vector{vulkan1_1, vulkan1_2, vulkan1_3}) {
    source.target = target;
    try {
      return {shader, source, options};
    } catch (const UsageError& error) {
      // The latest target gets furthest.
      last_error = error;
    }
  }
  throw UsageError(*last_error);
}

std::string source_lines(const std::filesystem::path& shader,
                         const shader::SourceOptions& options) {
  const auto from_manifest = [&](const std::filesystem::path& path) {
    return toml_string(proximate(absolute(path), absolute(shader).parent_path()).string());
  };
  std::string text = fmt::format("shader = {}\n", toml_string(shader.filename().string()));
  if (options.target != shader::SourceOptions{}.target)
    text += fmt::format("target = \"{}\"\n", vkbench::name_of(options.target));
  if (!options.preamble.empty())
    text += fmt::format("preamble = {}\n", from_manifest(options.preamble));
  std::vector<std::string> folders;
  std::ranges::transform(options.include_folders, std::back_inserter(folders), from_manifest);
  if (!folders.empty()) text += fmt::format("include = [{}]\n", fmt::join(folders, ", "));
  return text;
}

std::string defines_table(const shader::Defines& defines) {
  std::string text = defines.empty() ? "" : "\n[defines]\n";
  for (const auto& [name, value] : defines) {
    std::int64_t number = 0;
    std::from_chars(value.data(), value.data() + value.size(), number);
    // In brackets, the name of the size stays the shader's own text.
    text += fmt::format(
        "{} = {}\n", toml_key(name),
        std::to_string(number) == value ? value : toml_string(value == "n" ? "(n)" : value));
  }
  return text;
}

std::string throughput_table(const shader::Interface& interface, const Guesses& guesses) {
  std::uint64_t bytes = 0;
  for (const shader::Binding& binding : interface.bindings) {
    const std::uint64_t each = !binding.texels ? binding.layout.element_bytes
                               : binding.texels->format
                                   ? shader::info_of(*binding.texels->format).bytes()
                                   : 4;
    bytes += each * (binding.access.reads && binding.access.writes && binding.writable ? 2 : 1);
  }
  std::string text = fmt::format("\n[throughput]\nitems = \"{}\"\n", guesses.elements());
  if (bytes > 0)
    text += fmt::format("bytes = \"{} * {}\"  # If each element moves once\n", bytes,
                        guesses.elements());
  return text + fmt::format("# operations = \"2 * {}\"\n", guesses.elements());
}

}  // namespace

std::string starter_manifest(const std::filesystem::path& shader, const StarterOptions& options) {
  shader::SourceOptions source = options.source;
  const Survey survey = survey_of(shader, options, source);
  const shader::Interface& interface = survey.whole().interface;
  const Guesses guesses(survey.whole(), true);
  const std::vector<std::string>& entries = survey.entries();

  std::string text = fmt::format(
      "# Sizes and values are guesses: check that they keep the shader inside its buffers.\n"
      "version = {}\n{}",
      manifest_version, source_lines(shader, source));
  if (entries.size() == 1 && entries.front() != "main")
    text += fmt::format("entry = {}\n", toml_string(entries.front()));
  text += fmt::format("invocations = {}\n", guesses.sides());
  if (survey.whole().needs.uses_subgroups() || !survey.whole().needs.matrix_products.empty())
    text += "# subgroup_size = 32  # If it works with only one size\n";
  text += fmt::format("\n[sizes]\nn = {}\n{}",
                      survey.given_side().value_or(std::to_string(guesses.side())),
                      defines_table(source.defines));
  if (!survey.constant_lines().empty())
    text += "\n[constants]  # A list, such as [64, 128], is swept\n" + survey.constant_lines();
  if (!interface.push.fields.empty()) text += "\n[push]\n";
  for (const shader::Field& field : interface.push.fields) text += guesses.value_line(field);
  for (const shader::Field& field : interface.push.fields) text += guesses.target_tables(field);
  for (const shader::Binding& binding : interface.bindings) text += guesses.tables(binding);
  for (const std::string& entry : entries)
    if (entries.size() > 1)
      text += fmt::format(
          "\n[[dispatch]]{0}\nname = {1}\nentry = {1}\n",
          entry == entries.front() ? "  # They run in order. Remove any that should not" : "",
          toml_string(entry));
  return text + throughput_table(interface, guesses) +
         "\n[reference]  # Choose one, or give each output `expected = \"FILE\"`\n"
         "# device = \"llvmpipe\"   # The same shader on a second device\n"
         "# shader = \"plain.comp\" # A simpler shader with the same buffers\n"
         "# command = [\"python3\", \"reference.py\"] # A script; it needs --allow-commands\n";
}

}  // namespace vkbench::manifest
