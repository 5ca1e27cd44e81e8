import * as profiler from 'jsprof';

function takeOneSample() {
  profiler.sample();
}

function functionsOf(profile) {
  return profile.toJSON().nodes.map(({callFrame}) => `${callFrame.functionName} ${callFrame.url}`);
}

profiler.start({sourceMaps: ['dist/main.js.map']});
for (const restart of [true, false]) {
  takeOneSample();
  globalThis.print(functionsOf(profiler.stop(restart)).join('\n'));
}
