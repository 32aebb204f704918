
#include "analysis/compare/ab.hpp"
#include "cli/benchmark.hpp"
#include "cli/commands.hpp"
#include "cli/manifest_options.hpp"
#include "cli/run_options.hpp"
#include "cli/saved_results.hpp"
#include "manifest/sides.hpp"

namespace vkbench::cli {
namespace {

/// A shader may have any name if it is one of three files, since `git show` often goes to one.
manifest::Sides read_sides(const Invocation& invocation, const std::string& checkout_root) {
  const std::vector<std::string> files = invocation.all("files");
  if (invocation.has("git")) {
    const std::vector<manifest::Manifest> read = read_manifests(files, invocation, checkout_root);
    return manifest::sides_of_revisions(read[1], read[0]);
  }
  Paths manifests;
  Paths shaders;
  for (const std::string& file : files) {
    const bool is_manifest =
        files.size() == 3 ? file.ends_with(".toml") : !shader::is_named_like_a_shader(file);
    (is_manifest ? manifests : shaders).push_back(file);
  }
  if (files.size() < 2 || manifests.empty() || manifests.size() * 2 + shaders.size() > 4)
    throw UsageError(
        "give two manifests, OLD.toml NEW.toml; or one manifest and two shaders, KERNEL.toml "
        "OLD.comp NEW.comp; or a revision and a manifest, --git HEAD KERNEL.toml");
  const std::vector<manifest::Manifest> read = read_manifests(manifests, invocation);
  if (shaders.empty()) return manifest::sides_of(read[0], read[1]);
  // In its place among two files, a manifest stands for its own shader.
  if (shaders.size() == 1)
    shaders.insert(files.front() == manifests.front() ? shaders.begin() : shaders.end(), "");
  return manifest::sides_of(read[0], shaders[0], shaders[1]);
}

void work_on_sides(const Invocation& invocation, const worker::Worker& worker) {
  const manifest::Sides sides = read_sides(invocation, worker.job().details);
  harness::Settings settings = read_settings(invocation);
  settings.robust = sides.before.robust || sides.after.robust;
  const analysis::GateRules rules = read_gate_rules(invocation);
  const manifest::SidesProbe made = sides_probe(sides, services_for(settings, invocation));
  const auto undecided = [&](Turns turns, const DeviceInfo& device) {
    return std::vector(turns.size(), analysis::needs_more_turns(turns, rules, made.pairs, device));
  };
  const harness::Request request{
      .probe = made.probe,
      .arguments = {{}, {}, settings.seed},
      .paired = harness::PairedSampling{undecided, read_duration(invocation, "max-time")}};
  work_on_benchmarks({request}, settings, invocation, worker);
}

void use_git_paths(const os::Checkout& checkout, Result& result) {
  const auto rewrite = [&](std::string& text) { text = checkout.with_git_paths(text); };
  rewrite(result.reason);
  if (!result.safety) return;
  std::ranges::for_each(result.safety->notes, rewrite);
  for (Defect& defect : result.safety->defects) {
    rewrite(defect.file);
    rewrite(defect.message);
  }
}

/// `checkout` is that of --git, or null.
Exit compare_sides(const Invocation& invocation, const os::Checkout* checkout) {
  const std::string checkout_root = checkout != nullptr ? checkout->root() : "";
  read_sides(invocation, checkout_root);  // So that bad input is refused before anything is written
  const harness::Settings settings = read_settings(invocation);
  const analysis::GateRules rules = read_gate_rules(invocation);
  const auto conclude = [&](Run& run) {
    for (Result& result : run.results)
      if (checkout != nullptr) use_git_paths(*checkout, result);
    analysis::AbOutcome outcome = analysis::compare_pairs(run, manifest::sides_probe_name, rules);
    std::ranges::move(outcome.verdicts, std::back_inserter(run.verdicts));
    if (outcome.any_fails) return Exit::regression;
    return outcome.any_timed || settings.verify_only ? Exit::ok : Exit::device;
  };
  return run_benchmarks(settings, invocation, conclude, checkout_root);
}

Exit compare_with_revision(const Invocation& invocation, const std::string& revision) {
  const std::vector<std::string> files = invocation.all("files");
  if (files.size() != 1 || shader::is_named_like_a_shader(files.front()))
    throw UsageError("--git takes a revision and one manifest, as in --git HEAD kernel.toml");
  const os::Checkout checkout(files.front(), revision);
  try {
    return compare_sides(invocation, &checkout);
  } catch (const UsageError& error) {
    throw UsageError(checkout.with_git_paths(error.what()));
  }
}

Exit run_ab(const Invocation& invocation) {
  const std::optional<std::string> revision = invocation.value("git");
  return revision ? compare_with_revision(invocation, *revision)
                  : compare_sides(invocation, nullptr);
}

}  // namespace

Command ab_command() {
  Command command{
      "ab",
      "Which of two shaders is faster; exit 4 if the new one is slower",
      "Benchmarks",
      {"vkbench ab --git HEAD kernel.toml", "vkbench ab old.toml new.toml",
       "vkbench ab kernel.toml old.comp new.comp --threshold 1%"},
      {file_list("files",
                 "The old manifest and the new; or one manifest, the old shader and the new", true),
       {"git", 0, "The old side is the manifest, and all that it reads, at this commit",
        "REVISION"}},
      run_ab,
      work_on_sides};
  for (std::vector<Parameter> more :
       {gate_parameters(), manifest_parameters(),
        paired_sampling_parameters({"variant"},
                                   "Budget for each size's pairs (2s; 10s on a software device)")})
    std::ranges::move(more, std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
