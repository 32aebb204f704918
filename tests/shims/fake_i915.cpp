// Preloaded under Mesa's ANV, this stands in for Linux's i915 driver, for which Debian packages no
// shim. FAKE_INTEL_GPU is `tigerlake` or `arc`. All work is over as soon as it is submitted.
#include <fcntl.h>
#include <i915_drm.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

struct Gpu {
  uint16_t pci_id;
  uint8_t revision;
  uint16_t subslices;  // Each of 16 execution units
  bool is_discrete;
};
constexpr Gpu iris_xe{.pci_id = 0x9a49, .revision = 1, .subslices = 6, .is_discrete = false};
constexpr Gpu arc_a770{.pci_id = 0x56a0, .revision = 8, .subslices = 32, .is_discrete = true};

const Gpu& gpu() {
  const char* name = std::getenv("FAKE_INTEL_GPU");
  return name != nullptr && std::strcmp(name, "arc") == 0 ? arc_a770 : iris_xe;
}

// The device's node is a sparse file, in which each handle owns a stretch as long as a whole heap.
// So mapping a buffer needs no help from here.
constexpr off_t heap_bytes = off_t{8} << 30;
std::atomic<uint32_t> handles_made;

drmDevice* pci_device() {
  static std::string path = [] {
    const int file = memfd_create("i915", MFD_CLOEXEC);
    if (ftruncate(file, heap_bytes << 29) != 0) std::abort();
    return "/proc/self/fd/" + std::to_string(file);
  }();
  static std::array<char*, DRM_NODE_MAX> nodes{path.data(), path.data(), path.data()};
  static drmPciBusInfo slot{};
  static drmPciDeviceInfo identity{0x8086, gpu().pci_id, 0, 0, gpu().revision};
  static drmDevice device{nodes.data(), 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&slot}, {&identity}};
  return &device;
}

template <class T>
T* at(uint64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

int refuse() {
  errno = EINVAL;
  return -1;
}

int tell_name(drm_version& version) {
  version.name_len = version.date_len = version.desc_len = 4;
  for (char* text : {version.name, version.date, version.desc})
    if (text != nullptr) std::copy_n("i915", 4, text);
  return 0;
}

int parameter(int name) {
  switch (name) {
    case I915_PARAM_REVISION: return gpu().revision;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY: return 19'200'000;
    case I915_PARAM_MMAP_GTT_VERSION: return 4;  // The first that maps by offset
    default: return 1;                           // The rest ask whether the kernel has a feature
  }
}

// One slice, with nothing fused off. Its masks are a byte for the slice, four for the subslices,
// and two for the units of each.
void describe_topology(drm_i915_query_topology_info& topology) {
  topology.max_slices = 1;
  topology.max_subslices = gpu().subslices;
  topology.max_eus_per_subslice = 16;
  topology.subslice_offset = 1;
  topology.subslice_stride = static_cast<uint16_t>((gpu().subslices + 7) / 8);
  topology.eu_offset = 5;
  topology.eu_stride = 2;
  const uint64_t masks = 1 | ((uint64_t{1} << gpu().subslices) - 1) << 8;
  std::memcpy(topology.data, &masks, topology.eu_offset);
  std::fill_n(topology.data + topology.eu_offset, topology.eu_stride * gpu().subslices, 0xff);
}

void describe_engines(drm_i915_query_engine_info& list) {
  list.num_engines = 1;
  list.engines[0].engine = {I915_ENGINE_CLASS_RENDER, 0};
}

void describe_memory(drm_i915_query_memory_regions& list) {
  list.num_regions = gpu().is_discrete ? 2 : 1;
  for (uint32_t i = 0; i < list.num_regions; ++i) {
    drm_i915_memory_region_info& heap = list.regions[i];
    heap.region.memory_class = i == 0 ? I915_MEMORY_CLASS_SYSTEM : I915_MEMORY_CLASS_DEVICE;
    heap.probed_size = heap.unallocated_size = heap_bytes;
  }
}

// The caller asks for the length first, and then brings that many zeroed bytes.
template <class T>
int reply(drm_i915_query_item& item, void (*describe)(T&)) {
  if (item.length != 0) describe(*at<T>(item.data_ptr));
  item.length = 256;
  return 0;
}

int query(drm_i915_query_item& item) {
  switch (item.query_id) {
    case DRM_I915_QUERY_TOPOLOGY_INFO:
    case DRM_I915_QUERY_GEOMETRY_SUBSLICES: return reply(item, describe_topology);
    case DRM_I915_QUERY_ENGINE_INFO: return reply(item, describe_engines);
    case DRM_I915_QUERY_MEMORY_REGIONS: return reply(item, describe_memory);
    default: return refuse();
  }
}

int answer(int node, unsigned number, void* argument) {
  // By number alone, since a request also holds the size of its struct, and those grow.
  switch (number) {
    case _IOC_NR(DRM_IOCTL_VERSION): return tell_name(*static_cast<drm_version*>(argument));
    case _IOC_NR(DRM_IOCTL_I915_QUERY):  // ANV asks one thing at a time
      return query(*at<drm_i915_query_item>(static_cast<drm_i915_query*>(argument)->items_ptr));
    case _IOC_NR(DRM_IOCTL_I915_GETPARAM): {
      const auto* asked = static_cast<drm_i915_getparam*>(argument);
      *asked->value = parameter(asked->param);
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM): {
      auto* asked = static_cast<drm_i915_gem_context_param*>(argument);
      asked->value = asked->param == I915_CONTEXT_PARAM_GTT_SIZE ? uint64_t{1} << 48 : 0;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_GET_CAP): static_cast<drm_get_cap*>(argument)->value = 1; return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
      static_cast<drm_syncobj_create*>(argument)->handle = ++handles_made;
      return 0;
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE):
    case _IOC_NR(DRM_IOCTL_I915_GEM_CREATE_EXT):  // The two structs begin alike
      static_cast<drm_i915_gem_create*>(argument)->handle = ++handles_made;
      return 0;
    case _IOC_NR(DRM_IOCTL_I915_GEM_MMAP_OFFSET): {
      auto* buffer = static_cast<drm_i915_gem_mmap_offset*>(argument);
      buffer->offset = buffer->handle * heap_bytes;
      return 0;
    }
    case _IOC_NR(DRM_IOCTL_GEM_CLOSE):
      return fallocate(node, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                       static_cast<drm_gem_close*>(argument)->handle * heap_bytes, heap_bytes);
    default: return 0;  // Submissions, waits and settings need only succeed
  }
}

}  // namespace

extern "C" {

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int ioctl(int file, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (_IOC_TYPE(request) == DRM_IOCTL_BASE) return answer(file, _IOC_NR(request), argument);
  return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
}

// These take the place of libdrm's, which would look in /dev and /sys.
int drmGetDevices2(uint32_t /*flags*/, drmDevicePtr devices[], int max_devices) {
  if (max_devices > 0) devices[0] = pci_device();
  return 1;
}

int drmGetDevice2(int /*fd*/, uint32_t /*flags*/, drmDevicePtr* device) {
  *device = pci_device();
  return 0;
}

void drmFreeDevices(drmDevicePtr /*devices*/[], int /*count*/) {}
void drmFreeDevice(drmDevicePtr* /*device*/) {}
}
