#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "data/png.hpp"
#include "manifest/files/file_kind.hpp"
#include "manifest/files/npy.hpp"
#include "program/resource.hpp"
#include "shader/interface.hpp"

namespace vkbench::manifest {

/// The array that holds a resource in a .npy file.
struct ArrayForm {
  shader::Scalar type;
  ArrayShape shape;

  /// A buffer is flat, and is bytes if its values differ in type. An image has its sides, the last
  /// first, or else the texels of all its levels; and then its channels if it has several.
  static ArrayForm of(const program::ResourceType& type, const shader::Layout& layout);
};

/// Raw bytes, a NumPy array or a picture. Whatever is wrong with it is a UsageError that names it.
class ContentFile {
 public:
  /// To a buffer, a PNG file is just bytes.
  enum class Pictures : bool { as_bytes, decoded };

  /// Reads only the file's header.
  ContentFile(std::filesystem::path path, Pictures pictures);

  /// The raw bytes from `offset` on, whatever kind of file they are part of: `size` of them, or
  /// all.
  ContentFile part(std::uint64_t offset, std::optional<std::uint64_t> size) const;
  /// The same NumPy file, whose content keeps `folder` in being.
  ContentFile kept_in(std::shared_ptr<const void> folder) const;

  /// Null unless the file is a NumPy array.
  const NpyFile* array() const { return std::get_if<NpyFile>(&file_); }

  // What the file says of a resource, where the manifest does not.
  std::optional<std::uint64_t> bytes() const;
  std::optional<shader::TexelFormat> format(const shader::Texels& texels) const;
  std::optional<Extent> sides(shader::ImageKind kind, shader::TexelFormat format) const;

  /// Checks the file against the resource `name`, and allocates nothing. Raw bytes may be any size.
  Data content_for(const std::string& name, const program::ResourceType& type,
                   const shader::Layout& layout) const;

 private:
  struct Picture {
    PngFile png;
    /// Set once the whole picture has been decoded, which also shows that the file is intact.
    std::shared_ptr<std::optional<bool>> has_colour = std::make_shared<std::optional<bool>>();
  };

  void require_fit(const NpyFile& array, const std::string& name, const program::ResourceType& type,
                   const shader::Layout& layout) const;
  void require_fit(const Picture& picture, const std::string& name,
                   const shader::ImageShape& shape) const;
  [[noreturn]] void refuse(std::string_view fault) const;

  std::filesystem::path path_;
  std::variant<Data, NpyFile, Picture> file_;
  FileKind kind_;
  bool is_part_ = false;
};

}  // namespace vkbench::manifest
