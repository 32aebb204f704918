#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "shader/hlsl/mend.hpp"
#include "shader/hlsl/syntax_tree.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader::hlsl {
namespace {

using Range = TokenList::Range;
using Numbers = SyntaxTree::Numbers;

/// Stand-ins for intrinsics. One with `{0}` is given for a scalar and for each size of vector.
const std::map<std::string_view, std::string_view> stand_ins{
    // These have the wrong types, or the wrong formula.
    {"sign",
     "int{0} vkbench_sign(float{0} x) {{ return (int{0})sign(x); }}"
     "int{0} vkbench_sign(double{0} x) {{ return (int{0})(x > 0) - (int{0})(x < 0); }}"
     "int{0} vkbench_sign(int{0} x) {{ return sign(x); }}"
     "int{0} vkbench_sign(uint{0} x) {{ return (int{0})(x != 0); }}"},
    {"countbits", "uint{0} vkbench_countbits(uint{0} x) {{ return countbits(x); }}"},
    {"reversebits", "uint{0} vkbench_reversebits(uint{0} x) {{ return reversebits(x); }}"},
    {"lit",
     "float4 vkbench_lit(float l, float h, float m) {{"
     "return float4(1, max(l, 0), l < 0 || h < 0 ? 0 : pow(h, m), 1); }}"},
    // These work out an argument more than once.
    {"sincos",
     "void vkbench_sincos(float{0} x, out float{0} s, out float{0} c) {{ s = sin(x); c = cos(x); "
     "}}"},
    {"f32tof16", "uint{0} vkbench_f32tof16(float{0} x) {{ return f32tof16(x); }}"},
    {"f16tof32", "float{0} vkbench_f16tof32(uint{0} x) {{ return f16tof32(x); }}"},
    {"dst", "float4 vkbench_dst(float4 a, float4 b) {{ return dst(a, b); }}"},
    // These are wrong only where they are folded into a constant, which a call prevents.
    {"dot",
     "int vkbench_dot(int{0} a, int{0} b) {{ return dot(a, b); }}"
     "uint vkbench_dot(uint{0} a, uint{0} b) {{ return dot(a, b); }}"},
    {"fmod", "float{0} vkbench_fmod(float{0} a, float{0} b) {{ return fmod(a, b); }}"}};

bool is_compound_assignment(std::string_view text) {
  return text.size() == 2 && text[1] == '=' && std::string_view("+-*/%").find(text[0]) != text.npos;
}

/// True if `text` names the type `scalar`, or one of its vectors or matrices.
bool is_type_of(std::string_view text, std::string_view scalar) {
  return text.starts_with(scalar) && text.find_first_not_of("1234x", scalar.size()) == text.npos;
}

bool is_real_type(std::string_view text) {
  return std::ranges::any_of(std::array{"float", "half", "double", "min16float"},
                             [&](std::string_view scalar) { return is_type_of(text, scalar); });
}

bool is_matrix_type(std::string_view text) {
  return text == "matrix" || (is_real_type(text) && text[text.size() - 2] == 'x');
}

/// A source with changes, and a line for each token, so that a syntax tree's lines name tokens.
class Rewriting {
 public:
  explicit Rewriting(const TokenList& tokens) : tokens_(&tokens), lines_(tokens.size()) {
    for (std::size_t at = 0; at < tokens.size(); ++at) lines_[at] = tokens[at];
  }

  bool is_changed() const { return is_changed_; }
  std::string& line(std::size_t at) {
    is_changed_ = true;
    return lines_[at];
  }
  /// `a *= b` becomes `a = a * (b)`.
  void expand_assignment(std::size_t at) {
    line(at) = fmt::format("= {}{} (", tokens_->text_of(tokens_->target_of(at)), (*tokens_)[at][0]);
    line(tokens_->end_of_value(at) - 1) += ')';
  }
  std::string text() const { return fmt::format("{}\n", fmt::join(lines_, "\n")); }
  /// The same text, with each token on the line that it came from.
  std::string text_in_place() const {
    std::string text;
    for (std::size_t at = 0; at < lines_.size(); ++at) {
      if (at == 0 || tokens_->place_of(at) != tokens_->place_of(at - 1))
        text += '\n' + tokens_->line_directive(at) + '\n';
      text += lines_[at] + ' ';
    }
    return text + '\n';
  }

