#include "report/exports/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "base/plain_text.hpp"

namespace vkbench::report {

std::string junit_xml(const TestSuite& suite) {
  using Test = TestSuite::Test;
  using enum Test::State;
  constexpr std::array elements{"system-out", "failure", "error", "skipped"};
  const auto set = [](pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = printable(value).c_str();
  };
  const auto count = [&](Test::State state) {
    return std::to_string(std::ranges::count(suite.tests, state, &Test::state));
  };

  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites").append_child("testsuite");
  set(root, "name", suite.name);
  set(root, "tests", std::to_string(suite.tests.size()));
  set(root, "failures", count(failure));
  set(root, "errors", count(error));
  set(root, "skipped", count(skipped));
  double seconds = 0;
  for (const Test& test : suite.tests) seconds += test.seconds;
  for (const pugi::xml_node node : {root, root.parent()})
    set(node, "time", fmt::format("{:.9f}", seconds));
  for (const Test& test : suite.tests) {
    pugi::xml_node node = root.append_child("testcase");
    set(node, "classname", test.group);
    set(node, "name", test.name);
    set(node, "time", fmt::format("{:.9f}", test.seconds));
    // Jenkins shows the attribute, and GitLab only the text.
    pugi::xml_node told = node.append_child(elements.at(static_cast<std::size_t>(test.state)));
    if (test.state != passed) set(told, "message", test.message);
    told.text() = printable(test.message).c_str();
  }
  std::string remarks;
  for (const std::string& remark : suite.remarks) remarks += printable(remark) + '\n';
  root.append_child("system-out").text() = remarks.c_str();

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace vkbench::report
