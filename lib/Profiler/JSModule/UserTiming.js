// `performance.mark` and `performance.measure`, after the W3C's User Timing. The value of this
// script is a function that adds them; `record(name, ago, duration)` takes milliseconds.
(performance, record) => {
  const origin = performance.now();
  const marks = new Map();

  const timeOf = mark => {
    if (typeof mark === "number") return mark;
    if (!marks.has(mark)) throw new SyntaxError(`there is no mark named ${mark}`);
    return marks.get(mark);
  };

  performance.mark = function mark(name, options) {
    name = `${name}`;
    const startTime = options?.startTime ?? performance.now();
    record(name, performance.now() - startTime);
    marks.set(name, startTime);
    return { name, entryType: "mark", startTime, duration: 0, detail: options?.detail ?? null };
  };

  performance.measure = function measure(name, start, end) {
    name = `${name}`;
    const given = typeof start === "object" && start !== null ? start : { start, end };
    let from = given.start === undefined ? undefined : timeOf(given.start);
    let to = given.end === undefined ? undefined : timeOf(given.end);
    if (given.duration !== undefined) {
      if (from !== undefined) to = from + given.duration;
      else if (to !== undefined) from = to - given.duration;
    }
    const startTime = from ?? origin;
    const duration = (to ?? performance.now()) - startTime;
    record(name, performance.now() - startTime, duration);
    return { name, entryType: "measure", startTime, duration, detail: given.detail ?? null };
  };

  performance.clearMarks = function clearMarks(name) {
    if (name === undefined) marks.clear();
    else marks.delete(`${name}`);
  };

  // Measures are kept only in recordings.
  performance.clearMeasures = function clearMeasures() {};
};
