#include <gtest/gtest.h>

#include <array>

#include "fake_device.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"
#include "shader/module.hpp"
#include "shaders.hpp"

namespace vkbench::program {
namespace {

std::shared_ptr<const Pipeline> pipeline_for(const vkbench::Dispatch& dispatch,
                                             const Bindings& more = {}) {
  const Program program =
      build([&](Bench& bench) { bench.commands().dispatch(dispatch, more); }, fake::modest_gpu());
  return std::get<Dispatch>(program.device_work()->steps.front().command).pipeline;
}

TEST(Needs, AFusedMultiplyAddNeedsTheFeatureOfItsWidth) {
  const auto usages = [](std::uint32_t bits) {
    const std::vector<std::uint32_t> words{SpvMagicNumber,
                                           0x10000,
                                           0,
                                           9,
                                           0,
                                           3 << 16 | SpvOpTypeFloat,
                                           1,
                                           bits,
                                           4 << 16 | SpvOpTypeVector,
                                           2,
                                           1,
                                           4,
                                           6 << 16 | shader::newer::op_fma,
                                           2,
                                           3,
                                           4,
                                           4,
                                           4};
    return shader::find_needs(words, "main").usages;
  };
  EXPECT_EQ(usages(16), std::vector{shader::Usage::fma16});
  EXPECT_EQ(usages(64), std::vector{shader::Usage::fma64});
  EXPECT_TRUE(usages(32).empty());
}

/// Empty if it fits.
std::string refusal(const vkbench::Dispatch& dispatch,
                    const DeviceInfo& device = fake::modest_gpu()) {
  try {
    require_fit(build([&](Bench& bench) { bench.commands().dispatch(dispatch); }, device), device,
                GiB);
  } catch (const Unsupported& reason) {
    return reason.what();
  }
  return {};
}

TEST(PipelineKey, DiffersWithTheEntryPointAndWithTheSlots) {
  const auto key_of = [](const char* entry, const Binding& binding) {
    auto kernel = std::make_shared<shader::Kernel>();
    kernel->entry = entry;
    Shader shader = shaders::launch_count;
    shader.kernel = kernel;
    return pipeline_for({.shader = shader}, {.bindings = {binding}})->key;
  };
  const PipelineKey usual = key_of("main", {});
  EXPECT_EQ(usual, key_of("main", {}));
  EXPECT_NE(usual, key_of("other", {}));
  EXPECT_NE(usual, key_of("main", {.set = 1}));
  EXPECT_NE(usual, key_of("main", {.number = 1}));
  EXPECT_NE(usual, key_of("main", {.type = DescriptorType::uniform_buffer}));
}

TEST(Reflection, SizesFollowTheSpecialisationConstants) {
  const auto shared_bytes = [](const Shader& shader, std::uint32_t size,
                               std::vector<std::uint32_t> constants = {}) {
    const shader::Needs needs =
        pipeline_for({.shader = shader, .workgroup_size = size, .constants = std::move(constants)})
            ->needs;
    EXPECT_EQ(needs.workgroup, (Extent{size, 1, 1})) << shader.name;
    EXPECT_EQ(needs.unsized, "") << shader.name;
    return needs.shared_bytes;
  };
  EXPECT_EQ(shared_bytes(shaders::reduce_tree, 96), 96U * 4);
  EXPECT_EQ(shared_bytes(shaders::idct_block, 128), 0U);
  EXPECT_EQ(shared_bytes(shaders::idct_staged, 128), 128U * 9 * 4);
  EXPECT_EQ(shared_bytes(shaders::idct_columns, 128), 128U * 9 * 4);
  // The larger of the tile and the teams' counters, a word for each digit and subgroup, and two.
  EXPECT_EQ(shared_bytes(shaders::sort_keys_subgroup, 256, {32, 16, 32}),
            (8192U + 256 + 8 + 2) * 4);
  EXPECT_EQ(shared_bytes(shaders::sort_keys_subgroup, 256, {32, 16, 8}), (4112U + 256 + 8 + 2) * 4);
  EXPECT_EQ(shared_bytes(shaders::idct_pairs, 128), 16 * KiB);
  EXPECT_EQ(shared_bytes(shaders::idct_lanes, 256), 32U * 8 * 9 * 4);
  EXPECT_EQ(shared_bytes(shaders::heightfield_mesh, 64), 64U * 24);
  EXPECT_EQ(shared_bytes(shaders::memory_shared, 64), 512U * 16);
  EXPECT_EQ(shared_bytes(shaders::instances, 128, {0}), 16U);
  EXPECT_EQ(shared_bytes(shaders::instances, 128, {1}), 128U * 96);
}

TEST(Limits, ABuiltInShaderIsRefusedForWhatItsCodeNeeds) {
  EXPECT_EQ(refusal({.shader = shaders::peak_fp32}), "");
  EXPECT_EQ(refusal({.shader = shaders::peak_fp64}), "this device lacks shaderFloat64");
  EXPECT_EQ(refusal({.shader = shaders::peak_matrix_nvidia}),
            "this device lacks cooperativeMatrix");
  EXPECT_EQ(refusal({.shader = shaders::reduce_subgroup}),
            "this device has no subgroup arithmetic");
  EXPECT_EQ(refusal({.shader = shaders::idct_lanes}),
            "needs 256 invocations in a workgroup, and this device allows 128");

  DeviceInfo device = fake::modest_gpu();
  device.features = {"shaderFloat64"};
  device.limits.shared_memory_bytes = KiB;
  EXPECT_EQ(refusal({.shader = shaders::peak_fp64}, device), "");
  EXPECT_EQ(refusal({.shader = shaders::idct_pairs, .workgroup_size = 128}, device),
            "needs 16384 bytes of shared memory, and this device allows 1024");
}

TEST(Limits, OnlyAShaderThatExpectsItHasALongLineFoldedIntoRows) {
  vkbench::Dispatch dispatch{.shader = shaders::launch_empty, .groups = 100'000};
  EXPECT_EQ(refusal(dispatch), "");
  dispatch.shader.addressing = Addressing::workgroup_id;
  EXPECT_EQ(refusal(dispatch), "needs 100000 workgroups along x, and this device allows 65535");
}

TEST(Bench, RefusesWhatCouldRunNowhere) {
  const auto both_kinds = [](Bench& bench) {
    bench.commands().fill(bench.scratch(4), 0);
    bench.on_cpu([](const HostBuffers&) {});
  };
  const auto undeclared = [](Bench& bench) { bench.commands().fill({.index = 3, .size = 4}, 0); };
  const auto no_shader = [](Bench& bench) { bench.commands().dispatch({.shader = {}}); };
  for (const Prepare& prepare : std::array<Prepare, 3>{both_kinds, undeclared, no_shader})
    EXPECT_THROW(build(prepare, fake::modest_gpu()), MalformedCase);
}

}  // namespace
}  // namespace vkbench::program
