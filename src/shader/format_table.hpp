#pragma once

// Every texel format that vkbench can fill and check.
//
// FORMAT(its name in GLSL, in SPIR-V and in Vulkan, its first channel's type, how many channels)
//
// clang-format off
#define VKBENCH_FORMATS(FORMAT) \
  FORMAT(r8, R8, R8Unorm, unorm8, 1) \
  FORMAT(rg8, Rg8, R8G8Unorm, unorm8, 2) \
  FORMAT(rgba8, Rgba8, R8G8B8A8Unorm, unorm8, 4) \
  FORMAT(r8_snorm, R8Snorm, R8Snorm, snorm8, 1) \
  FORMAT(rg8_snorm, Rg8Snorm, R8G8Snorm, snorm8, 2) \
  FORMAT(rgba8_snorm, Rgba8Snorm, R8G8B8A8Snorm, snorm8, 4) \
  FORMAT(r8ui, R8ui, R8Uint, u8, 1) \
  FORMAT(rg8ui, Rg8ui, R8G8Uint, u8, 2) \
  FORMAT(rgba8ui, Rgba8ui, R8G8B8A8Uint, u8, 4) \
  FORMAT(r8i, R8i, R8Sint, i8, 1) \
  FORMAT(rg8i, Rg8i, R8G8Sint, i8, 2) \
  FORMAT(rgba8i, Rgba8i, R8G8B8A8Sint, i8, 4) \
  FORMAT(r16, R16, R16Unorm, unorm16, 1) \
  FORMAT(rg16, Rg16, R16G16Unorm, unorm16, 2) \
  FORMAT(rgba16, Rgba16, R16G16B16A16Unorm, unorm16, 4) \
  FORMAT(r16_snorm, R16Snorm, R16Snorm, snorm16, 1) \
  FORMAT(rg16_snorm, Rg16Snorm, R16G16Snorm, snorm16, 2) \
  FORMAT(rgba16_snorm, Rgba16Snorm, R16G16B16A16Snorm, snorm16, 4) \
  FORMAT(r16ui, R16ui, R16Uint, u16, 1) \
  FORMAT(rg16ui, Rg16ui, R16G16Uint, u16, 2) \
  FORMAT(rgba16ui, Rgba16ui, R16G16B16A16Uint, u16, 4) \
  FORMAT(r16i, R16i, R16Sint, i16, 1) \
  FORMAT(rg16i, Rg16i, R16G16Sint, i16, 2) \
  FORMAT(rgba16i, Rgba16i, R16G16B16A16Sint, i16, 4) \
  FORMAT(r16f, R16f, R16Sfloat, f16, 1) \
  FORMAT(rg16f, Rg16f, R16G16Sfloat, f16, 2) \
  FORMAT(rgba16f, Rgba16f, R16G16B16A16Sfloat, f16, 4) \
  FORMAT(r32ui, R32ui, R32Uint, u32, 1) \
  FORMAT(rg32ui, Rg32ui, R32G32Uint, u32, 2) \
  FORMAT(rgba32ui, Rgba32ui, R32G32B32A32Uint, u32, 4) \
  FORMAT(r32i, R32i, R32Sint, i32, 1) \
  FORMAT(rg32i, Rg32i, R32G32Sint, i32, 2) \
  FORMAT(rgba32i, Rgba32i, R32G32B32A32Sint, i32, 4) \
  FORMAT(r32f, R32f, R32Sfloat, f32, 1) \
  FORMAT(rg32f, Rg32f, R32G32Sfloat, f32, 2) \
  FORMAT(rgba32f, Rgba32f, R32G32B32A32Sfloat, f32, 4) \
  FORMAT(rgb10_a2, Rgb10A2, A2B10G10R10UnormPack32, red10, 4) \
  FORMAT(r11f_g11f_b10f, R11fG11fB10f, B10G11R11UfloatPack32, red11f, 3) \
  FORMAT(srgb8_alpha8, Unknown, R8G8B8A8Srgb, unorm8, 4)
// clang-format on
