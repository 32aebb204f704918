#include "shader/source/glslang.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <deque>

#include "os/files.hpp"
#include "shader/hlsl/mend.hpp"
#include "shader/tools.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_include = 64;
constexpr std::size_t most_includes = 4096;
constexpr std::string_view preamble_header = "vkbench-preamble";

struct GlslangProcess {
  GlslangProcess() { glslang::InitializeProcess(); }
  GlslangProcess(const GlslangProcess&) = delete;
  GlslangProcess& operator=(const GlslangProcess&) = delete;
  ~GlslangProcess() { glslang::FinalizeProcess(); }
};

class FolderIncluder final : public glslang::TShader::Includer {
 public:
  explicit FolderIncluder(const SourceOptions& options) : options_(&options) {}

  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t depth) override {
    return include(fs::path(includer).parent_path() / name, depth);
  }
  IncludeResult* includeSystem(const char* name, const char* /*includer*/,
                               std::size_t depth) override {
    if (name == preamble_header) return include(options_->preamble, depth);
    for (const fs::path& folder : options_->include_folders)
      if (IncludeResult* result = include(folder / name, depth)) return result;
    return nullptr;
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  /// Why a file that exists was withheld. It is not thrown, since glslang cannot unwind.
  const std::string& failure() const { return failure_; }
  const Includes& included() const { return included_; }

 private:
  IncludeResult* include(const fs::path& path, std::size_t depth) {
    if (std::error_code missing; !failure_.empty() || !fs::exists(path, missing)) return nullptr;
    if (depth > deepest_include || results_.size() == most_includes) {
      failure_ =
          fmt::format("'{}' is included without end; give it an include guard", path.string());
      return nullptr;
    }
    try {
      const std::string& text = texts_.emplace_back(read_source(path, *options_));
      included_.insert(os::resolved(path));
      return &results_.emplace_back(path.string(), text.data(), text.size(), nullptr);
    } catch (const UsageError& error) {
      failure_ = error.what();
      return nullptr;
    }
  }

  const SourceOptions* options_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  Includes included_;
  std::string failure_;
};

/// The device's own limits are checked later, where passing one skips a case and is no error.
TBuiltInResource generous_limits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeX = limits.maxComputeWorkGroupSizeY =
      limits.maxComputeWorkGroupSizeZ = 1 << 20;
  return limits;
}

std::string preamble_of(const SourceOptions& options) {
  std::string preamble;
  if (options.language == Language::glsl)
    preamble = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const auto& [macro, text] : options.defines)
    preamble += fmt::format("#define {} {}\n", macro, text);
  if (options.preamble.empty()) return preamble;
  read_source(options.preamble, options);  // It says why a file cannot be read
  return preamble + fmt::format("#include <{}>\n", preamble_header);
}

void set_target(glslang::TShader& shader, Target target) {
  using namespace glslang;
  // Vulkan 1.4 takes no later SPIR-V than 1.3 does.
  constexpr std::array<std::pair<EShTargetClientVersion, EShTargetLanguageVersion>, 4> versions{
      {{EShTargetVulkan_1_0, EShTargetSpv_1_0},
       {EShTargetVulkan_1_1, EShTargetSpv_1_3},
       {EShTargetVulkan_1_2, EShTargetSpv_1_5},
       {EShTargetVulkan_1_3, EShTargetSpv_1_6}}};
  const auto [vulkan, spirv] =
      versions.at(static_cast<std::size_t>(std::min(target, Target::vulkan1_3)));
  shader.setEnvClient(EShClientVulkan, vulkan);
  shader.setEnvTarget(EShTargetSpv, spirv);
}

/// HLSL numbers its b, t, u and s registers separately, and Vulkan has one range for all.
void keep_registers_apart(glslang::TShader& shader) {
  using namespace glslang;
  shader.setHlslIoMapping(true);
  shader.setAutoMapBindings(true);
  shader.setShiftBinding(EResTexture, 256);
  shader.setShiftBinding(EResUav, 512);
  shader.setShiftBinding(EResSampler, 768);
}

