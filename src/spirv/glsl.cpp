#include "spirv/glsl.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>
#include <sstream>

#include "core/files.hpp"
#include "vkbench/error.hpp"

namespace vkbench::spirv {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_include = 64;
constexpr std::size_t most_includes = 4096;

struct GlslangProcess {
  GlslangProcess() { glslang::InitializeProcess(); }
  GlslangProcess(const GlslangProcess&) = delete;
  GlslangProcess& operator=(const GlslangProcess&) = delete;
  ~GlslangProcess() { glslang::FinalizeProcess(); }
};

std::string read_source(const fs::path& path) {
  std::string text = read_file(path, largest_shader_bytes);
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (text.find('\0') != std::string::npos)
    throw UsageError(fmt::format(
        "'{}' has zero bytes in it, so it is UTF-16 or not text at all; save it as UTF-8",
        path.string()));
  return text;
}

class FolderIncluder final : public glslang::TShader::Includer {
 public:
  explicit FolderIncluder(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return include(fs::path(includer).parent_path() / name, depth);
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/,
                               std::size_t depth) override {
    for (const fs::path& folder : folders_)
      if (IncludeResult* result = include(folder / name, depth)) return result;
    return nullptr;
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  /// Why a file that exists was withheld. It is not thrown, since glslang cannot unwind.
  const std::string& failure() const { return failure_; }

 private:
  IncludeResult* include(const fs::path& path, std::size_t depth) {
    if (std::error_code missing; !failure_.empty() || !fs::exists(path, missing)) return nullptr;
    if (depth > deepest_include || results_.size() == most_includes) {
      failure_ =
          fmt::format("'{}' is included without end; give it an include guard", path.string());
      return nullptr;
    }
    try {
      const std::string& text = texts_.emplace_back(read_source(path));
      return &results_.emplace_back(path.string(), text.data(), text.size(), nullptr);
    } catch (const UsageError& error) {
      failure_ = error.what();
      return nullptr;
    }
  }

  std::vector<fs::path> folders_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  std::string failure_;
};

/// The device's own limits are checked later, where passing one skips a case and is no error.
TBuiltInResource generous_limits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeX = limits.maxComputeWorkGroupSizeY =
      limits.maxComputeWorkGroupSizeZ = 1 << 20;
  return limits;
}

[[noreturn]] void refuse_source(const fs::path& path, const char* log) {
  constexpr int errors_shown = 10;
  constexpr std::string_view mark = "ERROR: ";
  std::string message = fmt::format("'{}' does not compile:", path.string());
  std::istringstream lines(log);
  int shown = 0;
  for (std::string line; shown < errors_shown && std::getline(lines, line);) {
    if (!line.starts_with(mark) || line.find(" compilation ") != std::string::npos) continue;
    message += '\n' + line.substr(mark.size());
    ++shown;
  }
  throw UsageError(message);
}

}  // namespace

Words compile_glsl(const fs::path& path, const GlslOptions& options) {
  static const GlslangProcess process;
  const std::string source = read_source(path);
  const std::string name = path.string();
  std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const auto& [macro, text] : options.defines)
    preamble += fmt::format("#define {} {}\n", macro, text);

  glslang::TShader shader(EShLangCompute);
  const char* const source_text = source.data();
  const char* const name_text = name.c_str();
  const auto length = static_cast<int>(source.size());
  shader.setStringsWithLengthsAndNames(&source_text, &length, &name_text, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);

  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const TBuiltInResource limits = generous_limits();
  FolderIncluder includer(options.include_folders);
  const bool parsed = shader.parse(&limits, 450, false, rules, includer);
  if (!includer.failure().empty()) throw UsageError(includer.failure());
  if (!parsed) refuse_source(path, shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) refuse_source(path, program.getInfoLog());
  Words words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
  return words;
}

}  // namespace vkbench::spirv
