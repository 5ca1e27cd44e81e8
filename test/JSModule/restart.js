// `stop(true)` leaves no gap, and no sample is in two profiles.
// RUN: jsprof run --manual %s
import * as profiler from 'jsprof';
import {equal, sampleCount} from './Inputs/testing.js';

function marked() {
  profiler.sample();
}

const profiles = [];
const ids = [];
const noteId = ({context: {context}}) => void (context && ids.push(context.id));
profiler.start({intervalMicros: 100});
for (let id = 0; id < 20; id++) {
  profiler.runWithContext({id}, marked);
  while (sampleCount() < 20) [];
  profiles.push(profiler.stop(true, noteId).toJSON());
  equal([...new Set(ids.splice(0))], [id]);
}
profiler.stop();
equal(profiles.slice(1).map(next => next.startTime), profiles.slice(0, -1).map(last => last.endTime));
