#pragma once

#include "NodeTree.h"
#include "Profiler/Sampling/Recording.h"

#include <variant>

namespace jsprof::quickjs {

/// What `stop` returns. It holds the packed recording until a script first needs the profile, so
/// that stopping costs the same whatever the size.
class ProfileObject {
public:
  ProfileObject(std::variant<Recording, Profile> content, bool lineNumbers)
      : content_(std::move(content)), lineNumbers_(lineNumbers) {}

  static void addClass(JSContext *context);
  Value intoJavaScript(JSContext *context) &&;

  Profile &profile();
  const NodeTree &tree();

private:
  std::variant<Recording, Profile> content_;
  bool lineNumbers_;
  std::shared_ptr<const NodeTree> tree_;
};

} // namespace jsprof::quickjs
