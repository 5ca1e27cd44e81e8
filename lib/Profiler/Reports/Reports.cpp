#include "Profiler/Reports/Reports.h"

#include "Formats.h"

namespace jsprof {
namespace {

using namespace reports;

Status write(const Document &document, const RenderOptions &options, const Sink &sink) {
  return sink(options.format == ReportFormat::Markdown
                  ? toMarkdown(document)
                  : toText(document, options.colour, options.width));
}

} // namespace

Status render(const Report &report, const RenderOptions &options, const Sink &sink) {
  if (options.format == ReportFormat::JSON)
    return writeJSON(report, sink);
  return write(layOut(report, options.title), options, sink);
}

Status render(const Diff &diff, std::optional<size_t> top, const RenderOptions &options,
              const Sink &sink) {
  if (options.format == ReportFormat::JSON)
    return writeJSON(diff, top, sink);
  return write(layOut(diff, top, options.title), options, sink);
}

std::string describeBusyChange(const Diff &diff) { return headlineOf(diff); }

} // namespace jsprof
