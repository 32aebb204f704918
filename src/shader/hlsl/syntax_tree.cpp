#include "shader/hlsl/syntax_tree.hpp"

#include <sstream>

namespace vkbench::shader::hlsl {
namespace {

/// The kind of numbers in a printed type, such as "temp 2-component vector of uint".
SyntaxTree::Numbers numbers_in(const std::string& type) {
  using enum SyntaxTree::Numbers;
  const auto has = [&](const char* word) { return type.find(word) != type.npos; };
  if (has("float") || has("double")) return real;
  return has("uint") ? unsigned_integer : has("bool") ? boolean : signed_integer;
}

}  // namespace

/// An operation's line reads "0:12      add ( temp float)".
SyntaxTree::SyntaxTree(const std::string& printed) {
  std::istringstream lines(printed);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream parts(line);
    std::size_t number = 0;
    std::string rest;
    if (!line.starts_with("0:") || !(parts.ignore(2) >> number) ||
        !std::getline(parts >> std::ws, rest))
      continue;
    if (const std::size_t type = rest.find(" ("); type != rest.npos)
      nodes_[number - 1].push_back({rest.substr(0, type), numbers_in(rest.substr(type))});
  }
}

const std::vector<SyntaxTree::Node>& SyntaxTree::nodes_at(std::size_t at) const {
  static const std::vector<Node> none;
  const auto found = nodes_.find(at);
  return found != nodes_.end() ? found->second : none;
}

}  // namespace vkbench::shader::hlsl
