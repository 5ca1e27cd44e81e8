#pragma once

#include "Document.h"
#include "Profiler/Reports/Reports.h"

namespace jsprof {

Document layOut(const Report &report, const std::string &title);
Document layOut(const Diff &diff, std::optional<size_t> top, const std::string &title);

Status writeJSON(const Report &report, const Sink &sink);
Status writeJSON(const Diff &diff, std::optional<size_t> top, const Sink &sink);

} // namespace jsprof
