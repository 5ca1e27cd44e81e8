#include "Profiler/Analysis/Classes.h"

#include <algorithm>
#include <array>
#include <optional>

namespace jsprof {
namespace {

/// How Node, Deno, Bun, QuickJS and Chromium name the scripts that they bring.
constexpr std::array<std::string_view, 6> kRuntimePrefixes{
    "node:", "ext:", "bun:", "qjs:", "extensions::", "native "};
/// The scripts of Hermes, and those that Metro and webpack add to a bundle.
constexpr std::array<std::string_view, 4> kRuntimeParts{"InternalBytecode.js", "__prelude__",
                                                        "/webpack/bootstrap", "/webpack/runtime/"};
/// PATH_MAX. Anything longer is a data: URL, which names no package.
constexpr size_t kLongestPath = 4096;

bool isRuntime(std::string_view script) {
  return std::any_of(kRuntimePrefixes.begin(), kRuntimePrefixes.end(),
                     [&](std::string_view prefix) { return script.starts_with(prefix); }) ||
         std::any_of(kRuntimeParts.begin(), kRuntimeParts.end(),
                     [&](std::string_view part) { return script.find(part) != script.npos; });
}

/// Removes the first component of a POSIX or Windows path, and gives it.
std::string_view takeComponent(std::string_view &path) {
  const size_t end = std::min({path.find('/'), path.find('\\'), path.size()});
  const std::string_view component = path.substr(0, end);
  path.remove_prefix(std::min(end + 1, path.size()));
  return component;
}

/// What follows the last `node_modules` folder. The last, because npm nests packages in packages,
/// and pnpm and Yarn keep each one in a `node_modules` of its own within their stores.
std::optional<std::string_view> belowNodeModules(std::string_view path) {
  std::optional<std::string_view> below;
  while (!path.empty())
    if (takeComponent(path) == "node_modules")
      below = path;
  return below;
}

std::string packageAt(std::string_view path) {
  const std::string first(takeComponent(path));
  if (first.starts_with('@'))
    return first + '/' + std::string(takeComponent(path));
  // Folders such as `.bin` and `.vite` belong to tools.
  return first.starts_with('.') ? "" : first;
}

} // namespace

StringId owningScript(const Tables &tables, FunctionId id) {
  const Function &function = tables[id];
  const auto isInPackage = [&](StringId script) {
    return !packageAt(belowNodeModules(tables[script].substr(0, kLongestPath)).value_or(""))
                .empty();
  };
  const bool hasLeftPackage = function.mapping != Mapping::None &&
                              isInPackage(function.generated.script) &&
                              !isInPackage(function.definition.script);
  return hasLeftPackage ? function.generated.script : function.definition.script;
}

Origin originOf(const Tables &tables, FunctionId id) {
  const Function &function = tables[id];
  const State state = stateOf(function.kind);
  if (state == State::Native)
    return {Category::Native};
  if (state != State::JS || function.kind == FunctionKind::Truncated)
    return {Category::Runtime};

  const std::string_view script = tables[owningScript(tables, id)].substr(0, kLongestPath);
  if (const std::optional<std::string_view> below = belowNodeModules(script))
    return {Category::Dependency, packageAt(*below)};
  if (isRuntime(script))
    return {Category::Runtime};
  return {function.mapping == Mapping::Ignored ? Category::Dependency : Category::App};
}

std::string_view nameOf(Category category) {
  constexpr std::array<std::string_view, 4> kNames{"app", "dependency", "runtime", "native"};
  return kNames.at(static_cast<size_t>(category));
}

std::string_view nameOf(FunctionKind kind) {
  constexpr std::array<std::string_view, 11> kNames{"function", "eval",    "regexp",    "wasm",
                                                    "builtin",  "host",    "collector", "pause",
                                                    "idle",     "program", "truncated"};
  static_assert(kNames.size() == static_cast<size_t>(FunctionKind::Truncated) + 1);
  return kNames.at(static_cast<size_t>(kind));
}

} // namespace jsprof
