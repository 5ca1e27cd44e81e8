#include "Profiler/SourceMaps/MapLink.h"

#include "Urls.h"

namespace jsprof {

MapLink mapLinkOf(std::string_view scriptName, std::string_view source) {
  using namespace maps;
  const std::string_view url = findMapLink(source);
  if (url.empty() || url.starts_with("data:"))
    return {url};
  // A link is escaped as URLs are, and a path is not.
  const bool isUrl = hasScheme(scriptName) || hasScheme(url);
  return {url, localPath(resolveUrl(scriptName, isUrl ? std::string(url) : percentDecode(url)))};
}

} // namespace jsprof
