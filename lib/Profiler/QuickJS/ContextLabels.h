#pragma once

#include "ObjectReader.h"
#include "Profiler/Model/Labels.h"

namespace jsprof::quickjs {

/// A number as a label's value. pprof's numbers are integers, so any other becomes text.
decltype(Label::value) labelValueOf(double number);

/// An object's own enumerable data properties that are strings or numbers. Runs no JavaScript.
Labels labelsOf(const void *object, const ObjectReader &reader);

/// The reverse, or an exception. An integer that no number of JavaScript's can hold becomes text.
JSValue newObjectOf(JSContext *context, const Labels &labels);

} // namespace jsprof::quickjs
