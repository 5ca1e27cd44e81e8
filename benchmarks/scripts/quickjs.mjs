// usage: bench-host attached|detached quickjs.mjs jsprof|floor|none EXPERIMENT [ARGS...]
/* global host */
import * as os from 'os';
import * as std from 'std';
import {experiments} from './experiments.mjs';

const [self, samplerName, experiment, ...rest] = scriptArgs;
const engine = {
  ...host,
  sleep: os.sleepAsync,
  read: std.loadFile,
  readScript: name => std.loadFile(self.replace(/[^/]*$/, name)),
  readPackage: path => std.loadFile(`${std.getenv('JSPROF_PEERS')}/node_modules/${path}`),
  memory() {
    std.gc();
    host.trimHeap();
    return 1024 * /Anonymous:\s*(\d+)/.exec(std.open('/proc/self/smaps_rollup', 'r').readAsString())[1];
  },
};

const samplers = {
  none: () => null,
  floor: () => ({start: host.startSignals, stop: host.stopSignals}),
  async jsprof() {
    const profiler = await import('jsprof');
    const state = profiler.getState();
    let profile;
    return {
      start: intervalMicros => profiler.start({intervalMicros}),
      stop() {
        const samples = state[profiler.constants.kSampleCount];
        profile = profiler.stop();
        return samples;
      },
      saveJSON: path => profile.save(path),
      encodePprof: () => profile.encode(),
      setContext: profiler.setContext,
    };
  },
};

print(JSON.stringify(await experiments[experiment](engine, await samplers[samplerName](), ...rest)));
