// The kernels, written once for every width. They follow the shaders operation for operation.
// Highway includes this once for each instruction set.
#if defined(VKBENCH_CPU_GEOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VKBENCH_CPU_GEOMETRY_INL
#undef VKBENCH_CPU_GEOMETRY_INL
#else
#define VKBENCH_CPU_GEOMETRY_INL
#endif

#include <algorithm>

#include "probes/geometry/cpu/exact_float-inl.hpp"
#include "probes/geometry/cpu/geometry.hpp"

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {

/// Each kernel does the items from `begin` to `end`, a multiple of L::count.
template <class L>
class Geometry {
 public:
  /// Adds an octave at a time, so that what depends on the row alone is worked out once.
  static HWY_NOINLINE void heights(std::uint32_t begin, std::uint32_t end, Terrain terrain,
                                   float* heights, std::uint32_t row) {
    float* const sums = heights + std::size_t{row} * terrain.side;
    const float* const base = &terrain.base[std::size_t{row} * terrain.side];
    std::fill(sums + begin, sums + end, 0.0F);
    for (const float frequency : {1.0F, 2.0F, 4.0F, 8.0F}) {
      const float step = 0.01F * frequency;
      const float weight = 0.5F / frequency;
      const Float z = L::to_float(row) * step;
      for (std::uint32_t column = begin; column < end; column += L::count) {
        const Float x = L::to_float(L::numbers_from(column)) * step;
        L::store(sums + column, L::load(sums + column) + gradient_noise(x, z) * weight);
      }
    }
    for (std::uint32_t column = begin; column < end; column += L::count)
      L::store(sums + column, L::load(base + column) + L::load(sums + column) * terrain.amplitude);
  }

  static HWY_NOINLINE void vertices(std::uint32_t begin, std::uint32_t end, Mesh mesh,
                                    std::uint32_t row) {
    for (std::uint32_t column = begin; column < end; column += L::count) vertex(mesh, column, row);
  }

  static HWY_NOINLINE void instances(std::uint32_t begin, std::uint32_t end, const float* source,
                                     float time, float* records) {
    for (std::uint32_t first = begin; first < end; first += L::count)
      instance(source, time, records, first);
  }

 private:
  using Exact = ExactFloat<L>;
  using Float = typename L::Float;
  using Uint = typename L::Uint;
  using Quaternion = std::array<Float, 4>;

  /// Only OneLane can do the last column.
  static HWY_INLINE void vertex(const Mesh& mesh, std::uint32_t column, std::uint32_t row) {
    const std::size_t index = std::size_t{row} * mesh.side + column;
    const float* const here = &mesh.heights[index];
    const Float height = L::load(here);
    const Float x = height - L::load(column + 1 < mesh.side ? here + 1 : here);
    const Float z = height - L::load(row + 1 < mesh.side ? here + mesh.side : here);
    const Float scale = Exact::inverse_sqrt(x * x + z * z + 1.0F);
    L::store_triples(&mesh.positions[3 * index], L::to_float(L::numbers_from(column)),
                     Exact::stored(height), L::to_float(row));
    L::store_triples(&mesh.normals[3 * index], Exact::stored(x * scale), scale,
                     Exact::stored(z * scale));
  }

  static HWY_INLINE void instance(const float* source, float time, float* records,
                                  std::uint32_t first) {
    source += first * instance_source_floats;
    const auto [px, py, pz, qx] = L::load_quads(source, instance_source_floats);
    const auto [qy, qz, qw, s] = L::load_quads(source + 4, instance_source_floats);
    const Uint number = L::numbers_from(first);
    const auto [x, y, z, w] = spun({qx, qy, qz, qw}, Exact::hash01(number, 1) * 6.2831853F + time);
    const Float bob = Exact::sin_cos(L::to_float(number) * 0.01F + time).sine * 0.2F;

    float* const record = records + first * instance_record_floats;
    const Float s2 = s + s;
    store(record, s - (y * y + z * z) * s2, (x * y + w * z) * s2, (x * z - w * y) * s2, 0.0F);
    store(record + 4, (x * y - w * z) * s2, s - (x * x + z * z) * s2, (y * z + w * x) * s2, 0.0F);
    store(record + 8, (x * z + w * y) * s2, (y * z - w * x) * s2, s - (x * x + y * y) * s2, 0.0F);
    store(record + 12, px, py + bob, pz, 1.0F);
    store(record + 16, Exact::hash01(number, 2), Exact::hash01(number, 3), Exact::hash01(number, 4),
          1.0F);
    store(record + 20, 0.0F, 0.0F, 0.0F, 0.0F);
  }

  /// The offset along one of eight directions. Each table has two bits for each direction, which at
  /// the top of a float read as 2, 0 or -2.
  static HWY_INLINE Float slope(Uint corner_hash, Float x, Float z) {
    const Uint shift = (corner_hash & 7U) << 1;
    const Float along_x = L::from_bits((Uint(0x53f10000U) << shift) & 0xc0000000U);
    const Float along_z = L::from_bits((Uint(0x153f0000U) << shift) & 0xc0000000U);
    return (along_x * x + along_z * z) * L::if_zero(corner_hash & 1U, 0.5F, 0.35355339F);
  }

  static HWY_INLINE Float fade(Float f) { return f * f * f * ((f * 6.0F - 15.0F) * f + 10.0F); }

  static HWY_INLINE Float blend(Float a, Float b, Float t) { return a + (b - a) * t; }

  /// `x` and `z` must not be negative.
  static HWY_INLINE Float gradient_noise(Float x, Float z) {
    const Uint cx = L::to_whole(x);
    const Uint cz = L::to_whole(z);
    const Float fx = x - L::to_float(cx);
    const Float fz = z - L::to_float(cz);
    const Float gx = fx - 1.0F;
    const Float gz = fz - 1.0F;
    const Float t = fade(fx);
    const Float near =
        blend(slope(Exact::hash2(cx, cz), fx, fz), slope(Exact::hash2(cx + 1U, cz), gx, fz), t);
    const Float far = blend(slope(Exact::hash2(cx, cz + 1U), fx, gz),
                            slope(Exact::hash2(cx + 1U, cz + 1U), gx, gz), t);
    return blend(near, far, fade(fz)) * 1.4142F;
  }

  /// `q`, normalised and then turned about +y.
  static HWY_INLINE Quaternion spun(const Quaternion& q, Float angle) {
    const Float scale = Exact::inverse_sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const auto [x, y, z, w] = Quaternion{q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale};
    const auto [sine, cosine] = Exact::sin_cos(angle * 0.5F);
    return {x * cosine + z * sine, y * cosine + w * sine, z * cosine - x * sine,
            w * cosine - y * sine};
  }

  static HWY_INLINE void store(float* to, Float x, Float y, Float z, Float w) {
    L::store_quads(to, instance_record_floats,
                   {Exact::stored(x), Exact::stored(y), Exact::stored(z), w});
  }
};

}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
