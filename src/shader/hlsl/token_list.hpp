#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vkbench::shader::hlsl {

/// Preprocessed HLSL as tokens, which know where they came from and how their brackets pair.
class TokenList {
 public:
  /// The tokens from `first` up to, but not including, `last`.
  struct Range {
    std::size_t first;
    std::size_t last;
  };

  /// `text` is glslang's preprocessed form of `file`.
  TokenList(const std::string& text, const std::string& file);

  std::size_t size() const { return tokens_.size(); }
  /// A token's text. It is empty outside the list, so that looking at a neighbour needs no test.
  std::string_view operator[](std::size_t at) const {
    return at < size() ? std::string_view(tokens_[at].text) : std::string_view();
  }
  /// A token's file and line, such as "blur.hlsl:12".
  std::string place_of(std::size_t at) const;
  /// The `#line` that gives a token's place.
  std::string line_directive(std::size_t at) const;
  bool is_name(std::size_t at) const;
  bool is_number(std::size_t at) const;
  bool is_real_literal(std::size_t at) const;

  /// What the bracket at `open` holds.
  Range inside(std::size_t open) const { return {open + 1, tokens_[open].partner}; }
  /// The variable, member or element that the assignment at `at` writes.
  Range target_of(std::size_t at) const;
  /// The term around the operator at `at`, up to a bracket, a comma, an assignment or a sum.
  Range term_around(std::size_t at) const;
  /// Where the value that the assignment at `at` gives ends.
  std::size_t end_of_value(std::size_t at) const;
  std::string text_of(Range range) const;

 private:
  struct Token {
    std::string text;
    std::size_t file;
    std::size_t line;
    std::size_t partner;  ///< The other bracket of a pair, or else the token itself
  };

  void add_line(std::string_view line, std::size_t number);
  bool is_one_of(std::size_t at, std::initializer_list<std::string_view> texts) const;

  std::vector<std::string> files_;
  std::vector<Token> tokens_;
  std::vector<std::size_t> open_brackets_;
};

}  // namespace vkbench::shader::hlsl
