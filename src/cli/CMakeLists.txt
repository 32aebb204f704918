find_package(CLI11 REQUIRED)

vkbench_library(cli
  SOURCES
    ab.cpp benchmark.cpp command.cpp compare.cpp delivery.cpp history.cpp inventory.cpp
    manifest_options.cpp manual.cpp output_files.cpp report.cpp run_kernel.cpp run_options.cpp
    saved_results.cpp start_manifest.cpp terminal.cpp tune.cpp vp9.cpp
  USES manifest probes report tune worker
  PACKAGES CLI11::CLI11)
target_compile_definitions(vkbench_cli PRIVATE VKBENCH_VERSION="${PROJECT_VERSION}")
