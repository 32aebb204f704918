#include "manifest/files/file_kind.hpp"

#include <algorithm>
#include <fstream>
#include <utility>

#include "manifest/files/npy.hpp"

namespace vkbench::manifest {
namespace {

using namespace std::string_view_literals;

std::string start_of(const std::filesystem::path& path) {
  std::string start(4 * KiB, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), std::ssize(start));
  start.resize(file.gcount());
  return start;
}

std::size_t count_among(std::string_view text, std::string_view letters) {
  return std::ranges::count_if(text, [&](char c) { return letters.find(c) != letters.npos; });
}

bool is_text(std::string_view start) {
  const std::size_t spaces = count_among(start, "\t\r\n");
  const auto controls = std::ranges::count_if(start, [](unsigned char c) { return c < ' '; });
  const auto beyond_ascii = std::ranges::count_if(start, [](unsigned char c) { return c > '~'; });
  // A few random bytes are often printable, but seldom hold a separator too.
  return start.size() >= 8 && std::cmp_equal(controls, spaces) &&
         10 * beyond_ascii < std::ssize(start) && spaces + count_among(start, " ,;") > 0;
}

/// An archive's first entry has its name at byte 30, and the name's length at byte 26.
bool is_npz(std::string_view start) {
  return start.starts_with("PK\3\4") && start.size() > 30 &&
         start.substr(30, static_cast<unsigned char>(start[26])).ends_with(".npy");
}

}  // namespace

FileKind::FileKind(const std::filesystem::path& path) : kind_(kind_of(start_of(path))) {}

FileKind::Kind FileKind::kind_of(std::string start) {
  if (start.starts_with(npy_magic)) return Kind::npy;
  if (start.starts_with("\x89PNG\r\n\x1a\n")) return Kind::png;
  if (start.starts_with("version https://git-lfs.")) return Kind::lfs_pointer;
  if (is_npz(start)) return Kind::npz;
  // Zip (which PyTorch saves), gzip, JPEG, HDF5, MATLAB, GGUF and OpenEXR.
  for (const std::string_view magic : {"PK\3\4"sv, "\x1f\x8b\x08"sv, "\xff\xd8\xff"sv, "\x89HDF"sv,
                                       "MATLAB "sv, "GGUF"sv, "v/1\1"sv})
    if (start.starts_with(magic)) return Kind::packed;

  if (start.starts_with("\xef\xbb\xbf")) start.erase(0, 3);
  if (start.starts_with("\xff\xfe")) std::erase(start.erase(0, 2), '\0');  // UTF-16
  if (!is_text(start)) return Kind::bytes;
  const std::size_t digits = count_among(start, "0123456789");
  return digits > 0 && 2 * (digits + count_among(start, "+-.,;\"[] \t\r\n")) > start.size()
             ? Kind::numbers
             : Kind::text;
}

std::string_view FileKind::why_unusable() const {
  if (kind_ == Kind::lfs_pointer)
    return "is a Git LFS pointer, and not the data; fetch that with `git lfs pull`";
  if (kind_ == Kind::npz)
    return "is an .npz archive; save the one array by itself, with numpy.save";
  return {};
}

/// A kernel may well parse text or unpack an archive, but not from reals or from an image.
std::string FileKind::why_not_raw(const shader::Layout& layout, bool is_image) const {
  const std::optional<shader::Scalar> type = layout.sole_type();
  const bool holds_bytes = type && type->bytes == 1;
  const bool holds_reals = std::ranges::any_of(
      layout.fields, [](const shader::Field& field) { return field.type.is_real(); });
  const std::string or_as_bytes =
      is_image ? "" : ". If the kernel is to read these very bytes, add type = \"u8\"";
  if ((kind_ == Kind::numbers && (is_image || !holds_bytes)) ||
      (kind_ == Kind::text && holds_reals && !holds_bytes))
    return "is text, and vkbench takes raw bytes or a .npy file; convert it, as with "
           "numpy.loadtxt and numpy.save" +
           or_as_bytes;
  if ((kind_ == Kind::packed || kind_ == Kind::png) && (is_image || holds_reals))
    return "is an archive or another packed format, and vkbench takes raw bytes or a .npy file; "
           "save its values with numpy.save" +
           or_as_bytes;
  return {};
}

}  // namespace vkbench::manifest
