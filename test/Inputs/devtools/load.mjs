// usage: node load.mjs FILE [PNG]
// Opens FILE in the Performance panel of Chromium's DevTools, and prints what the panel draws.
import {withChromium} from './chromium.mjs';
import {PerformancePanel} from './panel.mjs';

const [file, picture] = process.argv.slice(2);
if (!file) throw new Error('usage: node load.mjs FILE [PNG]');

await withChromium(async open => {
  const panel = await PerformancePanel.on(await open('devtools_app.html?panel=timeline'));
  await panel.load(file);
  await panel.print();
  if (picture) await panel.screenshot(picture);
});
