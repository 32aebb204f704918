add_library(fault_layer MODULE
  clocks.cpp counters.cpp drivers.cpp failures.cpp kinds.cpp layer.cpp queues.cpp shapes.cpp stops.cpp
  work.cpp)
target_include_directories(fault_layer SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_compile_options(fault_layer PRIVATE -O0)
set_target_properties(fault_layer PROPERTIES CXX_VISIBILITY_PRESET hidden)

file(GENERATE OUTPUT fault_layer.json CONTENT [[{
  "file_format_version": "1.1.0",
  "layer": {
    "name": "VK_LAYER_VKBENCH_fault",
    "type": "GLOBAL",
    "library_path": "$<TARGET_FILE:fault_layer>",
    "api_version": "1.3.0",
    "implementation_version": "1",
    "description": "Makes a driver misbehave, for vkbench's tests"
  }
}
]])
