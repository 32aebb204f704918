// profile_client SCENARIO [NUMBER] uses Vulkan in one way, and prints a checksum of its answers.
#include <iostream>

#include "gpu.hpp"

int main(int argc, char** argv) try {
  client::Scenarios all = client::submitting_scenarios();
  all.merge(client::binding_scenarios());
  all.merge(client::image_scenarios());
  all.at(argc > 1 ? argv[1] : "")(argc > 2 ? static_cast<std::uint32_t>(std::stoul(argv[2])) : 3);
} catch (const client::Lacking& lacking) {
  std::cerr << "the device lacks " << lacking.what() << '\n';
  return 77;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
