#pragma once

#include "Profiler/Model/Tables.h"

#include <string>
#include <string_view>

namespace jsprof {

/// Whose code a function is.
enum class Category : uint8_t {
  App,
  /// Under `node_modules`, or on a source map's ignore list.
  Dependency,
  /// The platform's own JavaScript, and the special frames.
  Runtime,
  Native,
};

struct Origin {
  Category category = Category::App;
  /// A dependency's package, such as `@babel/core`. Empty when its path names none.
  std::string package = {};
};

/// The script that says whose code a function is: its own, unless a package's source map has led
/// out of that package, as to `webpack://lib/src/index.js`.
StringId owningScript(const Tables &tables, FunctionId id);

Origin originOf(const Tables &tables, FunctionId id);

/// `app`, `dependency`, `runtime` or `native`.
std::string_view nameOf(Category category);
/// `function`, `builtin`, `host`, `eval`, `regexp`, `wasm`, `collector` and so on.
std::string_view nameOf(FunctionKind kind);

} // namespace jsprof
