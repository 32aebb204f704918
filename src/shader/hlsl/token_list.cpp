#include "shader/hlsl/token_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iomanip>
#include <sstream>

namespace vkbench::shader::hlsl {
namespace {

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }
bool starts_with_number(std::string_view text) {
  return is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
}

/// The preprocessor puts a space after each number, word and operator that could run into the next.
std::size_t length_of_token(std::string_view text) {
  if (text[0] == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  const std::size_t length =
      text.find_first_of(starts_with_number(text) ? " ;,()[]{}" : " ;,()[]{}.");
  return std::clamp<std::size_t>(length, 1, text.size());
}

}  // namespace

TokenList::TokenList(const std::string& text, const std::string& file) : files_{file} {
  std::istringstream lines(text);
  std::size_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::istringstream words(line);
    if (std::string word; !(words >> word) || word != "#line") {
      add_line(line, number);
      continue;
    }
    if (std::string name; words >> number >> std::quoted(name)) files_.push_back(name);
    --number;
  }
}

void TokenList::add_line(std::string_view line, std::size_t number) {
  for (std::size_t start = 0; (start = line.find_first_not_of(" \t\r")) != line.npos;) {
    line.remove_prefix(start);
    // A #pragma keeps its line.
    const std::string_view text = line[0] == '#' ? line : line.substr(0, length_of_token(line));
    line.remove_prefix(text.size());
    const std::size_t at = size();
    tokens_.push_back({std::string(text), files_.size() - 1, number, at});
    if (is_one_of(at, {"(", "[", "{"})) open_brackets_.push_back(at);
    if (!is_one_of(at, {")", "]", "}"}) || open_brackets_.empty()) continue;
    std::swap(tokens_[at].partner, tokens_[open_brackets_.back()].partner);
    open_brackets_.pop_back();
  }
}

std::string TokenList::place_of(std::size_t at) const {
  return fmt::format("{}:{}", files_[tokens_[at].file], tokens_[at].line);
}

std::string TokenList::line_directive(std::size_t at) const {
  std::string file = files_[tokens_[at].file];
  std::ranges::replace_if(file, [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
  return fmt::format("#line {} \"{}\"", tokens_[at].line, file);
}

bool TokenList::is_one_of(std::size_t at, std::initializer_list<std::string_view> texts) const {
  return std::ranges::count(texts, (*this)[at]) > 0;
}

bool TokenList::is_name(std::size_t at) const {
  const std::string_view text = (*this)[at];
  return !text.empty() && is_in_name(text[0]) && !is_digit(text[0]) &&
         !is_one_of(at, {"return", "else", "do", "if", "for", "while", "case"});
}

bool TokenList::is_number(std::size_t at) const {
  return at < size() && starts_with_number(tokens_[at].text);
}

bool TokenList::is_real_literal(std::size_t at) const {
  const std::string_view text = (*this)[at];
  return is_number(at) && text.find_first_of("xX") == text.npos &&
         text.find_first_of(".eEfF") != text.npos;
}

TokenList::Range TokenList::target_of(std::size_t at) const {
  std::size_t first = at;
  while (is_name(first - 1) || is_one_of(first - 1, {")", "]"})) {
    first = tokens_[first - 1].partner;
    if (is_one_of(first - 1, {".", "::"}))
      --first;
    else if (is_name(first) || ((*this)[first] == "(" && !is_name(first - 1)))
      break;
  }
  return {first, at};
}

TokenList::Range TokenList::term_around(std::size_t at) const {
  const auto ends_it = [this](std::size_t place) {
    if (place >= size()) return true;
    // After another operator, + and - are signs.
    if (is_one_of(place, {"+", "-"})) return !is_one_of(place - 1, {"*", "/", "%", "+", "-"});
    return is_one_of(place, {";", ",", "=", "?", ":", "{", "}", "return"});
  };
  Range range{at, at};
  while (!ends_it(range.first - 1) && tokens_[range.first - 1].partner < range.first)
    range.first = tokens_[range.first - 1].partner;
  while (!ends_it(range.last) && tokens_[range.last].partner >= range.last)
    range.last = tokens_[range.last].partner + 1;
  return range;
}

std::size_t TokenList::end_of_value(std::size_t at) const {
  int open_conditions = 0;
  for (++at; at < size() && !is_one_of(at, {";", ",", ")", "]", "}"});
       at = tokens_[at].partner + 1) {
    if ((*this)[at] == "?") ++open_conditions;
    if ((*this)[at] == ":" && open_conditions-- == 0) break;
  }
  return at;
}

std::string TokenList::text_of(Range range) const {
  std::string text;
  for (std::size_t at = range.first; at < range.last; ++at) text += tokens_[at].text + ' ';
  return text;
}

}  // namespace vkbench::shader::hlsl
