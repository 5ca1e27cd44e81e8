// RUN: jsprof run --manual %s
import * as profiler from 'jsprof';
import * as os from 'os';
import {equal, noTicks, ok, sampleCount, throws} from './Inputs/testing.js';

throws(() => profiler.stop(), /not started/);
throws(() => profiler.start({intervalMicro: 100}), /TypeError: unknown option intervalMicro; .*intervalMicros/);
throws(() => profiler.start({intervalMicros: '100'}), /TypeError: intervalMicros must be a number/);
throws(() => profiler.start({intervalMicros: 1}), /RangeError: intervalMicros: .* from 50/);
throws(() => profiler.start({durationMillis: NaN}), /RangeError: durationMillis/);
throws(() => profiler.start({clock: 'sun'}), /RangeError: clock must be "wall" or "cpu"/);
throws(() => profiler.start({lineNumbers: 1}), /TypeError: lineNumbers must be true or false/);
throws(() => profiler.start({sourceMaps: null}), /TypeError: sourceMaps must be true, a path/);
throws(() => profiler.setContext('text'), /TypeError: a context must be an object/);
equal(profiler.isStarted(), false);

// The state is live, and starts at 0 each time.
const state = profiler.getState();
for (let round = 0; round < 2; round++) {
  profiler.start(noTicks);
  throws(() => profiler.start(), /already started/);
  equal([profiler.isStarted(), state[profiler.constants.kSampleCount]], [true, 0]);
  profiler.sample();
  equal([state[profiler.constants.kSampleCount], sampleCount()], [1, 1]);
  profiler.stop();
}

// A process's first thread has the process's id.
equal(profiler.getNativeThreadId(), os.getpid());

const pending = profiler.profile({durationMillis: 60});
equal(profiler.isStarted(), true);
const {startTime, endTime} = (await pending).toJSON();
ok(endTime - startTime >= 59_000, 'the recording lasts for its duration');
equal(profiler.isStarted(), false);

const overtaken = profiler.profile({durationMillis: 1});
profiler.stop();
profiler.start();
ok(/stopped before its time/.test(await overtaken.catch(String)) && profiler.isStarted(), 'it stops only its own');
profiler.stop();
ok(/unknown option/.test(await profiler.profile({oops: 1}).catch(String)), 'a wrong option rejects');
