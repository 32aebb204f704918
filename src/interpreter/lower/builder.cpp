#include "interpreter/lower/builder.hpp"

#include <algorithm>
#include <numeric>

#include "base/overloaded.hpp"
#include "interpreter/lower/row_allocation.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t largest_code = 1 << 23;
constexpr std::size_t most_ops = 1 << 19;

/// The figures only have to make a budget of work last about as long for one shader as another.
std::uint32_t cost_of(const Op& op) {
  const std::size_t rows = std::max(op.in.size(), op.out.size());
  const auto of_arithmetic = [](const Arithmetic& arithmetic) -> std::size_t {
    const bool is_real = arithmetic.signature.format != RealFormat::none;
    return (arithmetic.operation->evaluate_lanes != nullptr ? 1
            : is_real                                       ? 16
                                                            : 3) +
           (arithmetic.operation->fault != nullptr ? 2 : 0);
  };
  return static_cast<std::uint32_t>(
      std::visit(Overloaded{of_arithmetic, [&](const ops::Copy&) { return (rows + 2) / 4; },
                            [&](const ops::Load& load) { return 4 + 8 * load.parts.size(); },
                            [&](const ops::Store& store) { return 4 + 20 * store.parts.size(); },
                            [](const ops::Atomic&) -> std::size_t { return 50; },
                            [](const ops::Barrier&) -> std::size_t { return 8; },
                            [](const ops::Reduce&) -> std::size_t { return 12; },
                            [](const ops::MatrixProduct& product) -> std::size_t {
                              return std::size_t{8} * product.k * product.rows[2];
                            },
                            [](const ops::ReadTexel&) -> std::size_t { return 80; },
                            [](const ops::WriteTexel&) -> std::size_t { return 100; },
                            [](const ops::Sample&) -> std::size_t { return 250; },
                            [&](const auto&) { return 2 * rows; }},
                 op.action));
}

}  // namespace

Builder::Builder(OpId first_id) : first_id_(first_id) { code_.undefined_row = variable(1).front(); }

std::string_view Builder::keep(std::string_view text) {
  const auto known = code_.texts.find(text);
  return known != code_.texts.end() ? *known : *code_.texts.emplace(text).first;
}

void Builder::grow(std::uint64_t by) {
  size_ += by;
  if (size_ > largest_code || code_.ops.size() > most_ops ||
      first_id_ + code_.ops.size() >= low_bits(op_id_bits))
    throw Unsupported("so much code and local data, once every call is inlined");
}

Rows Builder::new_rows(std::uint64_t count, bool is_pinned) {
  grow(count);
  Rows rows(count);
  std::iota(rows.begin(), rows.end(), static_cast<Row>(is_pinned_.size()));
  is_pinned_.resize(is_pinned_.size() + count, is_pinned);
  return rows;
}

Rows Builder::temporaries(std::uint64_t count) { return new_rows(count, false); }
Rows Builder::variable(std::uint64_t count) { return new_rows(count, true); }

Row Builder::constant(std::uint64_t value) {
  const auto [entry, is_new] = constants_.try_emplace(value);
  if (is_new) values_[entry->second = variable(1).front()] = value;
  return entry->second;
}

std::optional<std::uint64_t> Builder::constant_in(Row row) const {
  const auto found = values_.find(row);
  return found != values_.end() ? std::optional(found->second) : std::nullopt;
}

void Builder::preset(Row row, Row constant) { values_[row] = values_.at(constant); }

Op& Builder::emit(Op::Action action, Rows in, Rows out) {
  grow(in.size() + out.size());
  Op& op = code_.ops.emplace_back(Op{std::move(action), std::move(in), std::move(out)});
  op.id = first_id_ + static_cast<OpId>(code_.ops.size() - 1);
  op.cost = cost_of(op);
  op.place = place_;
  return op;
}

Rows Builder::results_of(Op::Action action, Rows in, std::uint64_t count) {
  return emit(std::move(action), std::move(in), temporaries(count)).out;
}

Op& Builder::copy(Rows from, Rows to) {
  if (from.size() != to.size()) throw Unsupported("a copy between types that differ");
  return emit(ops::Copy{}, std::move(from), std::move(to));
}

Row Builder::apply(const Arithmetic& arithmetic, Rows in) {
  in.resize(3, constant(0));
  if (std::ranges::all_of(in, [this](Row row) { return values_.contains(row); })) {
    const Datum folded = arithmetic({{{values_[in[0]]}, {values_[in[1]]}, {values_[in[2]]}}}, 0);
    // Outside a function there is no line to accuse, and no op can be run.
    if (!folded.undefined || labels_.empty()) return constant(folded.value);
  }
  return results_of(arithmetic, std::move(in), 1).front();
}

Row Builder::apply(Opcode opcode, shader::Scalar operand, shader::Scalar result, Rows in) {
  return apply(Arithmetic::find(opcode, operand, result).value(), std::move(in));
}

Builder::Label Builder::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void Builder::bind(Label label) {
  labels_.at(label) = block_start_ = static_cast<Pc>(code_.ops.size());
}

void Builder::link() {
  for (Op& op : code_.ops) {
    auto* branch = std::get_if<ops::Branch>(&op.action);
    if (branch == nullptr) continue;
    branch->otherwise = labels_.at(branch->otherwise);
    for (auto& [value, target] : branch->cases) target = labels_.at(target);
  }
}

Code Builder::finish() && {
  code_.constants.assign(values_.begin(), values_.end());
  allocate_rows(code_, is_pinned_);
  return std::move(code_);
}

Row Math::operator[](double value) const {
  return builder->constant(type.is_real()
                               ? Real::nearest(value, type.format).bits
                               : static_cast<std::int64_t>(value) & low_bits(bits_of(type)));
}

Row Math::dot(std::span<const Row> a, std::span<const Row> b) const {
  if (a.empty() || a.size() != b.size()) throw Unsupported("a product of vectors that differ");
  const auto [multiply, add] =
      type.is_real() ? std::pair(SpvOpFMul, SpvOpFAdd) : std::pair(SpvOpIMul, SpvOpIAdd);
  Row sum = (*this)(multiply, a[0], b[0]);
  for (std::size_t at = 1; at < a.size(); ++at)
    sum = (*this)(add, sum, (*this)(multiply, a[at], b[at]));
  return sum;
}

}  // namespace vkbench::interpreter
