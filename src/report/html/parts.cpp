#include "report/html/parts.hpp"

#include <fmt/core.h>

#include "report/html/chart.hpp"
#include "report/markup.hpp"

namespace vkbench::report {

std::vector<const Result*> results_of(const std::vector<Shown>& cases) {
  std::vector<const Result*> results;
  std::ranges::transform(cases, std::back_inserter(results), &Shown::result);
  return results;
}

std::string run_letter(std::size_t run) {
  return run < 26 ? std::string(1, static_cast<char>('A' + run)) : std::to_string(run + 1);
}

std::string run_badge(std::size_t run, std::size_t runs) {
  if (runs == 1) return "";
  return fmt::format(R"(<b class="badge {}">{}</b>)", colour_class(run), run_letter(run));
}

std::string titled(std::string_view title, std::size_t run, std::size_t runs) {
  return fmt::format("{}{}", title, runs > 1 ? " in " + run_letter(run) : "");
}

std::string tag_html(std::string_view kind) {
  return fmt::format(R"(<span class="tag {0}">{0}</span>)", kind);
}

std::string folded(std::string_view title, const std::string& html) {
  return html.empty() ? ""
                      : fmt::format("<details><summary>{}</summary>{}</details>\n", title, html);
}

std::string definition_html(std::string_view term, std::string_view text) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>", html_text(term), html_text(text));
}

std::string figure_grid(const std::string& figures) {
  return figures.empty() ? "" : R"(<div class="figures">)" + figures + "</div>\n";
}

}  // namespace vkbench::report
