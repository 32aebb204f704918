// For the sanitizer build. What an unloaded driver kept in its globals would count as a leak, and
// have no names in its stack.
extern "C" int dlclose(void* /*library*/) { return 0; }

// These leak by themselves. The validation layer reports a Vulkan object that vkbench leaks.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libVkLayer_khronos_validation.so\nleak:libvulkan_lvp.so\nleak:libLLVM\n";
}

extern "C" const char* __lsan_default_options() { return "print_suppressions=0"; }
