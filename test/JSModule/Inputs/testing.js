// Assertions, and exact samples.
import * as profiler from 'jsprof';

/** For tests that take their samples themselves. */
export const noTicks = {intervalMicros: 60e6};

export function ok(condition, what) {
  if (!condition) throw new Error(`not so: ${what}`);
}

export function equal(actual, expected) {
  const [left, right] = [actual, expected].map(value => JSON.stringify(value));
  ok(left === right, `${left} equals ${right}`);
}

export function throws(work, pattern) {
  let thrown = 'nothing';
  try {
    work();
  } catch (error) {
    thrown = error;
  }
  ok(pattern.test(thrown), `${thrown} matches ${pattern}`);
  return thrown;
}

/** Stops, and gives the leaf's name and the context of each sample that is not idle. */
export function stopAndList(restart = false) {
  const samples = [];
  profiler.stop(restart, ({node, context}) => void samples.push({name: node.name, ...context}));
  return samples;
}

export const sampleCount = () => profiler.getState()[profiler.constants.kSampleCount];

export function nodesOf(root) {
  return [root, ...root.children.flatMap(nodesOf)];
}
