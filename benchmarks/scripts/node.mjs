// usage: node --expose-gc node.mjs v8|datadog EXPERIMENT [ARGS...]
import {readFileSync, writeFileSync} from 'node:fs';
import {Session} from 'node:inspector/promises';
import {createRequire} from 'node:module';
import {setTimeout} from 'node:timers/promises';
import {experiments} from './experiments.mjs';

const [samplerName, experiment, ...rest] = process.argv.slice(2);
const require = createRequire(`${process.env.JSPROF_PEERS}/`);
const read = path => readFileSync(path, 'utf8');
const total = ({user, system}) => user + system;

const engine = {
  now: () => performance.now() * 1000,
  threadCpu: () => total(process.threadCpuUsage()),
  processCpu: () => total(process.cpuUsage()),
  sleep: setTimeout,
  read,
  readScript: name => read(new URL(name, import.meta.url)),
  readPackage: path => read(`${process.env.JSPROF_PEERS}/node_modules/${path}`),
};
// V8's own heap comes and goes by more than its profiler takes, so this is what lies outside it.
engine.memory = () => (globalThis.gc(), process.memoryUsage().rss - require('v8').getHeapStatistics().total_physical_size);

let profile;
const samplers = {
  async v8() {
    const session = new Session();
    session.connect();
    await session.post('Profiler.enable');
    return {
      async start(interval) {
        await session.post('Profiler.setSamplingInterval', {interval});
        await session.post('Profiler.start');
      },
      stop: async () => ({profile} = await session.post('Profiler.stop')).profile.samples.length,
      saveJSON: path => writeFileSync(path, JSON.stringify(profile)),
    };
  },
  datadog() {
    const {time, encodeSync} = require('@datadog/pprof');
    return {
      start: intervalMicros => time.start({intervalMicros, withContexts: true, durationMillis: 10_000}),
      stop() {
        profile = time.stop(false, ({context}) => context?.context ?? {});
        return profile.sample.reduce((sum, {value}) => sum + Number(value[0]), 0);
      },
      encodePprof: () => encodeSync(profile),
      setContext: time.setContext,
    };
  },
};

console.log(JSON.stringify(await experiments[experiment](engine, await samplers[samplerName](), ...rest)));
