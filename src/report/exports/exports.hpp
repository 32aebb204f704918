#pragma once

#include <string>

#include "report/exports/junit.hpp"
#include "vkbench/result.hpp"

// Formats for other programs. Each says when the device is software, and which rows are unverified.
namespace vkbench::report {

std::string result_csv(const Run& run);
// The two parts of the CSV, for a table of several runs.
std::string csv_heading();
std::string csv_rows(const Run& run);

std::string result_markdown(const Run& run);
TestSuite::Test result_test(const Result& result);
std::string result_junit(const Run& run);
/// Google Benchmark's JSON, with a row for each round.
std::string result_gbench(const Run& run);
/// github-action-benchmark's customSmallerIsBetter.
std::string result_gha(const Run& run);

}  // namespace vkbench::report
