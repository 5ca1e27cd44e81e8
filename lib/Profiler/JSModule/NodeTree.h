#pragma once

#include "Binding.h"
#include "Profiler/Model/Profile.h"

#include <memory>
#include <vector>

namespace jsprof::quickjs {

/// The call tree behind `topDownRoot`. It stays in C++: a node becomes a JavaScript object only
/// when a script asks for its parent's children.
class NodeTree : public std::enable_shared_from_this<NodeTree> {
public:
  /// The tree of a profile's one thread, with a node for each function under each caller or, with
  /// `lineNumbers`, for each line executing in it.
  NodeTree(const Profile &profile, bool lineNumbers);

  static void addClass(JSContext *context);

  size_t size() const { return tables_.stackCount(); }
  StackId nodeOfSample(size_t row) const { return sampleNodes_[row]; }
  Value newObject(JSContext *context, StackId node) const;

private:
  static NativeFunction getChildren;

  /// A node is a stack in here, and the root is StackId::Root.
  Tables tables_;
  std::vector<StackId> sampleNodes_;
  std::vector<uint32_t> hitCounts_;
  /// StackId::Root where there is none.
  std::vector<StackId> firstChildren_;
  std::vector<StackId> nextSiblings_;
};

} // namespace jsprof::quickjs
