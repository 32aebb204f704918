// Instructions on images and samplers.

#include <bit>

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

/// The optional operands of an image instruction.
class ImageOperands {
 public:
  explicit ImageOperands(shader::Operands operands)
      : flags_(operands.empty() ? 0 : operands[0]), operands_(operands) {
    if (has(SpvImageOperandsSampleMask)) throw Unsupported("multisampled images");
  }

  bool has(std::uint32_t masks) const { return (flags_ & masks) != 0; }
  /// The id that goes with the first of these that is present. Gradients have a second.
  std::uint32_t id(std::uint32_t masks, std::size_t which = 0) const {
    const std::uint32_t present = flags_ & masks;
    const std::uint32_t earlier = flags_ & ((present & -present) - 1);
    return operands_[1 + which + std::popcount(earlier) +
                     std::popcount(earlier & SpvImageOperandsGradMask)];
  }

 private:
  std::uint32_t flags_;
  shader::Operands operands_;
};

constexpr std::uint32_t any_offset = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;

/// Three 32-bit integers, of which the id gives the first few.
Rows three_words(Module& module, std::uint32_t id) {
  const Math math = module.math(module.scalar_of(id));
  Rows rows = module.rows(id);
  if (math.type.bytes != word.bytes)
    for (Row& row : rows) row = math.convert(SpvOpSConvert, row, word);
  rows.resize(3, module.builder().constant(0));
  return rows;
}

Rows offsets_in(Module& module, const ImageOperands& more) {
  return more.has(any_offset) ? three_words(module, more.id(any_offset))
                              : Rows(3, module.builder().constant(0));
}

/// The image, and the texel's coordinates.
Rows texel_operands(Module& module, const Instruction& each, const ImageOperands& more) {
  Rows rows = three_words(module, each.ids[1]);
  if (more.has(any_offset)) {
    const Rows offsets = offsets_in(module, more);
    for (std::size_t at = 0; at < 3; ++at)
      rows[at] = module.math(word)(SpvOpIAdd, rows[at], offsets[at]);
  }
  rows.insert(rows.begin(), module.row(each.ids[0]));
  return rows;
}

void note_coherence(Op& op, const ImageOperands& more) {
  op.is_coherent |=
      more.has(SpvImageOperandsNonPrivateTexelMask | SpvImageOperandsVolatileTexelMask);
}

void lower_read(Module& module, const Instruction& each) {
  const ImageOperands more(each.operands.subspan(2));
  Rows in = texel_operands(module, each, more);
  in.push_back(more.has(SpvImageOperandsLodMask) ? module.row(more.id(SpvImageOperandsLodMask))
                                                 : module.builder().constant(0));
  const Type& type = module.type(each.type);
  Op& op = emit_access(module, each.ids[0], ops::ReadTexel{type.scalar}, std::move(in),
                       module.builder().temporaries(std::min<std::uint64_t>(type.rows, 4)));
  note_coherence(op, more);
  module.define(each, op.out);
}

void lower_write(Module& module, const Instruction& each) {
  const ImageOperands more(each.operands.subspan(3));
  if (more.has(SpvImageOperandsLodMask)) throw Unsupported("a store that names a mip level");
  Rows in = texel_operands(module, each, more);
  std::ranges::copy(module.rows(each.ids[2]), std::back_inserter(in));
  in.resize(8, module.builder().constant(0));
  note_coherence(emit_access(module, each.ids[0], ops::WriteTexel{module.scalar_of(each.ids[2])},
                             std::move(in), {}),
                 more);
}

/// The id's components, as 32-bit floats.
Rows floats_of(Module& module, std::uint32_t id) {
  Rows rows = module.rows(id);
  if (const Math given = module.math(module.scalar_of(id)); given.type != single)
    for (Row& row : rows)
      row = given.convert(given.type.is_real() ? SpvOpFConvert : SpvOpConvertSToF, row, single);
  return rows;
}

/// The operands of ops::Sample that choose a level.
Rows detail_in(Module& module, const ImageOperands& more) {
  const Row zero = module.builder().constant(0);
  const auto one = [&](std::uint32_t mask) {
    return more.has(mask) ? floats_of(module, more.id(mask)).front() : zero;
  };
  Rows rows{one(SpvImageOperandsMinLodMask)};
  if (!more.has(SpvImageOperandsGradMask)) return {rows.front(), one(SpvImageOperandsLodMask)};
  for (const std::size_t along : {0, 1}) {
    std::ranges::copy(floats_of(module, more.id(SpvImageOperandsGradMask, along)),
                      std::back_inserter(rows));
    rows.resize(4 + 3 * along, zero);
  }
  return rows;
}

