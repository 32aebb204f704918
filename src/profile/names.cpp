#include "profile/names.hpp"

#include <fmt/format.h>

#include <bit>
#include <filesystem>
#include <numeric>

#include "base/group_by.hpp"
#include "base/plain_text.hpp"
#include "report/file/writer.hpp"
#include "report/text.hpp"
#include "shader/scalar.hpp"
#include "shader/words.hpp"

namespace vkbench::profile {
namespace {

/// The names in a module, read in one pass that needs no valid SPIR-V.
struct ModuleNames {
  ModuleNames(const shader::Words& words, const std::string& entry) {
    shader::for_each_instruction(words, [&](std::uint32_t opcode, shader::Operands operands) {
      if (operands.size() >= 2) read(opcode, operands, entry);
    });
  }

  void read(std::uint32_t opcode, shader::Operands operands, const std::string& entry) {
    if (opcode == SpvOpName || opcode == SpvOpString)
      texts.try_emplace(operands[0], shader::text_of(operands.subspan(1)));
    if (opcode == SpvOpEntryPoint && shader::text_of(operands.subspan(2)) == entry)
      function = operands[1];
    if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat)
      types[operands[0]] = operands.size() > 2 && operands[2] == 1 && opcode == SpvOpTypeInt
                               ? shader::Scalar::Kind::signed_integer
                           : opcode == SpvOpTypeFloat && operands[1] == 32
                               ? shader::Scalar::Kind::real
                               : shader::Scalar::Kind::unsigned_integer;
    if (opcode == SpvOpSpecConstant) kinds[operands[1]] = types[operands[0]];
    if (operands.size() < 3) return;
    if (opcode == SpvOpSource && file == 0) file = operands[2];
    if (opcode == SpvOpDecorate && operands[1] == SpvDecorationSpecId &&
        !texts.contains(constants[operands[2]]))
      constants[operands[2]] = operands[0];
  }

  std::string text(std::uint32_t id) const { return texts.contains(id) ? texts.at(id) : ""; }

  std::map<std::uint32_t, std::string> texts;
  std::map<std::uint32_t, shader::Scalar::Kind> types;
  std::map<std::uint32_t, shader::Scalar::Kind> kinds;  ///< By the id of a constant
  std::map<std::uint32_t, std::uint32_t> constants;     ///< Each one's id, by its SpecId
  std::uint32_t function = 0;
  std::uint32_t file = 0;
};

Value constant_value(shader::Scalar::Kind kind, std::uint64_t bits) {
  if (bits > UINT32_MAX || kind == shader::Scalar::Kind::unsigned_integer) return bits;
  const auto word = static_cast<std::uint32_t>(bits);
  if (kind == shader::Scalar::Kind::signed_integer) return std::int64_t{std::bit_cast<int>(word)};
  return fmt::to_string(std::bit_cast<float>(word));  // As text, since it may be NaN
}

/// The settings that are not the same for all of `alike`.
std::string differing_settings(const RowIdentity& row, std::span<const RowIdentity* const> alike) {
  std::string text;
  for (const auto& setting : row.kernel->settings) {
    const auto lacks_it = [&](const RowIdentity* other) {
      return std::ranges::count(other->kernel->settings, setting) == 0;
    };
    if (std::ranges::any_of(alike, lacks_it))
      text += fmt::format(",{}={}", setting.first, report::exact_value(setting.second));
  }
  return text;
}

}  // namespace

std::string tamed(std::string_view text) {
  constexpr std::size_t longest = 120;
  return printable(report::valid_utf8(std::string(text.substr(0, longest))));
}

std::string grid_text(const Grid& grid) {
  if (grid == indirect_grid) return "indirect";
  const std::size_t sides = grid[2] != 1 ? 3 : grid[1] != 1 ? 2 : 1;
  return fmt::to_string(fmt::join(std::span(grid).first(sides), "x"));
}

KernelIdentity::KernelIdentity(const KernelFacts& facts)
    : code(std::accumulate(facts.entry.begin(), facts.entry.end(), facts.code,
                           [](Hash hash, unsigned char letter) { return hash * 31 + letter; })),
      entry(tamed(facts.entry)),
      given_name(tamed(facts.name)) {
  ModuleNames names(facts.words, facts.entry);
  const std::string function = names.text(names.function);
  const std::string file = std::filesystem::path(names.text(names.file)).filename();
  // An entry point's own name says more than that of a file, which may hold several.
  module_name = tamed(!function.empty() && function != "main" ? function
                      : entry == "main"                       ? file.substr(0, file.find('.'))
                                                              : "");
  for (const auto& [id, bits] : facts.constants) {
    if (!names.constants.contains(id)) continue;
    const std::string name = tamed(names.text(names.constants[id]));
    settings.emplace_back(name.empty() ? fmt::format("id{}", id) : name,
                          constant_value(names.kinds[names.constants[id]], bits));
  }
  if (facts.subgroup_size != 0)
    settings.emplace_back("subgroup_size", std::uint64_t{facts.subgroup_size});
}

std::string KernelIdentity::short_hash() const {
  return fmt::format("{:06x}", (code ^ code >> 32) & 0xffffff);
}

std::string KernelIdentity::telling_part(const std::string& label) const {
  return given_name.empty() ? without_count(label) : "";
}

std::string KernelIdentity::name_under(const std::string& label) const {
  if (!given_name.empty()) return given_name;
  if (!label.empty()) return tamed(telling_part(label));
  return module_name.empty() ? entry + '-' + short_hash() : module_name;
}

void name_results(std::span<const RowIdentity> rows, std::span<Result> results) {
  const auto result_of = [&](const RowIdentity* row) -> Result& {
    return results[row - rows.data()];
  };
  std::vector<const RowIdentity*> of_kernels;
  for (const RowIdentity& row : rows) {
    result_of(&row).label = row.kernel != nullptr ? row.kernel->name_under(row.label) : "others";
    result_of(&row).variant = row.grid ? "grid=" + grid_text(*row.grid) : "grid=others";
    if (row.kernel != nullptr) of_kernels.push_back(&row);
  }
  const auto label_of = [&](const RowIdentity* row) { return result_of(row).label; };
  for (const std::vector<const RowIdentity*>& alike : group_by(of_kernels, label_of))
    if (group_by(alike, [](const RowIdentity* row) { return row->kernel->code; }).size() > 1)
      for (const RowIdentity* row : alike) result_of(row).label += '-' + row->kernel->short_hash();
  for (const std::vector<const RowIdentity*>& alike : group_by(of_kernels, label_of))
    for (const RowIdentity* row : alike) result_of(row).variant += differing_settings(*row, alike);

  std::map<std::string, std::size_t> uses;
  for (const RowIdentity& row : rows) {
    Result& result = result_of(&row);
    if (row.device > 0) result.variant += fmt::format(",device={}", row.device);
    if (const std::size_t count = ++uses[result.label + '/' + result.variant]; count > 1)
      result.variant += fmt::format(",pipeline={}", count);
    result.name = fmt::format("{}/{}/{}", result.probe, result.label, result.variant);
  }
}

}  // namespace vkbench::profile
