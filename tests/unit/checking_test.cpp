#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <fstream>

#include "data/closeness.hpp"
#include "os/files.hpp"
#include "os/host_limits.hpp"

namespace vkbench {
namespace {

TEST(Tolerance, TheQuickPathForFloatsAgreesWithTheRule) {
  EXPECT_TRUE(rc::check([] {
    const Tolerance tolerance{
        *rc::gen::element<std::optional<std::uint64_t>>(std::nullopt, 0, 3, std::uint64_t{1} << 40),
        *rc::gen::element<std::optional<double>>(std::nullopt, 0.0, 1e-6, 1e300),
        *rc::gen::element<std::optional<double>>(std::nullopt, 0.0, 0x1p-23, 2.0)};
    const std::array<std::uint32_t, 6> edges{0,          0x80000000, 0x3f800000,
                                             0x7f800000, 0xff800000, 0x7fc00000};
    const auto near_an_edge = [&] {
      return *rc::gen::elementOf(edges) + *rc::gen::element(-4, -1, 0, 1, 2);
    };
    for (int attempt = 0; attempt < 20; ++attempt) {
      const std::uint32_t right = near_an_edge();
      std::uint32_t given = near_an_edge();
      const bool close = is_close(tolerance, {right}, {given});
      forgive(tolerance, {{}, {4, 0}}, 0, std::as_bytes(std::span(&right, 1)),
              std::as_writable_bytes(std::span(&given, 1)));
      RC_ASSERT((given == right) == close);
    }
  }));
}

TEST(Tolerance, APartOfABufferFindsItsPlaceInTheMap) {
  // A float and a uint, then elements of a double, a half and six other bytes.
  const RealMap map{{4, 0, 0, 0}, {8, 0, 0, 0, 2, 0, 0, 0}};
  using Found = std::vector<std::pair<std::uint64_t, std::uint32_t>>;
  const auto reals_from = [&](std::uint64_t offset) {
    Found found;
    for_each_real(map, offset, 20, [&](std::uint64_t at, RealFormat format) {
      found.emplace_back(at, traits_of(format).bytes);
    });
    return found;
  };
  EXPECT_EQ(reals_from(0), (Found{{0, 4}, {8, 8}, {16, 2}}));
  EXPECT_EQ(reals_from(32), (Found{{0, 2}, {8, 8}, {16, 2}}));
}

/// A stand-in for /proc and /sys.
class HostLimits : public testing::Test {
 protected:
  const std::filesystem::path& root() const { return folder_.path(); }
  void put(const char* path, const char* text) const {
    std::filesystem::create_directories((root() / path).parent_path());
    std::ofstream(root() / path) << text;
  }

 private:
  os::TemporaryFolder folder_;
};

TEST_F(HostLimits, FreeMemoryIsTheLeastOfTheSystemsAndEachControlGroups) {
  put("proc/meminfo", "MemTotal: 99 kB\nMemAvailable: 50 kB\n");
  EXPECT_EQ(os::available_host_bytes(root()), 50 * 1024U);

  put("proc/self/cgroup", "0::/jobs/one\n");
  put("sys/fs/cgroup/jobs/one/memory.max", "max\n");
  put("sys/fs/cgroup/jobs/memory.max", "9000\n");
  put("sys/fs/cgroup/jobs/memory.current", "5000\n");
  put("sys/fs/cgroup/jobs/memory.stat", "anon 3000\ninactive_file 2000\n");
  EXPECT_EQ(os::available_host_bytes(root()), 6000U);

  put("proc/self/cgroup", "5:cpu:/\n4:memory:/hidden\n");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  EXPECT_EQ(os::available_host_bytes(root()), 700U);
}

TEST_F(HostLimits, UsableCoresAreNoMoreThanAControlGroupsQuota) {
  const std::uint32_t allowed = os::usable_cores(root());
  if (allowed < 2) GTEST_SKIP() << "no quota can show on one core";

  put("proc/self/cgroup", "0::/jobs/one\n");
  put("sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  EXPECT_EQ(os::usable_cores(root()), allowed);
  for (const char* quota : {"150000 100000\n", "5000 100000\n"}) {
    put("sys/fs/cgroup/jobs/cpu.max", quota);
    EXPECT_EQ(os::usable_cores(root()), 1U);
  }

  put("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/hidden\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(os::usable_cores(root()), allowed);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
  EXPECT_EQ(os::usable_cores(root()), 1U);
}

}  // namespace
}  // namespace vkbench
