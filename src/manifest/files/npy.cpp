#include "manifest/files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <fstream>

#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

/// The Python dictionary at the start of a file.
class NpyHeader {
 public:
  explicit NpyHeader(const std::filesystem::path& path) : path_(&path) {
    constexpr std::uint32_t longest = 64 * KiB;
    std::ifstream file(path, std::ios::binary);
    std::string start(npy_magic.size() + 2, '\0');
    file.read(start.data(), std::ssize(start));
    if (!start.starts_with(npy_magic)) refuse("is not a .npy file; write it with numpy.save");
    const char version = start[npy_magic.size()];
    std::uint32_t length = 0;
    file.read(reinterpret_cast<char*>(&length), version == 1 ? 2 : 4);
    if (file && (version < 1 || version > 3 || length > longest)) refuse_damaged();
    text_.resize(length);
    if (!file.read(text_.data(), length)) refuse("is truncated in its header; save it again");
    bytes_ = static_cast<std::uint64_t>(file.tellg());
    std::ranges::replace(text_, '"', '\'');
    std::erase(text_, ' ');
  }

  std::uint64_t bytes() const { return bytes_; }
  bool is_in_fortran_order() const { return value_of("fortran_order").starts_with("True"); }

  shader::Scalar type() const {
    std::string_view code = value_of("descr");
    if (code.starts_with('['))
      refuse("holds a structured array; save its bytes, with .view(numpy.uint8)");
    code = between(code, '\'', '\'');
    if (code.size() < 2) refuse_damaged();
    if (code.substr(1) == "V2") code = "<u2";  // NumPy saves bfloat16 as V2
    const std::optional<shader::Scalar> type =
        code.size() == 3 ? shader::Scalar::named(fmt::format("{}{}", code[1], 8 * (code[2] - '0')))
                         : std::nullopt;
    if (!type)
      refuse(
          fmt::format("holds values of the type '{}', which no shader has; convert them to "
                      "integers or floats with .astype()",
                      code));
    if (code.front() == '>' && type->bytes > 1)
      refuse(fmt::format(
          "is big-endian, and devices are little-endian; convert it with .astype('<{}')",
          code.substr(1)));
    return *type;
  }

  ArrayShape shape() const {
    constexpr std::size_t most_axes = 64;
    ArrayShape shape;
    for (std::string_view rest = between(value_of("shape"), '(', ')'); !rest.empty();) {
      const auto [end, error] = std::from_chars(rest.begin(), rest.end(), shape.emplace_back());
      rest = {end, rest.end()};
      if (rest.starts_with('L')) rest.remove_prefix(1);  // Python 2's suffix for a long
      if (error != std::errc() || shape.size() > most_axes || (!rest.empty() && rest[0] != ','))
        refuse_damaged();
      rest.remove_prefix(rest.empty() ? 0 : 1);
    }
    return shape;
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    throw UsageError(fmt::format("'{}' {}", path_->string(), fault));
  }

 private:
  [[noreturn]] void refuse_damaged() const {
    refuse("has a damaged header; save it again with numpy.save");
  }
  std::string_view value_of(std::string_view key) const {
    const std::string label = fmt::format("'{}':", key);
    const std::size_t at = text_.find(label);
    if (at == std::string::npos) refuse_damaged();
    return std::string_view(text_).substr(at + label.size());
  }
  std::string_view between(std::string_view text, char open, char close) const {
    const std::size_t end = text.find(close, 1);
    if (!text.starts_with(open) || end == std::string_view::npos) refuse_damaged();
    return text.substr(1, end - 1);
  }

  const std::filesystem::path* path_;
  std::string text_;
  std::uint64_t bytes_ = 0;
};

/// In Fortran's order, the first axis changes fastest.
void copy_from_fortran_order(std::span<const std::byte> from, const ArrayShape& shape,
                             std::uint64_t value_bytes, std::span<std::byte> to) {
  for (std::uint64_t place = 0; place < from.size() / value_bytes; ++place) {
    std::uint64_t rest = place;
    std::uint64_t target = 0;
    for (const std::uint64_t length : shape) {
      target = target * length + rest % length;
      rest /= length;
    }
    std::copy_n(&from[place * value_bytes], value_bytes, &to[target * value_bytes]);
  }
}

}  // namespace

NpyFile NpyFile::open(const std::filesystem::path& path) {
  const Data file = Data::file(path);
  const NpyHeader header(path);
  const shader::Scalar type = header.type();
  const ArrayShape shape = header.shape();
  std::uint64_t promised = type.bytes;
  for (const std::uint64_t length : shape)
    if (__builtin_mul_overflow(promised, length, &promised)) promised = UINT64_MAX;
  const std::uint64_t held = file.size() - header.bytes();
  if (held != promised)
    header.refuse(fmt::format(
        "is {}: its header promises {} of shape {}, and {} bytes follow; save it again",
        held < promised ? "truncated" : "too long", numpy_name(type), shape_text(shape), held));
  if (held == 0) header.refuse("holds no values; save an array that has some");
  const auto read = [=, start = header.bytes(),
                     fortran = header.is_in_fortran_order()](std::span<std::byte> bytes) {
    const Data::Content whole = file.load();
    const std::span<const std::byte> values = std::span(*whole).subspan(start);
    if (fortran)
      copy_from_fortran_order(values, shape, type.bytes, bytes);
    else
      std::ranges::copy(values, bytes.begin());
  };
  return {type, shape, Data(held, read)};
}

shader::Scalar npy_type_for(shader::Scalar type) {
  using Kind = shader::Scalar::Kind;
  if (!type.is_real()) return type;
  const RealTraits::Kind kind = traits_of(type.format).kind;
  if (kind == RealTraits::Kind::floating && type.format != RealFormat::bf16) return type;
  return {kind == RealTraits::Kind::snorm ? Kind::signed_integer : Kind::unsigned_integer,
          type.bytes};
}

std::string numpy_name(shader::Scalar type) {
  const bool is_signed = type.kind == shader::Scalar::Kind::signed_integer;
  return fmt::format("{}{}", type.is_real() ? "float" : is_signed ? "int" : "uint", 8 * type.bytes);
}

std::string shape_text(const ArrayShape& shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

void save_npy(const std::filesystem::path& path, shader::Scalar type, const ArrayShape& shape,
              std::span<const std::byte> values) {
  constexpr std::size_t before_text = npy_magic.size() + 4;
  std::string text = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}, }}",
                                 type.name().front(), type.bytes, shape_text(shape));
  text.resize(round_up(before_text + text.size() + 1, 64) - before_text, ' ');
  text.back() = '\n';
  std::ofstream file(path, std::ios::binary);
  file << npy_magic << '\1' << '\0' << static_cast<char>(text.size() % 256)
       << static_cast<char>(text.size() / 256) << text;
  if (!file.write(view_as<char>(values).data(), std::ssize(values)).flush())
    throw UsageError(fmt::format(
        "cannot write '{}'; free some space, or set TMPDIR to another place", path.string()));
}

}  // namespace vkbench::manifest
