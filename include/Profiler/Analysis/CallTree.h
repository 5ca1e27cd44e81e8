#pragma once

#include "Profiler/Analysis/Weight.h"
#include "Profiler/Model/Profile.h"

#include <cstdint>
#include <vector>

namespace jsprof {

/// Sorts frames, or keys, into classes that are numbered from 0.
struct Partition {
  std::vector<uint32_t> classOf;
  uint32_t size = 0;
};

/// Frames by function: the class is a FunctionId. Functions that source maps have traced to one
/// definition, from two builds say, share the id of the first.
Partition framesByFunction(const Tables &tables);

/// The sampled stacks of a profile as a tree, in which siblings have distinct keys. A node's key is
/// the class of its frames.
///
/// Nodes are numbered in preorder, so a subtree is a range of numbers, and whether a node is inside
/// another is one comparison. That lets every analysis be a plain loop, whatever the depth.
class CallTree {
public:
  /// The empty stack. It has no key.
  static constexpr uint32_t kRoot = 0;

  CallTree(const Profile &profile, const Partition &frames);
  /// The tree whose keys are FunctionIds.
  explicit CallTree(const Profile &profile) : CallTree(profile, framesByFunction(profile.tables)) {}

  uint32_t size() const { return static_cast<uint32_t>(nodes_.size()); }
  uint32_t key(uint32_t node) const { return nodes_[node].key; }
  uint32_t parent(uint32_t node) const { return nodes_[node].parent; }
  Weight self(uint32_t node) const { return before_[node + 1] - before_[node]; }
  Weight total(uint32_t node) const { return before_[nodes_[node].end] - before_[node]; }
  /// `stack` must be that of a sample.
  uint32_t nodeOf(StackId stack) const { return nodeOfStack_[indexOf(stack)]; }

  /// Adds up subtrees. They must come in preorder; one within an earlier one is left out, so that
  /// recursion counts once.
  class Total {
  public:
    void add(const CallTree &tree, uint32_t node) {
      if (node < coveredUntil_)
        return;
      weight_ += tree.total(node);
      coveredUntil_ = tree.nodes_[node].end;
    }
    Weight weight() const { return weight_; }

  private:
    Weight weight_;
    uint32_t coveredUntil_ = 0;
  };

  /// The cost of each key.
  std::vector<Cost> costs() const;
  /// The cost of each class of keys.
  std::vector<Cost> costs(const Partition &keys) const;

private:
  struct Node {
    uint32_t key;
    uint32_t parent;
    /// One past the last node of the subtree.
    uint32_t end;
  };

  void mergeStacks(const Profile &profile, const Partition &frames);
  void addWeights(const Profile &profile);
  template <typename ClassOf> std::vector<Cost> costs(uint32_t classes, ClassOf classOf) const;

  uint32_t keyCount_;
  std::vector<Node> nodes_;
  /// The self weight of all earlier nodes, with one more entry for the whole tree.
  std::vector<Weight> before_;
  std::vector<uint32_t> nodeOfStack_;
};

} // namespace jsprof
