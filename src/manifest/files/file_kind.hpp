#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "shader/layout.hpp"

namespace vkbench::manifest {

/// A file's format, guessed from its first bytes. Any bytes would pass for raw values, so this
/// catches a file that the user expects to be parsed or unpacked.
class FileKind {
 public:
  /// `path` must be readable.
  explicit FileKind(const std::filesystem::path& path);

  bool is_png() const { return kind_ == Kind::png; }
  bool is_npy() const { return kind_ == Kind::npy; }
  // Both give the text that follows the file's name in an error, or nothing if it is usable.
  std::string_view why_unusable() const;
  std::string why_not_raw(const shader::Layout& layout, bool is_image) const;

 private:
  enum class Kind : std::uint8_t { bytes, npy, png, npz, lfs_pointer, numbers, text, packed };

  static Kind kind_of(std::string start);

  Kind kind_;
};

}  // namespace vkbench::manifest
