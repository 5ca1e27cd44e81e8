// usage: node chrome.mjs SCRIPT
// Records SCRIPT from Chromium's DevTools: first as it records Node, then as it records a page.
import {setTimeout as sleep} from 'node:timers/promises';
import {withChromium} from '../../Inputs/devtools/chromium.mjs';
import {PerformancePanel} from '../../Inputs/devtools/panel.mjs';
import {jsprof} from './program.mjs';

const program = jsprof('run', '--inspect=0', process.argv[2]);
const socket = (await program.expect(/ws:\/\/\S+\n/)).trim().slice('ws://'.length);
await program.expect(/ready/);

await withChromium(async open => {
  for (const app of ['js_app', 'inspector']) {
    console.log(`== ${app}`);
    const page = await open(`${app}.html?panel=timeline&ws=${socket}`);
    const panel = await PerformancePanel.on(page);
    await panel.record(() => sleep(500));
    await panel.print();
    await panel.printTimedLines();
    await page.close();
  }
});
process.exit();
