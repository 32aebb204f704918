// For the sanitizer build. What an unloaded driver kept in its globals would count as a leak, and
// have no names in its stack.
extern "C" int dlclose(void* /*library*/) { return 0; }