/// One use of glslang on one source.
class Compilation {
 public:
  Compilation(const fs::path& path, const std::string& text, const SourceOptions& options)
      : name_(path),
        preamble_(preamble_of(options)),
        text_pointer_(text.data()),
        length_(static_cast<int>(text.size())),
        includer_(options) {
    const bool from_hlsl = options.language == Language::hlsl;
    shader_.setStringsWithLengthsAndNames(&text_pointer_, &length_, &name_pointer_, 1);
    shader_.setPreamble(preamble_.c_str());
    shader_.setEnvInput(from_hlsl ? glslang::EShSourceHlsl : glslang::EShSourceGlsl, EShLangCompute,
                        glslang::EShClientVulkan, 100);
    set_target(shader_, options.target);
    if (!from_hlsl) return;
    rules_ = static_cast<EShMessages>(rules_ | EShMsgReadHlsl | EShMsgHlslOffsets |
                                      EShMsgHlslLegalization);
    shader_.setEntryPoint(options.entry.c_str());
    shader_.setNoStorageFormat(options.formatless_images);
    keep_registers_apart(shader_);
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  /// Parses and links, and gives false on failure. Call this or `trees` once, before `code`.
  bool link() {
    const bool parsed = shader_.parse(&limits_, 450, false, rules_, includer_);
    if (!includer_.failure().empty()) throw UsageError(includer_.failure());
    program_.addShader(&shader_);
    if (!parsed || !program_.link(rules_) || (is_hlsl() && !program_.mapIO())) return false;
    // For HLSL, a missing entry point is only a warning.
    return log().find("Entry point not found") == std::string::npos;
  }

  std::optional<hlsl::PrintedTrees> trees() {
    rules_ = static_cast<EShMessages>(rules_ | EShMsgAST);
    if (!link()) return std::nullopt;
    return hlsl::PrintedTrees{shader_.getInfoDebugLog(), program_.getInfoDebugLog()};
  }

  /// Lines would change the code's ids, and so its hash, at every edit of a comment.
  Code code() { return {words(false), includer_.included(), words(true), is_hlsl()}; }

  std::string log() { return std::string(shader_.getInfoLog()) + program_.getInfoLog(); }

  std::string preprocessed() {
    std::string text;
    shader_.preprocess(&limits_, 450, ENoProfile, false, false, rules_, &text, includer_);
    return text;
  }

 private:
  Words words(bool with_lines) {
    glslang::SpvOptions options;
    options.generateDebugInfo = with_lines;
    Words words;
    glslang::GlslangToSpv(*program_.getIntermediate(EShLangCompute), words, &options);
    return is_hlsl() ? legalised(hlsl::mend_code(std::move(words))) : words;
  }

  bool is_hlsl() const { return (rules_ & EShMsgReadHlsl) != 0; }

  std::string name_;
  std::string preamble_;
  const char* name_pointer_ = name_.c_str();
  const char* text_pointer_;
  int length_;
  FolderIncluder includer_;
  TBuiltInResource limits_ = generous_limits();
  EShMessages rules_ =
      static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo);
  glslang::TShader shader_{EShLangCompute};
  glslang::TProgram program_;
};

/// The SPIR-V of the corrected HLSL; empty if glslang compiles it rightly as it is.
Code mended_hlsl(const fs::path& path, const std::string& text, const SourceOptions& options) {
  const hlsl::TokenList tokens(Compilation(path, text, options).preprocessed(), path.string());
  SourceOptions preprocessed = options;
  preprocessed.defines.clear();
  preprocessed.preamble.clear();
  const std::string source = hlsl::mend_source(
      tokens, options.formatless_images,
      [&](const std::string& changed) { return Compilation(path, changed, preprocessed).trees(); });
  if (source.empty()) return {};
  Compilation compilation(path, source, preprocessed);
  if (compilation.link()) return compilation.code();
  const std::string log = compilation.log();
  throw UsageError(fmt::format(
      "glslang, the built-in compiler, gets some of this HLSL wrong, and vkbench's correction does "
      "not compile ({}); give that call a scalar or a vector, {}",
      log.substr(0, log.find('\n')), hlsl::use_dxc));
}

}  // namespace

std::string glslang_version() {
  const glslang::Version version = glslang::GetVersion();
  return fmt::format("glslang {}.{}.{}", version.major, version.minor, version.patch);
}

Code compile_with_glslang(const fs::path& path, const std::string& text,
                          const SourceOptions& options) {
  static const GlslangProcess process;
  Compilation compilation(path, text, options);
  if (!compilation.link())
    throw UsageError(fmt::format(
        "'{}' does not compile:{}", path.string(),
        explain_compile_errors(compilation.log(), Compilation(path, text, options).preprocessed(),
                               options)));
  // This comes before mending, since glslang crashes here once a later compilation has ended.
  Code code = compilation.code();
  if (options.language != Language::hlsl) return code;
  try {
    if (Code mended = mended_hlsl(path, text, options); !mended.words.empty())
      code = {std::move(mended.words), std::move(code.includes), std::move(mended.with_lines),
              true};
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("'{}' does not compile:\n{}", path.string(), error.what()));
  }
  return code;
}

}  // namespace vkbench::shader
