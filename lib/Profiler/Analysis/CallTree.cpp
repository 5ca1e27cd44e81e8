#include "Profiler/Analysis/CallTree.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace jsprof {
namespace {

/// Ends a list of stacks. The root is nobody's child, so its id is free.
constexpr uint32_t kEnd = 0;

/// The children of each stack as a linked list, without those that lead to no sample.
struct Children {
  std::vector<uint32_t> first;
  std::vector<uint32_t> next;
  /// The stacks that are in a list.
  uint32_t count = 0;
};

Children sampledChildren(const Profile &profile) {
  const uint32_t stacks = profile.tables.stackCount();
  std::vector<uint8_t> sampled(stacks);
  for (const Thread &thread : profile.threads)
    for (const StackId stack : thread.stacks)
      sampled[indexOf(stack)] = 1;

  Children children{std::vector<uint32_t>(stacks, kEnd), std::vector<uint32_t>(stacks, kEnd)};
  for (uint32_t stack = stacks - 1; stack > 0; --stack) {
    if (sampled[stack] == 0 && children.first[stack] == kEnd)
      continue;
    const uint32_t parent = indexOf(profile.tables[StackId{stack}].parent);
    children.next[stack] = std::exchange(children.first[parent], stack);
    ++children.count;
  }
  return children;
}

} // namespace

Partition framesByFunction(const Tables &tables) {
  Interner<FunctionId, Definition> definitions;
  std::vector<uint32_t> firstWithDefinition;
  std::vector<uint32_t> functions(tables.functionCount());
  std::iota(functions.begin(), functions.end(), 0);
  for (uint32_t &id : functions) {
    const Function &function = tables[FunctionId{id}];
    if (function.mapping == Mapping::None)
      continue;
    const uint32_t definition = indexOf(definitions.intern(function.definition));
    if (definition == firstWithDefinition.size())
      firstWithDefinition.push_back(id);
    id = firstWithDefinition[definition];
  }

  Partition frames{std::vector<uint32_t>(tables.frameCount()), tables.functionCount()};
  for (uint32_t frame = 0; frame < tables.frameCount(); ++frame)
    frames.classOf[frame] = functions[indexOf(tables[FrameId{frame}].function)];
  return frames;
}

CallTree::CallTree(const Profile &profile, const Partition &frames)
    : keyCount_(frames.size), nodeOfStack_(profile.tables.stackCount()) {
  mergeStacks(profile, frames);
  for (uint32_t node = size() - 1; node > kRoot; --node)
    nodes_[parent(node)].end = std::max(nodes_[parent(node)].end, nodes_[node].end);
  addWeights(profile);
}

/// A node stands for a list of stacks. Visiting it deals their children into one new list for each
/// key. Every stack is dealt once, and nothing is hashed.
void CallTree::mergeStacks(const Profile &profile, const Partition &frames) {
  struct Pending {
    uint32_t key, parent, stacks;
  };
  /// Where in `pending` the child of `parent` with a given key is.
  struct Slot {
    uint32_t parent = UINT32_MAX, index = 0;
  };
  auto [first, next, count] = sampledChildren(profile);
  std::vector<Slot> slots(frames.size);
  std::vector<Pending> pending = {{0, kRoot, indexOf(StackId::Root)}};
  nodes_.reserve(count + 1);

  while (!pending.empty()) {
    const uint32_t node = size();
    uint32_t stack = pending.back().stacks;
    nodes_.push_back({pending.back().key, pending.back().parent, node + 1});
    pending.pop_back();
    do {
      nodeOfStack_[stack] = node;
      for (uint32_t child = first[stack]; child != kEnd;) {
        const uint32_t key = frames.classOf[indexOf(profile.tables[StackId{child}].frame)];
        if (slots[key].parent != node) {
          slots[key] = {node, static_cast<uint32_t>(pending.size())};
          pending.push_back({key, node, kEnd});
        }
        // Moves the child from its parent's list to that of its node.
        child = std::exchange(next[child], std::exchange(pending[slots[key].index].stacks, child));
      }
      stack = next[stack];
    } while (stack != kEnd);
  }
}

void CallTree::addWeights(const Profile &profile) {
  before_.resize(size() + 1);
  for (const Thread &thread : profile.threads)
    for (size_t row = 0; row < thread.size(); ++row)
      before_[nodeOf(thread.stacks[row]) + 1] += weightAt(profile, thread, row);
  for (uint32_t node = 0; node < size(); ++node)
    before_[node + 1] += before_[node];
}

template <typename ClassOf>
std::vector<Cost> CallTree::costs(uint32_t classes, ClassOf classOf) const {
  std::vector<Cost> costs(classes);
  std::vector<Total> totals(classes);
  for (uint32_t node = kRoot + 1; node < size(); ++node) {
    const uint32_t index = classOf(key(node));
    costs[index].self += self(node);
    totals[index].add(*this, node);
  }
  for (uint32_t index = 0; index < classes; ++index)
    costs[index].total = totals[index].weight();
  return costs;
}

std::vector<Cost> CallTree::costs() const {
  return costs(keyCount_, [](uint32_t key) { return key; });
}

std::vector<Cost> CallTree::costs(const Partition &keys) const {
  return costs(keys.size, [&](uint32_t key) { return keys.classOf[key]; });
}

} // namespace jsprof