Rows sampled(Module& module, const Instruction& each, const ops::Sample& sample,
             const Rows& offsets, const Rows& detail = {}) {
  const Math math = module.math(single);
  Rows coordinates = floats_of(module, each.ids[1]);
  if (each.opcode == SpvOpImageSampleProjExplicitLod) {
    const shader::Index& index = module.index();
    const Instruction& image = index[index[module.value(each.ids[0]).type->id].ids.at(0)];
    const Row divisor = coordinates.at(image.operands[1] + 1);  // SpvDim counts the sides from 0
    for (Row& row : coordinates) row = math(SpvOpFDiv, row, divisor);
  }
  coordinates.resize(3, math[0]);
  Rows in = module.rows(each.ids[0]);
  in.resize(2);
  in.insert(in.end(), coordinates.begin(), coordinates.end());
  in.insert(in.end(), offsets.begin(), offsets.end());
  in.insert(in.end(), detail.begin(), detail.end());
  return emit_access(module, each.ids[0], sample, std::move(in), module.builder().temporaries(4))
      .out;
}

Rows lower_gather(Module& module, const Instruction& each) {
  const ImageOperands more(each.operands.subspan(3));
  if (more.has(SpvImageOperandsLodMask | SpvImageOperandsBiasMask))
    throw Unsupported("a gather that names a mip level");
  const ops::Sample gather{module.type(each.type).scalar, module.constant(each.ids[2]) % 4};
  if (!more.has(SpvImageOperandsConstOffsetsMask))
    return sampled(module, each, gather, offsets_in(module, more));
  // Each offset gives the texel that an ordinary gather would give last.
  const Rows offsets = module.rows(more.id(SpvImageOperandsConstOffsetsMask));
  Rows texels;
  for (std::size_t at = 0; at < 8; at += 2)
    texels.push_back(sampled(module, each, gather,
                             {offsets.at(at), offsets.at(at + 1), module.builder().constant(0)})
                         .back());
  return texels;
}

void lower_sample(Module& module, const Instruction& each) {
  const ImageOperands more(each.operands.subspan(2));
  module.define(each, sampled(module, each, {module.type(each.type).scalar},
                              offsets_in(module, more), detail_in(module, more)));
}

void lower_size(Module& module, const Instruction& each) {
  Builder& builder = module.builder();
  const Row level = each.ids.size() > 1 ? module.row(each.ids[1]) : builder.constant(0);
  const std::uint64_t sides = std::min<std::uint64_t>(module.type(each.type).rows, 3);
  module.define(each, emit_access(module, each.ids[0], ops::ImageSize{},
                                  {module.row(each.ids[0]), level}, builder.temporaries(sides))
                          .out);
}

/// Defines a value that keeps the name of the image that it is made from.
void define_from_image(Module& module, const Instruction& each, Rows rows) {
  const Value& image = module.value(each.ids[0]);
  module.define(each.result,
                {&module.type(each.type), std::move(rows), {}, image.variable, image.is_coherent});
}

void lower_texel_pointer(Module& module, const Instruction& each) {
  Builder& builder = module.builder();
  const Pointer image = module.pointer(each.ids[0]);
  if (image.into != Pointer::Into::handles) throw Unsupported("an atomic on a copy of an image");
  Rows in = emit_access(module, each.ids[0], ops::Locate{image.whole_address(), true}, image.rows,
                        builder.temporaries(1))
                .out;
  std::ranges::copy(three_words(module, each.ids[1]), std::back_inserter(in));
  define_from_image(
      module, each,
      emit_access(module, each.ids[0], ops::LocateTexel{}, in, builder.temporaries(1)).out);
}

}  // namespace

bool lower_image(Module& module, const Instruction& instruction) {
  const std::vector<std::uint32_t>& ids = instruction.ids;
  switch (instruction.opcode) {
    case SpvOpImage: define_from_image(module, instruction, {module.row(ids[0])}); break;
    case SpvOpSampledImage:
      define_from_image(module, instruction, {module.row(ids[0]), module.row(ids[1])});
      break;
    case SpvOpImageRead:
    case SpvOpImageFetch: lower_read(module, instruction); break;
    case SpvOpImageWrite: lower_write(module, instruction); break;
    case SpvOpImageTexelPointer: lower_texel_pointer(module, instruction); break;
    case SpvOpImageGather: module.define(instruction, lower_gather(module, instruction)); break;
    case SpvOpImageQueryLevels:
      module.define(instruction,
                    module.builder().results_of(ops::ImageLevels{}, {module.row(ids[0])}, 1));
      break;
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageSampleProjExplicitLod: lower_sample(module, instruction); break;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: lower_size(module, instruction); break;
    default: return false;
  }
  return true;
}

}  // namespace vkbench::interpreter
