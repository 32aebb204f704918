#include "spirv/needs.hpp"

#include <spirv.h>

#include <algorithm>
#include <map>
#include <spirv-tools/libspirv.hpp>

namespace vkbench::spirv {
namespace {

constexpr std::size_t header_words = 5;

/// Far past any device's limit, and small enough for products not to wrap.
std::uint64_t capped(std::uint64_t value) { return std::min<std::uint64_t>(value, UINT32_MAX); }

/// SPIRV-Cross's C interface offers little of this, and would take too long for every case.
class NeedsReader {
 public:
  NeedsReader(std::string_view entry, const Specialisation& specialisation)
      : entry_(entry), constants_(specialisation) {}

  void read(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto text = [&](std::size_t at) { return reinterpret_cast<const char*>(&operands[at]); };
    constants_.read(opcode, operands);
    switch (opcode) {
      case SpvOpCapability: needs_.capabilities.push_back(operands[0]); break;
      case SpvOpExtension: needs_.extensions.emplace_back(text(0)); break;
      case SpvOpEntryPoint:
        if (operands[0] == SpvExecutionModelGLCompute && text(2) == entry_) function_ = operands[1];
        break;
      case SpvOpExecutionMode:
      case SpvOpExecutionModeId: read_mode(operands); break;
      case SpvOpDecorate:
        if (operands[1] != SpvDecorationBuiltIn) break;
        if (operands[2] == SpvBuiltInWorkgroupSize) size_constant_ = operands[0];
        if (operands[2] == SpvBuiltInNumWorkgroups) needs_.declares_grid_size = true;
        break;
      case SpvOpLoopMerge: needs_.loops = true; break;
      case SpvOpVariable:
        if (operands[2] != SpvStorageClassWorkgroup) break;
        needs_.shared_bytes += known(types_[operands[0]].bytes, "a shared array");
        if (operands.size() > 3) use(Usage::initialised_shared_memory);
        break;
      default: read_type(opcode, operands);
    }
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap &&
        types_[operands[0]].extended)
      use(Usage::extended_subgroup_types);
  }

  Needs finish() {
    if (size_constant_ != 0) side_ids_ = constants_.members(size_constant_);
    for (std::size_t axis = 0; axis < side_ids_.size(); ++axis)
      needs_.workgroup.at(axis) = known(constants_.value(side_ids_[axis]), "its workgroup");
    return needs_;
  }

 private:
  struct Type {
    std::optional<std::uint64_t> bytes;  ///< Without padding
    bool extended = false;               ///< In the sense of shaderSubgroupExtendedTypes
  };

  void read_mode(std::span<const std::uint32_t> operands) {
    if (operands[1] == SpvExecutionModeLocalSizeId) use(Usage::workgroup_size_by_id);
    if (operands[0] != function_) return;
    if (operands[1] == SpvExecutionModeLocalSizeId) side_ids_ = operands.subspan(2);
    if (operands[1] == SpvExecutionModeLocalSize)
      needs_.workgroup = {operands[2], operands[3], operands[4]};
  }

  void read_type(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto repeat = [&](std::optional<std::uint64_t> count) {
      const Type& element = types_[operands[1]];
      if (element.bytes && count)
        types_[operands[0]] = {capped(*element.bytes * *count), element.extended};
    };
    switch (opcode) {
      case SpvOpTypeBool: types_[operands[0]] = {4}; break;
      case SpvOpTypeInt: types_[operands[0]] = {operands[1] / 8, operands[1] != 32}; break;
      case SpvOpTypeFloat: types_[operands[0]] = {operands[1] / 8, operands[1] == 16}; break;
      case SpvOpTypeVector:
      case SpvOpTypeMatrix: repeat(operands[2]); break;
      case SpvOpTypeArray: repeat(constants_.value(operands[2])); break;
      case SpvOpTypePointer: types_[operands[0]] = types_[operands[2]]; break;
      case SpvOpTypeStruct: {
        std::uint64_t sum = 0;
        for (const std::uint32_t member : operands.subspan(1)) {
          if (!types_[member].bytes) return;
          sum += *types_[member].bytes;
        }
        types_[operands[0]] = {capped(sum)};
        break;
      }
      default: break;
    }
  }

  std::uint64_t known(std::optional<std::uint64_t> size, std::string_view what) {
    if (!size) needs_.unsized = what;
    return size.value_or(0);
  }
  void use(Usage usage) { needs_.usages.push_back(usage); }

  std::string_view entry_;
  ConstantFolder constants_;
  std::uint32_t function_ = 0;
  std::uint32_t size_constant_ = 0;
  std::span<const std::uint32_t> side_ids_;
  std::map<std::uint32_t, Type> types_;
  Needs needs_;
};

}  // namespace

Needs find_needs(std::span<const std::uint32_t> words, std::string_view entry,
                 const Specialisation& specialisation) {
  NeedsReader reader(entry, specialisation);
  for (auto rest = words.subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> SpvWordCountShift;
    reader.read(rest[0] & SpvOpCodeMask, rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
  Needs needs = reader.finish();
  needs.spirv_minor_version = words[1] >> 8 & 0xff;
  return needs;
}

std::string capability_name(std::uint32_t capability) {
  const std::vector<std::uint32_t> module{
      SpvMagicNumber, 0x10000, 0, 1, 0, 2 << SpvWordCountShift | SpvOpCapability, capability};
  std::string line;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(module, &line, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const std::size_t start = line.find(' ') + 1;
  return line.substr(start, line.find('\n') - start);
}

}  // namespace vkbench::spirv
