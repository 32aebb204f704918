#pragma once

#include "vkbench/result.hpp"

namespace vkbench::os {

/// The CPU, system and compiler. It holds no user or host name.
Params describe_host();

/// Watches how much of the machine other processes use.
class HostLoad {
 public:
  /// Their share of all cores since construction; 0 if that is too short a time to tell.
  double others_share() const;

 private:
  struct Seconds {
    double all = 0;
    double busy = 0;
    double own = 0;
  };
  static Seconds read();

  Seconds start_ = read();
};

}  // namespace vkbench::os
