// usage: node react-native-devtools.mjs OUTPUT
// Records from React Native DevTools, and then has the program push a recording to it.
import {setTimeout as sleep} from 'node:timers/promises';
import {withChromium} from '../../Inputs/devtools/chromium.mjs';
import {PerformancePanel} from '../../Inputs/devtools/panel.mjs';
import {startDevServer} from './dev-server.mjs';
import {input, jsprof} from './program.mjs';

const metro = await startDevServer();
const program = jsprof('run', '--metro', metro.url, '-o', process.argv[2], input('busy.js'));
await program.expect(/ready/);
const [target] = await metro.targets(1);

await withChromium(async open => {
  const openPanel = async () =>
    PerformancePanel.on(await open(`${metro.url}${target.devtoolsFrontendUrl}&panel=timeline`));

  console.log('== recorded');
  const recording = await openPanel();
  await recording.record(() => sleep(500));
  await recording.print();
  await recording.page.close();

  console.log('== pushed');
  const waiting = await openPanel();
  await waiting.untilScriptsAreListed();
  program.signal('SIGUSR1');
  await program.expect(/SIGUSR1 again/);
  await sleep(500);
  program.signal('SIGUSR1');
  await waiting.untilDrawn();
  await waiting.print();
});
process.exit();
