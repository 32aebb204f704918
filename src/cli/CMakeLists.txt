find_package(CLI11 REQUIRED)

vkbench_library(cli
  SOURCES
    benchmark.cpp cli.cpp command.cpp compare.cpp history.cpp inventory.cpp manual.cpp report.cpp
    run_kernel.cpp run_options.cpp saved_results.cpp start_manifest.cpp terminal.cpp
  USES analysis core gpu harness manifest probes report worker
  PACKAGES CLI11::CLI11)
target_compile_definitions(vkbench_cli PRIVATE VKBENCH_VERSION="${PROJECT_VERSION}")
