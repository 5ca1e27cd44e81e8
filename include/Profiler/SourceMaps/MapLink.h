#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace jsprof {

/// Where a script says that its source map is.
struct MapLink {
  /// As the script's `sourceMappingURL` comment has it. Empty when there is none.
  std::string_view url;
  /// The path that it leads to, if that is on this machine.
  std::optional<std::string> file;
};

MapLink mapLinkOf(std::string_view scriptName, std::string_view source);

} // namespace jsprof
