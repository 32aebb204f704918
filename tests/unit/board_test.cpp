#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "os/board.hpp"

namespace vkbench::harness {
namespace {

using namespace std::string_literals;

class Board : public testing::Test {
 protected:
  void SetUp() override { setenv("PATH", sysfs_.c_str(), 1); }
  void TearDown() override {
    setenv("PATH", path_.c_str(), 1);
    std::filesystem::remove_all(sysfs_);
  }

  void expose(const std::string& file, const std::string& content) const {
    std::filesystem::create_directories((sysfs_ / file).parent_path());
    std::ofstream(sysfs_ / file) << content;
  }
  void expose_model() const { expose("firmware/devicetree/base/model", "Raspberry Pi 5\0"s); }
  void install_vcgencmd(const std::string& script) const {
    expose("vcgencmd", "#!/bin/sh\n[ \"$*\" = get_throttled ] && " + script);
    permissions(sysfs_ / "vcgencmd", std::filesystem::perms::owner_all);
  }
  os::BoardState read() const { return os::read_board(sysfs_); }

 private:
  std::string path_ = std::getenv("PATH");
  std::filesystem::path sysfs_ = testing::TempDir() + "vkbench-sysfs-" + std::to_string(getpid());
};

TEST_F(Board, APcHasNone) {
  expose("class/thermal/thermal_zone0/temp", "40000\n");
  EXPECT_TRUE(read().facts.empty());
}

TEST_F(Board, WhatIsNotExposedIsLeftOut) {
  expose_model();
  EXPECT_EQ(read().facts, (Params{{"board", "Raspberry Pi 5"s}}));
}

TEST_F(Board, AHealthyOneGetsNoWarning) {
  expose_model();
  install_vcgencmd("echo throttled=0x0");
  EXPECT_EQ(read().facts.back().second, Value("none"));
  EXPECT_FALSE(read().warning);
}

TEST_F(Board, ThrottlingThatTheKernelHasForgottenIsStillSeen) {
  expose_model();
  expose("devices/platform/soc/soc:firmware/get_throttled", "0\n");
  install_vcgencmd("echo throttled=0x40000");
  EXPECT_NE(read().warning.value_or("").find("throttled earlier"), std::string::npos);
}

TEST_F(Board, WithoutTheFirmwaresWordItSaysWhatItMayMiss) {
  expose_model();
  expose("devices/platform/soc/soc:firmware/get_throttled", "0\n");
  for (const char* script : {"exit 255", "echo 'Command not registered'"}) {
    install_vcgencmd(script);
    EXPECT_EQ(read().facts.back().second, Value("none"));
    EXPECT_NE(read().warning.value_or("").find("the last 2 s"), std::string::npos);
  }
}

TEST_F(Board, ThrottlingIsSpeltOut) {
  expose_model();
  expose("class/thermal/thermal_zone0/temp", "85250\n");
  expose("devices/platform/soc@107c000000/soc@107c000000:firmware/get_throttled", "90008\n");
  const std::string causes = "under-voltage earlier, soft temperature limit now";
  EXPECT_EQ(read().facts, (Params{{"board", "Raspberry Pi 5"s},
                                  {"temperature_c", 85.25},
                                  {"throttled", "0x90008"s},
                                  {"throttling", causes}}));
  EXPECT_NE(read().warning.value_or("").find(causes), std::string::npos);
}

}  // namespace
}  // namespace vkbench::harness
