#include "os/files.hpp"

#include <fmt/core.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>

#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_path(const fs::path& path, int cause) {
  throw UsageError(fmt::format("cannot write '{}': {}; {}", path.string(), std::strerror(cause),
                               cause == ENOSPC ? "free some space" : "choose another path"));
}

[[noreturn]] void refuse_file(const fs::path& path, std::string_view cause) {
  throw UsageError(fmt::format("cannot read '{}': {}; check the path", path.string(), cause));
}

std::mutex noting;  // Shaders are compiled on several threads
std::vector<fs::path> temporary_folders;
FileNotes notes;

void require_apart(const fs::path& path, const std::vector<std::string>& others) {
  std::error_code absent;
  const auto is_same = [&](const fs::path& other) { return fs::equivalent(path, other, absent); };
  if (fs::is_regular_file(path, absent) && std::ranges::any_of(others, is_same))
    throw UsageError(fmt::format(
        "'{}' is an input of this command, and an output would replace it; choose another name for "
        "the output",
        path.string()));
}

/// Where `path` leads, even if nothing is there yet. It stops at a link to an open descriptor.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    if (fs::equivalent(path.parent_path(), "/proc/self/fd", error)) break;
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

bool write_all(std::FILE* file, std::string_view content) {
  return std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
         std::fflush(file) == 0;
}

/// A file beside the target, removed again unless it takes the target's place.
class Draft {
 public:
  enum class Links : bool { followed, replaced };

  explicit Draft(fs::path path, Links links = Links::followed)
      : shown_(std::move(path)), target_(shown_) {
    std::error_code error;
    if (links == Links::followed) target_ = fs::weakly_canonical(follow_links(shown_), error);
    if (error) refuse_path(shown_, error.value());
    if (shown_.empty()) refuse_path(shown_, ENOENT);
    const fs::file_status old = fs::symlink_status(target_, error);
    if (fs::is_directory(old)) refuse_path(shown_, EISDIR);
    if (fs::is_regular_file(old) && access(target_.c_str(), W_OK) != 0) refuse_path(shown_, errno);
    draft_ = target_.parent_path() / fmt::format(".vkbench-{}.tmp", getpid());
    file_.reset(std::fopen(draft_.c_str(), "wbx"));
    if (!file_) refuse_path(shown_, errno);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(draft_.c_str()); }

  void commit(std::string_view content) {
    std::error_code missing;
    const fs::file_status old = fs::symlink_status(target_, missing);
    if (fs::is_regular_file(old)) fs::permissions(draft_, old.permissions(), missing);
    if (!write_all(file_.get(), content) || fsync(fileno(file_.get())) != 0 ||
        std::rename(draft_.c_str(), target_.c_str()) != 0)
      refuse_path(shown_, errno);
  }

 private:
  fs::path shown_;
  fs::path target_;
  fs::path draft_;
  File file_;
};

}  // namespace

std::uint64_t open_input(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::not_supported) refuse_file(path, "it is not a regular file");
  if (error) refuse_file(path, error.message());
  if (!std::ifstream(path)) refuse_file(path, std::strerror(errno));
  note_input(path);
  return size;
}

void read_into(const fs::path& path, std::uint64_t offset, std::span<std::byte> bytes) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset));
  if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
    refuse_file(path, "it changed while vkbench ran");
}

