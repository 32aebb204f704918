#pragma once

// Owners for CUDA's handles.

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <type_traits>

#define CHECK(call)                                                 \
  if (const cudaError_t e = (call); e != cudaSuccess) {             \
    std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(e)); \
    std::exit(1);                                                   \
  }

inline void require(bool right, const char* what) {
  if (right) return;
  std::fprintf(stderr, "%s is wrong\n", what);
  std::exit(1);
}

template <class Handle, auto destroy>
struct Destroyer {
  void operator()(Handle handle) const { destroy(handle); }
};
template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, destroy>>;

/// Calls a CUDA function that gives its handle through its first parameter.
template <class Handle, class Create>
Handle created(Create create) {
  Handle handle{};
  CHECK(create(&handle));
  return handle;
}

/// All work goes through this one.
inline cudaStream_t stream() {
  static const Owned<cudaStream_t, cudaStreamDestroy> only(created<cudaStream_t>(cudaStreamCreate));
  return only.get();
}

struct Event : Owned<cudaEvent_t, cudaEventDestroy> {
  Event() : unique_ptr(created<cudaEvent_t>([](auto* event) { return cudaEventCreate(event); })) {}
};

/// Zeros, in an allocation of their own.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size)
      : size_(size), data_(created<T*>([&](T** data) { return cudaMalloc(data, bytes()); })) {
    CHECK(cudaMemset(data(), 0, bytes()));
  }
  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

 private:
  std::size_t size_;
  Owned<T*, cudaFree> data_;
};

/// What `queue` puts on the stream, recorded beforehand as a Vulkan command buffer is.
class Graph {
 public:
  explicit Graph(const std::function<void()>& queue) {
    CHECK(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
    queue();
    const Owned<cudaGraph_t, cudaGraphDestroy> graph(
        created<cudaGraph_t>([](auto* made) { return cudaStreamEndCapture(stream(), made); }));
    ready_.reset(created<cudaGraphExec_t>(
        [&](auto* made) { return cudaGraphInstantiate(made, graph.get(), 0); }));
  }
  void launch() const { CHECK(cudaGraphLaunch(ready_.get(), stream())); }

 private:
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> ready_;
};
