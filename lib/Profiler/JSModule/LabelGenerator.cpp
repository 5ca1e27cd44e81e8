#include "LabelGenerator.h"

#include "QuickJS/ContextLabels.h"

namespace jsprof::quickjs {

LabelGenerator::LabelGenerator(JSContext *context, Contexts &contexts, const Recording &recording)
    : context_(context), recording_(recording) {
  for (size_t i = 0; i < recording.contextLabels.size(); ++i) {
    const void *object = contexts.find(recording.firstContext + i);
    contexts_.emplace_back(context, object != nullptr ? JS_DupValue(context, valueOf(object))
                                                      : JS_UNDEFINED);
  }
}

/// A context that was copied, to keep under the runtime's memory limit, is made anew.
Value LabelGenerator::contextOf(ContextId id) const {
  if (id == kNoContext)
    return {context_, JS_UNDEFINED};
  const size_t index = id - recording_.firstContext;
  return own(context_, JS_IsObject(*contexts_[index])
                           ? contexts_[index].copy()
                           : newObjectOf(context_, recording_.contextLabels[index]));
}

Value LabelGenerator::describeSample(const Profile &profile, size_t row,
                                     const Recording::Origin &origin) const {
  const Thread &thread = profile.threads.front();
  Value sample = own(context_, JS_NewObject(context_));
  const auto number = [&](const char *key, int64_t value) {
    define(context_, *sample, key, JS_NewInt64(context_, value));
  };
  define(context_, *sample, "context", contextOf(origin.context).release());
  number("timestamp", (thread.timestamps[row] + recording_.epochOffset) / kMicrosecond);
  if (recording_.options.measuresCpu())
    number("cpuTime", thread.values.back()[row]);
  if (recording_.options.collectAsyncId)
    number("asyncId", origin.asyncId);
  return sample;
}

Labels LabelGenerator::labelsIn(JSValueConst result) const {
  Labels labels;
  if (JS_IsUndefined(result) || JS_IsNull(result))
    return labels;
  if (!JS_IsObject(result))
    throwTypeError(context_, "generateLabels must return an object");
  const auto add = [&](JSAtom key) {
    const Value value = own(context_, JS_GetProperty(context_, result, key));
    if (JS_IsNumber(*value))
      labels.push_back(
          {textOf(context_, key), labelValueOf(numberOf(context_, *value, "a label"))});
    else if (JS_IsString(*value))
      labels.push_back({textOf(context_, key), textOf(context_, *value, "a label")});
  };
  if (!forEachKey(context_, result, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY, add))
    throw Pending();
  return labels;
}

void LabelGenerator::apply(JSValueConst generateLabels, ProfileObject &object,
                           const std::vector<Recording::Origin> &origins) {
  Profile &profile = object.profile();
  const NodeTree &tree = object.tree();
  std::vector<std::optional<Value>> nodes(tree.size());
  Thread &thread = profile.threads.front();
  thread.labels.assign(thread.size(), LabelSetId::Empty);

  for (size_t row = 0; row < thread.size(); ++row) {
    if (profile.tables.stateOf(thread.stacks[row]) == State::Idle)
      continue;
    std::optional<Value> &node = nodes[indexOf(tree.nodeOfSample(row))];
    if (!node)
      node = tree.newObject(context_, tree.nodeOfSample(row));
    const Value request = own(context_, JS_NewObject(context_));
    define(context_, *request, "node", node->copy());
    define(context_, *request, "context", describeSample(profile, row, origins[row]).release());
    JSValue argument = *request;
    const Value result =
        own(context_, JS_Call(context_, generateLabels, JS_UNDEFINED, 1, &argument));
    thread.labels[row] = profile.tables.intern(labelsIn(*result));
  }
}

} // namespace jsprof::quickjs
