// What CUDA does with vkbench's work on the same card: the denominators for scripts/yardstick.
// It takes the names of probes, and prints a name and a time in nanoseconds on each line.
#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <string>

#include "base/splitmix.hpp"
#include "cublas.cuh"
#include "idct.cuh"
#include "primitives.cuh"
#include "probes/idct/cpu/idct.hpp"

namespace {

using Probes = std::set<std::string>;

constexpr std::size_t mib = std::size_t{1} << 20;

__global__ void nothing() {}

void copy(void* to, const void* from, std::size_t bytes) {
  CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
}

/// The first 2^28 words that vkbench makes at its default seed.
const std::vector<unsigned>& random_words() {
  static const std::vector<unsigned> all = [] {
    std::vector<unsigned> words(std::size_t{1} << 28);
    for (std::size_t i = 0; i < words.size(); ++i)
      words[i] = vkbench::splitmix64(vkbench::default_seed, i / 2) >> 32 * (i % 2);
    return words;
  }();
  return all;
}

void time_copies(const std::vector<unsigned>& words) {
  const Words from(words.size()), to(words.size());
  copy(from.data(), words.data(), from.bytes());
  const Owned<void*, cudaFreeHost> host(
      created<void*>([](void** made) { return cudaMallocHost(made, 256 * mib); }));
  std::memcpy(host.get(), words.data(), 256 * mib);
  for (const std::size_t bytes : {mib, 256 * mib}) {
    const Work upload = [&] { copy(to.data(), host.get(), bytes); };
    std::printf("upload/%zuMiB %.0f\n", bytes / mib,
                best_round_trip_ns(bytes == mib ? 500 : 15, upload));
  }
  std::printf("copy/1GiB %.0f\n",
              best_device_ns([&] { copy(to.data(), from.data(), 1024 * mib); }));
}

void time_primitives(const Probes& probes, int log2) {
  if (!probes.contains("reduce") && !probes.contains("scan") && !probes.contains("sort")) return;
  const std::vector<unsigned>& words = random_words();
  const Words values(std::size_t{1} << log2), sorted(values.size());
  copy(values.data(), words.data(), values.bytes());
  const unsigned sum = std::reduce(words.begin(), words.begin() + values.size());
  if (probes.contains("reduce")) std::printf("reduce/2^%d %.0f\n", log2, sum_ns(values, sum));
  if (probes.contains("scan")) std::printf("scan/2^%d %.0f\n", log2, scan_ns(values));
  if (!probes.contains("sort")) return;
  std::printf("pairs/2^%d %.0f\n", log2, sort_pairs_ns(values, sorted));
  std::printf("keys/2^%d %.0f\n", log2, sort_keys_ns(values, sorted));
}

/// On blocks with the statistics of vkbench's `sparse` pattern.
template <unsigned side>
void time_idct() {
  constexpr std::size_t size = std::size_t{side} * side;
  std::vector<std::int16_t> coefficients(size);
  std::vector<std::uint8_t> pixels(size), got(size);
  std::mt19937_64 random(1);
  for (std::size_t block = 0; block < size; block += 64)
    for (auto left = 1 + random() % 16; left > 0; --left)
      coefficients[block + random() % 64] = static_cast<std::int16_t>(random() % 8192 - 4096);
  for (std::size_t at = 0; at < size; at += 8) {
    const std::uint64_t eight = random();
    std::memcpy(&pixels[at], &eight, 8);
  }
  const DeviceArray<int4> rows(size / 8);
  const DeviceArray<unsigned> prediction(size / 4), frame(size / 4);
  copy(rows.data(), coefficients.data(), rows.bytes());
  copy(prediction.data(), pixels.data(), size);
  constexpr unsigned groups = size / 32 / idct_threads;
  const double ns = best_device_ns(
      [&] { idct_add<side / 8><<<groups, idct_threads, 0, stream()>>>(rows.data(), frame.data()); },
      [&] { copy(frame.data(), prediction.data(), size); });
  CHECK(cudaMemcpy(got.data(), frame.data(), size, cudaMemcpyDefault));
  vkbench::cpu::idct_add_scalar(coefficients, pixels, side);
  require(got == pixels, "the IDCT");
  std::printf("idct/%ux%u %.0f\n", side, side, ns);
}

void time_gemm() {
  using enum yardstick::Element;
  for (const auto& [element, side] :
       {std::pair{fp16, 1024}, {fp16, 4096}, {fp16, 8192}, {int8, 4096}, {fp32, 4096}}) {
    const yardstick::Gemm job = yardstick::make_gemm(element, side);
    std::printf("cuBLAS/%s %.0f\n", job.name.c_str(), gemm_ns(job));
  }
}

void time_gemv() {
  const yardstick::Gemv job = yardstick::make_gemv(yardstick::Element::fp16, 14336, 4096);
  std::printf("cuBLAS/%s %.0f\n", job.name.c_str(), gemv_ns(job));
}

}  // namespace

int main(int count, char** arguments) {
  const Probes probes(arguments + 1, arguments + count);
  if (probes.contains("launch"))
    std::printf("launch %.0f\n",
                best_round_trip_ns(2000, [] { nothing<<<1, 1, 0, stream()>>>(); }));
  if (probes.contains("memcpy")) time_copies(random_words());
  for (const int log2 : {20, 24, 28}) time_primitives(probes, log2);
  if (probes.contains("idct")) time_idct<16384>();
  if (probes.contains("gemm")) time_gemm();
  if (probes.contains("gemv")) time_gemv();
}
