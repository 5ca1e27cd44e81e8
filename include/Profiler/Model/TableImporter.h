#pragma once

#include "Profiler/Model/Tables.h"

#include <functional>
#include <vector>

namespace jsprof {

/// Copies rows from one set of tables into another, each on first use, and gives their ids there.
/// Merging, joining a recording's chunks, filtering and symbolicating are all such copies.
class TableImporter {
public:
  /// Gives the stack in the destination that results when `parent`, already there, calls the
  /// source's `frame`. It may push one frame, several or none.
  using PushFrame = std::function<StackId(StackId parent, FrameId frame)>;

  /// Both tables must outlive the importer, and `from` must not grow meanwhile.
  TableImporter(const Tables &from, Tables &to, PushFrame pushFrame = nullptr);

  StringId operator()(StringId id);
  FunctionId operator()(FunctionId id);
  FrameId operator()(FrameId id);
  StackId operator()(StackId id);
  LabelSetId operator()(LabelSetId id);

private:
  Definition import(const Definition &definition);

  const Tables &from_;
  Tables &to_;
  PushFrame pushFrame_;
  std::vector<StringId> strings_;
  std::vector<FunctionId> functions_;
  std::vector<FrameId> frames_;
  std::vector<StackId> stacks_;
  std::vector<LabelSetId> labelSets_;
  /// The callers of the stack being imported that are not imported yet, leaf first.
  std::vector<StackId> missing_;
};

} // namespace jsprof
