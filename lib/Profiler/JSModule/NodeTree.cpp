#include "NodeTree.h"

#include "Profiler/Model/TableImporter.h"

namespace jsprof::quickjs {
namespace {

struct Node {
  std::shared_ptr<const NodeTree> tree;
  StackId id;
};

} // namespace

NodeTree::NodeTree(const Profile &profile, bool lineNumbers) {
  TableImporter import(profile.tables, tables_, [&](StackId parent, FrameId id) {
    const StackFrame &frame = profile.tables[id];
    const Position position{.line = lineNumbers ? frame.position.line : 0};
    return tables_.push(parent, tables_.intern(StackFrame{import(frame.function), position}));
  });
  for (StackId stack : profile.threads.front().stacks)
    sampleNodes_.push_back(import(stack));

  hitCounts_.resize(size());
  for (StackId node : sampleNodes_)
    ++hitCounts_[indexOf(node)];
  firstChildren_.resize(size());
  nextSiblings_.resize(size());
  for (auto node = static_cast<uint32_t>(size() - 1); node > 0; --node)
    nextSiblings_[node] =
        std::exchange(firstChildren_[indexOf(tables_[StackId{node}].parent)], StackId{node});
}

void NodeTree::addClass(JSContext *context) { NativeClass<Node>::add(context, "ProfileNode"); }

Value NodeTree::newObject(JSContext *context, StackId node) const {
  Definition definition;
  if (node != StackId::Root) {
    const StackFrame &frame = tables_[tables_[node].frame];
    definition = tables_[frame.function].definition;
    if (frame.position.line != 0)
      definition.position = frame.position;
  }
  Value object = NativeClass<Node>::create(context, {shared_from_this(), node});
  const auto text = [&](const char *key, std::string_view value) {
    define(context, *object, key, newString(context, value).release());
  };
  const auto number = [&](const char *key, uint32_t value) {
    define(context, *object, key, JS_NewUint32(context, value));
  };
  text("name", node == StackId::Root ? kRootName : tables_[definition.name]);
  text("scriptName", tables_[definition.script]);
  number("scriptId", indexOf(definition.script));
  number("lineNumber", definition.position.line);
  number("columnNumber", definition.position.column);
  number("hitCount", hitCounts_[indexOf(node)]);
  // An own property, so that copying or printing a node takes its children along.
  defineAccessor(context, *object, "children",
                 JS_NewCFunction(context, guarded<getChildren>, "children", 0));
  return object;
}

JSValue NodeTree::getChildren(JSContext *context, JSValueConst self, JSValueConst * /*arguments*/) {
  const auto &[tree, parent] = NativeClass<Node>::in(context, self);
  Value children = own(context, JS_NewArray(context));
  uint32_t count = 0;
  for (StackId child = tree->firstChildren_[indexOf(parent)]; child != StackId::Root;
       child = tree->nextSiblings_[indexOf(child)])
    if (JS_DefinePropertyValueUint32(context, *children, count++,
                                     tree->newObject(context, child).release(), JS_PROP_C_W_E) < 0)
      throw Pending();
  define(context, self, "children", children.copy());
  return children.release();
}

} // namespace jsprof::quickjs