std::string read_file(const fs::path& path, std::uint64_t most_bytes) {
  const std::uint64_t size = open_input(path);
  if (size > most_bytes)
    throw UsageError(
        fmt::format("'{}' has {}, and the limit is {}; check that it is the right file",
                    path.string(), format_size(size), format_size(most_bytes)));
  std::string text(size, '\0');
  read_into(path, 0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string read_source(const fs::path& path, std::uint64_t most_bytes) {
  std::unique_lock lock(noting);
  if (const auto known = notes.sources.find(path); known != notes.sources.end())
    return known->second;
  lock.unlock();
  const std::string text = read_file(path, most_bytes);
  lock.lock();
  return notes.sources.try_emplace(path, text).first->second;
}

std::optional<std::string> first_repeat(std::span<const std::string> paths) {
  std::set<std::pair<dev_t, ino_t>> seen;
  for (const std::string& path : paths)
    if (struct stat file{};
        stat(path.c_str(), &file) == 0 && !seen.emplace(file.st_dev, file.st_ino).second)
      return path;
  return std::nullopt;
}

bool try_lock(std::FILE* file) {
  // Unlike flock's, this lock does not pass to a worker, which could outlive a kill by a moment.
  return lockf(fileno(file), F_TLOCK, 0) == 0 || (errno != EAGAIN && errno != EACCES);
}

fs::path resolved(const fs::path& path) {
  std::error_code unreachable;
  return fs::weakly_canonical(fs::absolute(path, unreachable), unreachable);
}

bool has_extension(const fs::path& path, const std::string& extension) {
  return strcasecmp(path.extension().c_str(), extension.c_str()) == 0;
}

void note_input(const fs::path& path) {
  const std::scoped_lock lock(noting);
  require_apart(path, notes.outputs);
  if (std::ranges::count(notes.inputs, path.string()) +
          std::ranges::count(temporary_folders, path.parent_path()) ==
      0)
    notes.inputs.push_back(path);
}

FileNotes file_notes() {
  const std::scoped_lock lock(noting);
  return notes;
}

std::vector<std::string> noted_inputs() {
  const std::scoped_lock lock(noting);
  return notes.inputs;
}

void set_file_notes(FileNotes all) {
  const std::scoped_lock lock(noting);
  notes = std::move(all);
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::error_code error;
  std::string name = absolute(parent.empty() ? fs::temp_directory_path(error) / "vkbench-XXXXXX"
                                             : parent / ".vkbench-XXXXXX");
  const bool is_made = !error && mkdtemp(name.data()) != nullptr;
  if (!is_made && !parent.empty()) refuse_path(parent, errno);
  if (!is_made)
    throw UsageError(fmt::format("cannot make a temporary folder: {}; set TMPDIR to another place",
                                 std::strerror(error ? error.value() : errno)));
  path_ = name;
  // A program that is being killed too may still add a file during the first try.
  if (ExitHook::has_shell())
    remove_if_killed_.emplace(R"(rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; })", name);
  const std::scoped_lock lock(noting);
  temporary_folders.push_back(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  remove_all(path_, ignored);
  const std::scoped_lock lock(noting);
  std::erase(temporary_folders, path_);
}

void reserve_output(const fs::path& path) {
  if (path == "-") return;
  require_apart(path, notes.inputs);
  notes.outputs.push_back(path);
  if (!is_stream(path)) {
    const Draft trial(path);
  } else if (access(path.c_str(), W_OK) != 0) {
    refuse_path(path, errno);
  }
}

bool is_standard_output(const fs::path& path) {
  std::error_code absent;
  const fs::path end = follow_links(path);
  return path == "-" ||
         (end.filename() == "1" && fs::equivalent(end.parent_path(), "/proc/self/fd", absent));
}

bool is_stream(const fs::path& path) {
  std::error_code absent;
  return path == "-" || fs::is_other(path, absent) ||
         fs::equivalent(follow_links(path).parent_path(), "/proc/self/fd", absent);
}

void save_file(const fs::path& path, std::string_view content) {
  if (is_standard_output(path)) {
    if (!write_all(stdout, content) && errno != EPIPE) refuse_path(path, errno);
    return;
  }
  require_apart(path, noted_inputs());
  if (!is_stream(path)) return Draft(path).commit(content);
  const File stream(std::fopen(path.c_str(), "ab"));
  if (!stream || !write_all(stream.get(), content)) refuse_path(path, errno);
}

void replace_file(const fs::path& path, std::string_view content) {
  require_apart(path, noted_inputs());
  Draft(path, Draft::Links::replaced).commit(content);
}

}  // namespace vkbench::os