 private:
  const TokenList* tokens_;
  std::vector<std::string> lines_;
  bool is_changed_ = false;
};

class Mender {
 public:
  Mender(const TokenList& tokens, const PrintedTrees& trees)
      : tokens_(&tokens), whole_(trees.whole), reached_(trees.reached), mended_(tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens.is_name(at - 1) && tokens.is_name(at) && tokens[at + 1] == "(")
        own_functions_.insert(tokens[at]);
      if (tokens[at - 1] == "const" || tokens[at - 2] == "const")
        constant_types_.emplace(tokens[at + 1], tokens[at]);
    }
  }

  std::string mend(bool formatless_images) && {
    const TokenList& tokens = *tokens_;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at] == "*" || tokens[at] == "*=") require_no_matrix_product(at);
      if (tokens[at] == "%") require_no_folded_remainder(at);
      if (is_compound_assignment(tokens[at])) mend_assignment(at);
      if (tokens.is_number(at)) mend_literal(at);
      if (tokens[at + 1] != "(" || own_functions_.contains(tokens[at])) continue;
      if (tokens[at] == "InterlockedCompareStore")
        refuse(at, "leaves out InterlockedCompareStore", "use InterlockedCompareExchange");
      if (tokens[at - 1] == "." || tokens[at - 1] == "::") continue;
      mend_call(at);
      if (formatless_images && tokens[at].starts_with("Interlocked")) keep_format(tokens[at + 2]);
    }
    return mended_.is_changed() ? stand_ins_text() + mended_.text_in_place() : "";
  }

 private:
  [[noreturn]] void refuse(std::size_t at, std::string_view fault, std::string_view remedy) const {
    throw UsageError(fmt::format("{}: glslang, the built-in compiler, {}; {}, {}",
                                 tokens_->place_of(at), fault, remedy, use_dxc));
  }

  /// The type of the constant that the token names, or else the token itself.
  std::string_view type_at(std::size_t at) const {
    const auto constant = constant_types_.find((*tokens_)[at]);
    return constant != constant_types_.end() ? constant->second : (*tokens_)[at];
  }
  bool is_real(std::size_t at) const {
    return is_real_type(type_at(at)) || tokens_->is_real_literal(at);
  }
  bool may_be_real(std::size_t at) const {
    const bool is_integer = is_type_of(type_at(at), "int") || is_type_of(type_at(at), "uint");
    return tokens_->is_real_literal(at) ||
           (tokens_->is_name(at) && (*tokens_)[at - 1] != "." && !is_integer);
  }
  bool is_whole_matrix(std::size_t at) const {
    return is_matrix_type(type_at(at)) && (*tokens_)[at + 1] != "[" && (*tokens_)[at + 1] != ".";
  }

  /// True if glslang folded the operator at `at`, and a token beside it passes `test`. A folded
  /// operator leaves no type to go by.
  bool folds(std::size_t at, bool (Mender::*test)(std::size_t) const) const {
    return whole_.nodes_at(at).empty() && any_in(tokens_->term_around(at), test);
  }

  bool any_in(Range range, bool (Mender::*test)(std::size_t) const) const {
    for (std::size_t at = range.first; at < range.last; ++at)
      if ((this->*test)(at)) return true;
    return false;
  }

  void require_no_matrix_product(std::size_t at) const {
    const auto is_product = [](const SyntaxTree::Node& node) {
      return node.operation == "matrix-multiply" || node.operation == "matrix-times-vector" ||
             node.operation == "vector-times-matrix";
    };
    const auto is_scalar = [&](std::size_t place) {
      return tokens_->is_number(place) ||
             (type_at(place) == "float" && (*tokens_)[place + 1] != "(");
    };
    if (std::ranges::any_of(reached_.nodes_at(at), is_product) ||
        (!is_scalar(at - 1) && !is_scalar(at + 1) && folds(at, &Mender::is_whole_matrix)))
      refuse(at, "takes this `*` for a matrix product, where HLSL multiplies by component",
             "write mul() for the product, or multiply row by row");
  }

  void require_no_folded_remainder(std::size_t at) const {
    if (folds(at, &Mender::is_real))
      refuse(at, "gets `%` wrong for two constant reals", "write fmod() for reals");
  }

  bool has_side_effects(Range range) const {
    for (std::size_t at = range.first; at < range.last; ++at)
      if (const std::string_view text = (*tokens_)[at];
          text == "++" || text == "--" || text == "=" || is_compound_assignment(text) ||
          text.ends_with("crementCounter") || text == "Consume" || own_functions_.contains(text))
        return true;
    return false;
  }

  /// glslang converts the value to the target's type first, so `n *= 0.5` gives 0.
  void mend_assignment(std::size_t at) {
    const std::vector<SyntaxTree::Node>& nodes = reached_.nodes_at(at);
    const auto differs = [&](const SyntaxTree::Node& node) {
      const Numbers target = nodes.front().numbers;
      const bool divides = (*tokens_)[at] == "/=" || (*tokens_)[at] == "%=";
      return target != Numbers::real && node.numbers != target && is_arithmetic(node) &&
             (node.numbers == Numbers::real || divides);
    };
    if (std::ranges::none_of(nodes, differs)) return;
    if (has_side_effects(tokens_->target_of(at)))
      refuse(at, fmt::format("converts the right side of this `{}` too soon", (*tokens_)[at]),
             "put the index in a variable first");
    mended_.expand_assignment(at);
  }

  /// glslang wraps a whole number of 2^31 or more round to a negative one.
  void mend_literal(std::size_t at) {
    const std::string text((*tokens_)[at]);
    char* suffix = nullptr;
    const std::uint64_t value = std::strtoull(text.c_str(), &suffix, 0);
    if (*suffix == '\0' && value > INT32_MAX && value <= UINT32_MAX && (*tokens_)[at - 1] != "-")
      mended_.line(at).insert(text.size(), "u");
  }

  static bool is_arithmetic(const SyntaxTree::Node& node) {
    return std::ranges::count(std::array{"add", "subtract", "component-wise multiply",
                                         "vector-scale", "divide", "mod"},
                              node.operation) > 0;
  }

  bool has_operation(Range range, std::string_view operation) const {
    for (std::size_t at = range.first; at <= range.last; ++at)
      if (std::ranges::count(whole_.nodes_at(at), operation, &SyntaxTree::Node::operation) > 0)
        return true;
    return false;
  }

  /// The call at `at` is to an intrinsic that has a stand-in.
  bool is_miscompiled(std::size_t at, Range arguments) const {
    const std::string_view name = (*tokens_)[at];
    if (name == "fmod") return !has_operation({at, at}, "mod");
    if (name == "dot")
      return !has_operation({at, arguments.last}, "dot-product") &&
             !any_in(arguments, &Mender::may_be_real);
    return name == "sign" || name == "countbits" || name == "reversebits" || name == "lit" ||
           has_side_effects(arguments);
  }

  void mend_call(std::size_t at) {
    const std::string_view name = (*tokens_)[at];
    const Range arguments = tokens_->inside(at + 1);
    // Folding takes a real under 1 for false.
    if ((name == "any" || name == "all") && !has_operation({at, arguments.last}, name)) {
      if (any_in(arguments, &Mender::is_whole_matrix))
        refuse(at, "compares constant matrices whole", "compare them row by row");
      mended_.line(at + 1) += '(';
      mended_.line(arguments.last).insert(0, ") != 0");
    }
    if (!stand_ins.contains(name) || !is_miscompiled(at, arguments)) return;
    mended_.line(at).insert(0, "vkbench_");
    stood_in_for_.insert(name);
  }

  /// Vulkan has atomics only on images that declare a 32-bit format.
  void keep_format(std::string_view texture) {
    const TokenList& tokens = *tokens_;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at + 4] != texture ||
          !(tokens[at].starts_with("RWTexture") || tokens[at] == "RWBuffer"))
        continue;
      const std::size_t start = tokens[at - 1] == "globallycoherent" ? at - 1 : at;
      mended_.line(start) = fmt::format("[[spv::format_{}]] {}",
                                        tokens[at + 2] == "int" ? "r32i" : "r32ui", tokens[start]);
    }
  }

  std::string stand_ins_text() const {
    std::string text = "#line 0\n";  // Their code then counts as the caller's
    for (const std::string_view name : stood_in_for_) {
      const std::string_view pattern = stand_ins.at(name);
      for (const std::string_view size : {"", "2", "3", "4"})
        if (size.empty() || pattern.find("{0}") != pattern.npos)
          text += fmt::format(fmt::runtime(pattern), size) + ' ';
    }
    return text;
  }

  const TokenList* tokens_;
  SyntaxTree whole_;
  SyntaxTree reached_;
  Rewriting mended_;
  std::set<std::string_view> own_functions_;
  std::map<std::string_view, std::string_view> constant_types_;  ///< By the constant's name
  std::set<std::string_view> stood_in_for_;
};

}  // namespace

std::string mend_source(const TokenList& tokens, bool formatless_images,
                        const PrintTrees& print_trees) {
  // With each compound assignment expanded, the tree shows the type that HLSL works it out in.
  Rewriting expanded(tokens);
  for (std::size_t at = 0; at < tokens.size(); ++at)
    if (is_compound_assignment(tokens[at])) expanded.expand_assignment(at);
  std::optional<PrintedTrees> trees = print_trees(expanded.text());
  if (!trees)
    throw UsageError(fmt::format(
        "vkbench cannot tell whether glslang, the built-in compiler, gets this HLSL right; write "
        "out assignments such as `+=` that mix types, {}",
        use_dxc));
  return Mender(tokens, *trees).mend(formatless_images);
}

}  // namespace vkbench::shader::hlsl
