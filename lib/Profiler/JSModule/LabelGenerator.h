#pragma once

#include "ProfileObject.h"
#include "QuickJS/Contexts.h"

namespace jsprof::quickjs {

/// Labels the samples of a recording with what a script's `generateLabels` returns for each.
class LabelGenerator {
public:
  /// Takes hold of the recording's contexts, so no JavaScript may have run since it was taken.
  LabelGenerator(JSContext *context, Contexts &contexts, const Recording &recording);

  /// `origins` are those of the object's profile. Throws what `generateLabels` throws.
  void apply(JSValueConst generateLabels, ProfileObject &object,
             const std::vector<Recording::Origin> &origins);

private:
  Value contextOf(ContextId id) const;
  Value describeSample(const Profile &profile, size_t row, const Recording::Origin &origin) const;
  Labels labelsIn(JSValueConst result) const;

  JSContext *context_;
  const Recording &recording_;
  std::vector<Value> contexts_;
};

} // namespace jsprof::quickjs
