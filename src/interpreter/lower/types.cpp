#include "interpreter/lower/types.hpp"

#include <algorithm>

#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t size_cap = std::uint64_t{1} << 31;
constexpr std::uint32_t deepest_type = 64;

}  // namespace

void Type::measure() {
  if (element != nullptr) {
    const std::uint64_t count = std::min(length, size_cap);
    scalar = element->scalar;
    rows = count * element->rows;
    bytes = count * element->bytes;
    alignment = element->alignment;
    depth = element->depth + 1;
  } else {
    rows = bytes = 0;
    alignment = 1;
    for (const Type* member : members) {
      rows += member->rows;
      bytes = round_up(bytes, member->alignment) + member->bytes;
      alignment = std::max(alignment, member->alignment);
      depth = std::max(depth, member->depth + 1);
    }
  }
  rows = std::min(rows, size_cap);
  bytes = std::min(round_up(bytes, alignment), size_cap);
  if (depth > deepest_type) throw Unsupported("types that are nested over 64 deep");
}

std::uint64_t Cursor::stride() const {
  if (layout == Layout::rows) return type->element->rows;
  if (layout == Layout::natural) return type->element->bytes;
  if (type->opcode == SpvOpTypeMatrix || type->opcode == SpvOpTypeVector)
    return is_row_major == (type->opcode == SpvOpTypeVector) ? matrix_stride : type->scalar.bytes;
  return index->decoration(type->id, SpvDecorationArrayStride).value_or(type->element->bytes);
}

Cursor Cursor::child(std::uint64_t number) const {
  Cursor inner = *this;
  if (type->opcode != SpvOpTypeStruct) {
    if (type->element == nullptr) throw Unsupported("an index into a scalar");
    inner.type = type->element;
    inner.offset += number * stride();
    return inner;
  }
  inner.type = type->members.at(number);
  if (layout == Layout::decorated) {
    const auto decoration = [&](SpvDecoration which) {
      return index->decoration(type->id, which, static_cast<std::uint32_t>(number));
    };
    inner.offset += decoration(SpvDecorationOffset).value_or(0);
    inner.matrix_stride = decoration(SpvDecorationMatrixStride).value_or(0);
    inner.is_row_major = inner.matrix_stride != 0 && decoration(SpvDecorationRowMajor);
    return inner;
  }
  for (const Type* earlier : std::span(type->members).first(number))
    inner.offset = layout == Layout::rows
                       ? inner.offset + earlier->rows
                       : round_up(inner.offset, earlier->alignment) + earlier->bytes;
  if (layout == Layout::natural) inner.offset = round_up(inner.offset, inner.type->alignment);
  return inner;
}

void Cursor::add_parts(std::vector<Part>& parts) const {
  if (type->rows == 0) return;
  if (type->depth == 0) return parts.push_back({offset, type->scalar.bytes});
  const std::uint64_t count = type->opcode == SpvOpTypeStruct ? type->members.size() : type->length;
  for (std::uint64_t number = 0; number < count; ++number) child(number).add_parts(parts);
}

std::uint64_t Cursor::end() const {
  std::vector<Part> parts;
  add_parts(parts);
  std::uint64_t furthest = offset;
  for (const Part& part : parts) furthest = std::max(furthest, part.offset + part.bytes);
  return furthest;
}

}  // namespace vkbench::interpreter
