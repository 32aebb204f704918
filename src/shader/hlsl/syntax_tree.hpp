#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vkbench::shader::hlsl {

/// The operations that glslang found, and their types. Only its printed tree is public in every
/// release, and that gives just a line for each, so the source must have one token to a line.
class SyntaxTree {
 public:
  enum class Numbers : std::uint8_t { boolean, signed_integer, unsigned_integer, real };
  struct Node {
    std::string operation;  ///< In glslang's words, such as "matrix-multiply"
    Numbers numbers;
  };

  /// `printed` is the tree as EShMsgAST gives it.
  explicit SyntaxTree(const std::string& printed);

  /// The nodes at token number `at`, outermost first. None if glslang folded it into a constant.
  const std::vector<Node>& nodes_at(std::size_t at) const;

 private:
  std::map<std::size_t, std::vector<Node>> nodes_;
};

}  // namespace vkbench::shader::hlsl
