// Preloaded in front of Mesa's no-op V3D shim, which is a V3D 4.2 with no compute submission,
// counters or working fences. This adds them, and makes it a 7.1 unless FAKE_BOARD is pi4. A job is
// over as soon as it is submitted: no shader executes, and counter i always reads 1000 + i.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <drm/v3d_drm.h>
#include <errno.h>
#include <linux/sync_file.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum { HANDLES = 65536, FOR_THE_SHIM = 1 };
enum { FREE, PENDING, DONE };

static atomic_int syncs[HANDLES];
static struct drm_v3d_perfmon_create perfmons[HANDLES];
static atomic_uint perfmons_made;

static int fail(int error) {
  errno = error;
  return -1;
}

static int get_param(struct drm_v3d_get_param* query) {
  if (query->param > DRM_V3D_PARAM_SUPPORTS_MULTISYNC_EXT) return fail(EINVAL);
  if (query->param == DRM_V3D_PARAM_SUPPORTS_MULTISYNC_EXT) {
    query->value = 1;
    return 0;
  }
  const char* board = getenv("FAKE_BOARD");
  if (board && strcmp(board, "pi4") == 0) return FOR_THE_SHIM;
  switch (query->param) {  // V3D 7.1.7.0, with 12 QPUs
    case DRM_V3D_PARAM_V3D_CORE0_IDENT0: query->value = 0x07443356; return 0;
    case DRM_V3D_PARAM_V3D_CORE0_IDENT1: query->value = 0x81001431; return 0;
    case DRM_V3D_PARAM_V3D_HUB_IDENT3: query->value = 0x700; return 0;
    default: return FOR_THE_SHIM;
  }
}

static int get_capability(struct drm_get_cap* query) {
  if (query->capability != DRM_CAP_SYNCOBJ_TIMELINE) return FOR_THE_SHIM;
  query->value = 0;
  return 0;
}

static int finish_job(__u64 extensions) {
  for (struct drm_v3d_multi_sync* link = (void*)extensions; link; link = (void*)link->base.next) {
    if (link->base.id != DRM_V3D_EXT_ID_MULTI_SYNC) continue;
    const struct drm_v3d_sem* signalled = (void*)link->out_syncs;
    for (unsigned i = 0; i < link->out_sync_count; ++i) syncs[signalled[i].handle] = DONE;
  }
  return 0;
}

static int create_sync(struct drm_syncobj_create* sync) {
  const int state = sync->flags & DRM_SYNCOBJ_CREATE_SIGNALED ? DONE : PENDING;
  for (sync->handle = 1; sync->handle < HANDLES; ++sync->handle)
    if (atomic_compare_exchange_strong(&syncs[sync->handle], &(int){FREE}, state)) return 0;
  return fail(ENOMEM);
}

static int set_sync(__u32 handle, int state) {
  syncs[handle] = state;
  return 0;
}

static int set_syncs(const struct drm_syncobj_array* list, int state) {
  const __u32* handles = (void*)list->handles;
  for (unsigned i = 0; i < list->count_handles; ++i) syncs[handles[i]] = state;
  return 0;
}

static int wait_for_syncs(struct drm_syncobj_wait* wait) {
  const __u32* handles = (void*)wait->handles;
  const unsigned needed = wait->flags & DRM_SYNCOBJ_WAIT_FLAGS_WAIT_ALL ? wait->count_handles : 1;
  for (struct timespec now;; usleep(50)) {
    unsigned done = 0;
    for (unsigned i = 0; i < wait->count_handles; ++i)
      if (syncs[handles[i]] == DONE && done++ == 0) wait->first_signaled = i;
    if (done >= needed) return 0;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (now.tv_sec * 1000000000LL + now.tv_nsec >= wait->timeout_nsec) return fail(ETIME);
  }
}

static int export_sync(struct drm_syncobj_handle* sync) {
  if (syncs[sync->handle] != DONE) return fail(EINVAL);
  sync->fd = eventfd(1, 0);
  return 0;
}

static int create_perfmon(struct drm_v3d_perfmon_create* perfmon) {
  perfmon->id = ++perfmons_made;
  perfmons[perfmon->id % HANDLES] = *perfmon;
  return 0;
}

static int read_perfmon(const struct drm_v3d_perfmon_get_values* query) {
  const struct drm_v3d_perfmon_create* perfmon = &perfmons[query->id % HANDLES];
  __u64* values = (void*)query->values_ptr;
  for (unsigned i = 0; i < perfmon->ncounters; ++i) values[i] = 1000 + perfmon->counters[i];
  return 0;
}

// By number alone, since a request also encodes its struct's size, and those grow.
#define CASE(name) case _IOC_NR(DRM_IOCTL_##name)
#define AS(type) ((struct drm_##type*)argument)

static int drm_request(unsigned number, void* argument) {
  // clang-format off
  switch (number) {
    CASE(GET_CAP): return get_capability(argument);
    CASE(V3D_GET_PARAM): return get_param(argument);
    CASE(V3D_SUBMIT_CSD): return finish_job(AS(v3d_submit_csd)->extensions);
    CASE(V3D_SUBMIT_CL): return finish_job(AS(v3d_submit_cl)->extensions);
    CASE(V3D_SUBMIT_TFU): return finish_job(AS(v3d_submit_tfu)->extensions);
    CASE(V3D_PERFMON_CREATE): return create_perfmon(argument);
    CASE(V3D_PERFMON_DESTROY): return 0;
    CASE(V3D_PERFMON_GET_VALUES): return read_perfmon(argument);
    CASE(SYNCOBJ_CREATE): return create_sync(argument);
    CASE(SYNCOBJ_DESTROY): return set_sync(AS(syncobj_destroy)->handle, FREE);
    CASE(SYNCOBJ_RESET): return set_syncs(argument, PENDING);
    CASE(SYNCOBJ_SIGNAL): return set_syncs(argument, DONE);
    CASE(SYNCOBJ_WAIT): return wait_for_syncs(argument);
    CASE(SYNCOBJ_TRANSFER): return set_sync(AS(syncobj_transfer)->dst_handle, DONE);
    CASE(SYNCOBJ_FD_TO_HANDLE): return set_sync(AS(syncobj_handle)->handle, DONE);
    CASE(SYNCOBJ_HANDLE_TO_FD): return export_sync(argument);
    default: return FOR_THE_SHIM;
  }
  // clang-format on
}

int ioctl(int fd, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);

  if ((unsigned)request == SYNC_IOC_MERGE) {
    ((struct sync_merge_data*)argument)->fence = eventfd(1, 0);
    return 0;
  }
  if (_IOC_TYPE(request) == DRM_IOCTL_BASE) {
    const int answer = drm_request(_IOC_NR(request), argument);
    if (answer != FOR_THE_SHIM) return answer;
  }
  int (*shim_ioctl)(int, unsigned long, ...) = dlsym(RTLD_NEXT, "ioctl");
  return shim_ioctl(fd, request, argument);
}

// Mesa 26 also opens a primary node. The shim has none, so libdrm gives an empty path for it.
int open64(const char* path, int flags, unsigned mode) {
  int (*shim_open)(const char*, int, ...) = dlsym(RTLD_NEXT, "open64");
  return shim_open(*path ? path : "/dev/dri/renderD128", flags, mode);
}
