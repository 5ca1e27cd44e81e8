// Each experiment gives figures by name. They run alike in QuickJS and in Node: an `engine` has the
// clocks, in microseconds, and a `sampler` has start(interval) and stop(), which gives a count.
import {atDepth, wideStacks, workloads} from './workloads.mjs';

const median = values => values.toSorted((a, b) => a - b)[values.length >> 1];
const nobody = {start() {}, stop: () => 0};

async function timed(engine, work) {
  const start = engine.now();
  await work();
  return engine.now() - start;
}

/** Spins, and adds up the jumps in the clock: the time in which the thread was not running this. */
function stolenWhileSpinning({now}, micros) {
  let stolen = 0;
  for (let last = now(), end = last + micros; last < end;) {
    for (let i = 0; i < 10; i++);
    const time = now();
    // A longer one is another program's turn on the core.
    if (time - last > 1.5 && time - last < 100) stolen += time - last;
    last = time;
  }
  return stolen;
}

/** The median of what `sampler` adds to `measure`, over rounds with it and without by turns. */
async function added(sampler, interval, rounds, measure) {
  const results = [];
  for (let round = 0; round < rounds; round++) {
    const [without, within] = [{sampler: nobody}, {sampler}];
    for (const trial of [without, within]) {
      await trial.sampler.start(interval);
      trial.amount = await measure();
      trial.samples = await trial.sampler.stop();
    }
    results.push({total: within.amount - without.amount, samples: within.samples});
  }
  return {total: median(results.map(r => r.total)), each: median(results.map(r => r.total / r.samples))};
}

export const experiments = {
  async pause(engine, sampler) {
    const figures = {};
    for (const depth of [10, 100])
      figures[depth] = (await added(sampler, 200, 5, () => atDepth(depth - 5, () => stolenWhileSpinning(engine, 60e3)))).each;
    return figures;
  },

  /** For each second: what is stolen while busy, and the thread's CPU time while it waits. */
  async mostlyIdle(engine, sampler) {
    const {total} = await added(sampler, 1000, 3, async () => {
      let lost = 0;
      for (let burst = 0; burst < 2; burst++) {
        lost += stolenWhileSpinning(engine, 10e3) - engine.threadCpu();
        await engine.sleep(90);
        lost += engine.threadCpu();
      }
      return lost;
    });
    return {lost: 5 * total};
  },

  async idle(engine, sampler) {
    const {total} = await added(sampler, 1000, 1, async () => {
      await engine.sleep(500);
      const before = engine.processCpu();
      await engine.sleep(1000);
      return engine.processCpu() - before;
    });
    return {cpu: total};
  },

  async delivery(engine, sampler) {
    const figures = {};
    for (const interval of [1000, 100]) {
      await sampler.start(interval);
      stolenWhileSpinning(engine, 2e6);
      figures[interval] = (100 * (await sampler.stop())) / (2e6 / interval);
    }
    return figures;
  },

  /** TypeScript for five seconds at 10 kHz. */
  async typescript(engine, sampler) {
    const work = workloads.typescript(engine);
    for (let i = 0; i < 3; i++) work();
    const memory = engine.memory();
    const start = await timed(engine, () => sampler.start(100));
    for (const end = engine.now() + 5e6; engine.now() < end;) work();
    const grown = engine.memory() - memory;
    let samples;
    const stop = await timed(engine, async () => (samples = await sampler.stop()));
    const json = stop + (await timed(engine, () => sampler.saveJSON?.('typescript.cpuprofile')));
    const pprof = stop + (await timed(engine, () => sampler.encodePprof?.()));
    const nodes = sampler.saveJSON && JSON.parse(engine.read('typescript.cpuprofile')).nodes.length;
    return {start, stop, bytes: grown / samples, perNode: json / nodes, perSample: pprof / samples};
  },

  async knownStacks(engine, sampler) {
    await sampler.start(100);
    stolenWhileSpinning(engine, 0.3e6);
    const memory = engine.memory();
    stolenWhileSpinning(engine, 3e6);
    const grown = engine.memory() - memory;
    return {bytes: grown / ((await sampler.stop()) * (3 / 3.3))};
  },

  async contexts(engine, sampler) {
    const context = {};
    const perCall = call => {
      const start = engine.now();
      for (let i = 0; i < 2e6; i++) call(context);
      return (engine.now() - start) / 2e3;
    };
    await sampler.start(1000);
    const figures = {setContext: perCall(sampler.setContext)};
    for (const name of ['empty', 'emptyHost']) if (engine[name]) figures[name] = perCall(engine[name]);
    await sampler.stop();
    return figures;
  },

  /** Stops with a context in each sample. */
  async labelled(engine, sampler) {
    const work = wideStacks();
    await sampler.start(100);
    for (let id = 0, end = engine.now() + 3e6; engine.now() < end; id++) work(sampler.setContext({id: id % 100}));
    let samples;
    const stop = await timed(engine, async () => (samples = await sampler.stop()));
    return {stop, perSample: (stop + (await timed(engine, () => sampler.encodePprof()))) / samples};
  },

  /** Saves split.cpuprofile. */
  async split(engine, sampler, locked) {
    const run = new Function(`${engine.readScript('split.js')}; return split;`)();
    await sampler.start(1000);
    const spent = run(engine.now, locked === 'locked' ? 1000 : 0, 4e6);
    await sampler.stop();
    sampler.saveJSON('split.cpuprofile');
    return spent;
  },

  /** One piece of a workload, between the marks that callgrind counts within. */
  async count(engine, sampler, name, interval, withContext) {
    const work = workloads[name](engine);
    if (withContext) sampler.setContext({});
    await work();
    // After a collection, every mode is as far from the next.
    engine.memory();
    if (+interval) sampler.start(+interval);
    engine.startCounting();
    const time = await timed(engine, work);
    engine.stopCounting();
    return {time, samples: +interval && sampler.stop()};
  },
};
