#include "Chain.h"

#include <algorithm>

namespace jsprof::maps {

void Chain::link(const SourceMap &map, uint32_t source, const SourceMap &next) {
  links_.push_back({&map.sources[source], &next});
  maps_.push_back(&next);
}

std::optional<Chain> Chain::followedBy(const SourceMap &next) const {
  if (maps_.back()->sources.size() != 1)
    return std::nullopt;
  Chain longer = *this;
  longer.link(*maps_.back(), 0, next);
  return longer;
}

std::optional<Origin> Chain::follow(const Segment &segment) const {
  const SourceMap *map = maps_.front();
  std::string_view name;
  for (const Segment *at = &segment; at != nullptr && at->source != kNone;) {
    // A tool that keeps a name need not record it, so the earliest name on record is the original.
    if (at->name != kNone)
      name = map->names[at->name];
    const Source *source = &map->sources[at->source];
    const auto link = std::find_if(links_.begin(), links_.end(),
                                   [&](const Link &each) { return each.source == source; });
    if (link == links_.end())
      return source->url.empty() ? std::nullopt
                                 : std::optional(Origin{map, at->source, at->original, name});
    const bool isInBytes = at == &segment && compiledBundle_ != nullptr;
    map = link->next;
    at = map->mappings.find(isInBytes ? compiledBundle_->toUtf16(at->original, ColumnUnit::Byte)
                                      : at->original);
  }
  return std::nullopt;
}

} // namespace jsprof::maps
