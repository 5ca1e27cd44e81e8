#include "Urls.h"

#include "Profiler/Support/Percent.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <array>

namespace jsprof::maps {
namespace {

namespace path = llvm::sys::path;

/// The length of `scheme://host`, of `scheme:` when there is no host, or 0 for a path.
size_t originLength(std::string_view url) {
  if (!hasScheme(url))
    return 0;
  const size_t rest = url.find(':') + 1;
  if (!url.substr(rest).starts_with("//"))
    return rest;
  return std::min(url.find_first_of("/?#", rest + 2), url.size());
}

std::string_view withoutQuery(std::string_view url) {
  // Metro also writes `//&` for `?`, because JavaScriptCore drops queries from stack traces.
  return hasScheme(url) ? url.substr(0, std::min(url.find_first_of("?#"), url.find("//&"))) : url;
}

std::string normalize(std::string_view url) {
  const size_t origin = originLength(url);
  const size_t query = withoutQuery(url).size();
  if (query <= origin)
    return std::string(url);
  // Without its leading slash, `webpack://app/../lib/a.js` keeps the `..` that tells it apart.
  const size_t from =
      origin > 0 && url[origin] == '/' && !url.starts_with("file:") ? origin + 1 : origin;
  llvm::SmallString<256> middle(url.substr(from, query - from));
  path::remove_dots(middle, /*remove_dot_dot=*/true, path::Style::posix);
  return std::string(url.substr(0, from)).append(middle.str()).append(url.substr(query));
}

std::optional<std::string> decodeBase64(std::string_view text) {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t value = 0; value < kAlphabet.size(); ++value)
    values[static_cast<uint8_t>(kAlphabet[value])] = static_cast<int8_t>(value);

  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    if (values[static_cast<uint8_t>(c)] < 0)
      return std::nullopt;
    bits = bits << 6 | values[static_cast<uint8_t>(c)];
    if ((count += 6) >= 8)
      bytes.push_back(static_cast<char>(bits >> (count -= 8)));
  }
  return bytes;
}

} // namespace

bool hasScheme(std::string_view url) {
  const size_t length =
      llvm::StringRef(url)
          .take_while([](char c) { return llvm::isAlnum(c) || c == '+' || c == '-'; })
          .size();
  // One letter is a Windows drive.
  return length > 1 && url.substr(length).starts_with(':') && llvm::isAlpha(url[0]);
}

std::string resolveUrl(std::string_view base, std::string_view reference) {
  if (hasScheme(reference) ||
      reference.substr(std::min<size_t>(1, reference.size())).starts_with(':'))
    return normalize(reference);
  base = withoutQuery(base);
  const size_t origin = originLength(base);
  if (reference.starts_with("//") && origin > 0)
    base = base.substr(0, base.find(':') + 1);
  else if (reference.starts_with('/'))
    base = base.substr(0, origin);
  else
    base = base.substr(0, base.rfind('/') + 1);
  return normalize(std::string(base).append(reference));
}

std::string resolveLink(std::string_view scriptUrl, std::string_view link) {
  if (hasScheme(scriptUrl) || hasScheme(link))
    return resolveUrl(scriptUrl, link);
  // A link is escaped and may have a query, as any URL. A path has neither.
  return resolveUrl(scriptUrl, percentDecode(link.substr(0, link.find('?'))));
}

std::string pathOf(std::string_view url) {
  if (!hasScheme(url))
    return std::string(url);
  const std::string_view bare = withoutQuery(url);
  return percentDecode(bare.substr(originLength(bare)));
}

std::string fileNameOf(std::string_view url) {
  const std::string whole = pathOf(url);
  return whole.substr(whole.find_last_of("/\\") + 1);
}

std::optional<std::string> localPath(std::string_view url) {
  if (hasScheme(url) && !url.starts_with("file:///") && !url.starts_with("file://localhost/"))
    return std::nullopt;
  return pathOf(url);
}

size_t commonTail(std::string_view a, std::string_view b) {
  // Windows' style takes either kind of slash.
  auto x = path::rbegin(a, path::Style::windows);
  auto y = path::rbegin(b, path::Style::windows);
  size_t count = 0;
  for (; x != path::rend(a) && y != path::rend(b) && *x == *y; ++x, ++y)
    ++count;
  return count;
}

std::optional<std::string> decodeDataUrl(std::string_view url) {
  const size_t comma = url.find(',');
  if (comma == std::string_view::npos)
    return std::nullopt;
  std::string content = percentDecode(url.substr(comma + 1));
  if (url.substr(0, comma).ends_with(";base64"))
    return decodeBase64(content);
  return content;
}

std::string_view findMapLink(std::string_view script) {
  for (llvm::StringRef rest = llvm::StringRef(script).rtrim(); !rest.empty(); rest = rest.rtrim()) {
    llvm::StringRef line = rest.substr(rest.rfind('\n') + 1);
    rest = rest.drop_back(line.size());
    // The comment may follow code on its line. If it is inside a string, a quote comes after it.
    const size_t key = std::string_view(line).rfind("sourceMappingURL=");
    if (key != std::string_view::npos) {
      llvm::StringRef opening = line.take_front(key).rtrim();
      llvm::StringRef url = line.substr(key).split('=').second;
      url.consume_back("*/");
      url = url.trim();
      if ((opening.consume_back("#") || opening.consume_back("@")) &&
          (opening.consume_back("//") || opening.consume_back("/*")) &&
          url.find_first_of("\"'`") == llvm::StringRef::npos)
        return url;
    }
    line = line.ltrim();
    if (!line.consume_front("//") && !line.consume_front("/*"))
      break;
  }
  return {};
}

} // namespace jsprof::maps
