#include "manifest/starter/constants.hpp"

#include <fmt/format.h>

#include "manifest/plan/scope.hpp"

namespace vkbench::manifest {
namespace {

using shader::Constant;

std::uint64_t bits_of(const Override& given, const Constant& constant) {
  const Literal value = literal_of(given.values.front());
  shader::Number number;
  try {
    number = Scope().number({given.name, {}, {value}});
  } catch (const Fault&) {
    throw UsageError(
        fmt::format("--set: '{}' is no number; give {} one", given.values.front(), given.name));
  }
  if (!constant.type.holds(number))
    throw UsageError(fmt::format("--set: '{}' is {} in the shader, which cannot hold {}",
                                 given.name, constant.type.name(), given.values.front()));
  return constant.type.encode(number);
}

bool is_valid(const shader::Module& module, const shader::ConstantValues& values) try {
  return module.specialise(values) != nullptr;
} catch (const UsageError&) {
  return false;
}

/// A host that always sets a size often leaves its default at 0. This gives as few of the `open`
/// constants another value as it can, and says which.
std::set<std::uint32_t> mend_defaults(const shader::Module& module,
                                      std::span<const Constant* const> open, std::uint64_t side,
                                      shader::ConstantValues& values) {
  if (is_valid(module, values)) return {};
  std::vector<shader::ConstantValues> guesses(3, values);
  for (const Constant* constant : open) {
    if (constant->default_bits == 0) guesses[0][constant->id] = side;
    if (constant->default_bits == 0) guesses[1][constant->id] = 1;
    guesses[2][constant->id] = side;
  }
  const auto valid = std::ranges::find_if(guesses, std::bind_front(is_valid, std::cref(module)));
  if (valid == guesses.end()) return {};
  std::set<std::uint32_t> mended;
  for (const Constant* constant : open) {
    const std::uint64_t guess = std::exchange((*valid)[constant->id], values[constant->id]);
    if (guess == values[constant->id] || is_valid(module, *valid)) continue;
    (*valid)[constant->id] = guess;
    mended.insert(constant->id);
  }
  values = *valid;
  return mended;
}

}  // namespace

std::string values_text(const Override& given) {
  std::vector<std::string> texts;
  for (const std::string& typed : given.values) {
    const Literal value = literal_of(typed);
    texts.push_back(std::holds_alternative<std::string>(value) ? toml_string(literal_text(value))
                                                               : literal_text(value));
  }
  return texts.size() == 1 ? texts.front() : fmt::format("[{}]", fmt::join(texts, ", "));
}

StartingConstants starting_constants(const shader::Module& module, std::span<Override> overrides) {
  const auto has = [&](const char* name) {
    return std::ranges::any_of(module.constants(),
                               [&](auto& each) { return each.names.has(name); });
  };
  const std::uint64_t side = has("local_size_z") ? 4 : has("local_size_y") ? 8 : 64;
  shader::ConstantValues values;
  std::map<std::uint32_t, std::string> given;
  std::vector<const Constant*> open;
  for (const Constant& constant : module.constants()) {
    // A side of the workgroup that has only an id defaults to 1, which nobody means to run.
    const bool unset =
        constant.default_bits == 1 && constant.names.best().starts_with("local_size_");
    values[constant.id] = unset ? side : constant.default_bits;
    for (Override& each : overrides) {
      if (!constant.names.has(each.name)) continue;
      values[constant.id] = bits_of(each, constant);
      given[constant.id] = values_text(each);
      each.applied = true;
    }
    if (!given.contains(constant.id) && !constant.type.is_real() &&
        constant.type.kind != shader::Scalar::Kind::boolean)
      open.push_back(&constant);
  }
  const std::set<std::uint32_t> mended = mend_defaults(module, open, side, values);

  StartingConstants start;
  try {
    start.kernel = module.specialise(values);
  } catch (const UsageError& error) {
    if (open.empty()) throw;
    throw UsageError(fmt::format("{}\nGive the values that its host does, as in --set {}=VALUE",
                                 error.what(), open.front()->names.best()));
  }
  for (const auto& [names, id, type, default_bits] : module.constants())
    start.lines.push_back(
        fmt::format("{} = {}{}\n", toml_key(names.best()),
                    given.contains(id) ? given[id] : type.text(values[id]),
                    mended.contains(id)
                        ? fmt::format("  # A guess: the shader is not valid with its default, {}",
                                      type.text(default_bits))
                        : ""));
  return start;
}

}  // namespace vkbench::manifest
