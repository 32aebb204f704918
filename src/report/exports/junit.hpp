#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vkbench::report {

/// What a CI system's test view shows.
struct TestSuite {
  struct Test {
    enum class State : std::uint8_t { passed, failure, error, skipped };

    std::string group;
    std::string name;
    State state = State::passed;
    std::string message;
    double seconds = 0;
  };

  std::string name;
  std::vector<Test> tests{};
  std::vector<std::string> remarks{};
};

std::string junit_xml(const TestSuite& suite);

}  // namespace vkbench::report
