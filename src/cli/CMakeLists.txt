find_package(CLI11 REQUIRED)

vkbench_library(cli USES manifest probes profile report tune worker PACKAGES CLI11::CLI11)
target_compile_definitions(vkbench_cli PRIVATE VKBENCH_VERSION="${PROJECT_VERSION}")
