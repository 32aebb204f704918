// A program whose one command gives vp9's shaders random work in place of a clip's.
#include "cli/benchmark.hpp"
#include "probes/vp9/replay.hpp"
#include "random_work.hpp"

namespace vkbench::vp9 {
namespace {

/// Frames with few items leave workgroups and shelves part full.
std::vector<Case> random_cases(const Arguments& /*none*/, const DeviceInfo& /*device*/) {
  const auto study = std::make_shared<Study>();
  study->name = "random";
  RandomWork random;
  for (const int count : {1, 37, 3001}) {
    FrameWork<Transform>& transforms = study->transforms.frames.emplace_back();
    FrameWork<Edge>& edges = study->edges.frames.emplace_back();
    FrameWork<Prediction>& predictions = study->predictions.frames.emplace_back();
    for (int done = 0; done < count; ++done) {
      random.add_transform(transforms, 4, true);
      random.add_transform(transforms, static_cast<std::uint8_t>(4 << done % 4), false);
      for (const auto direction : {Edge::Direction::horizontal, Edge::Direction::vertical})
        random.add_edge(edges, static_cast<std::uint8_t>(4 << done % 3), direction);
      random.add_prediction(predictions);
    }
  }
  std::vector<Case> rows = probes::vp9_rows(study, {.by_kind = true, .least_bytes = std::nullopt});
  std::erase_if(rows, [](const Case& row) { return row.on == Processor::cpu; });
  return rows;
}

}  // namespace
}  // namespace vkbench::vp9

int main(int argc, char** argv) {
  using namespace vkbench;
  const std::vector<cli::Command> commands =
      cli::probe_commands({{.name = "random", .summary = "", .cases = vp9::random_cases}});
  return cli::run_program(commands, argc, argv);
}
