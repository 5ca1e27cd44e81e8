// A headless Chromium of the test's own, which also serves the DevTools that it ships with.
import {existsSync, mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {requirePeer} from './peers.mjs';

// Generous, since a loaded machine must slow a test down and never fail it.
export const patienceMs = 180_000;

const findChromium = () =>
  process.env.PATH.split(delimiter).map(folder => join(folder, 'chromium')).find(existsSync);

// Calls `use` with `open(url)`, which gives a page. A relative URL is one of DevTools' own pages.
export async function withChromium(use) {
  const home = mkdtempSync(join(tmpdir(), 'jsprof-chromium-'));
  const browser = await requirePeer('playwright-core').chromium.launchPersistentContext(home, {
    executablePath: findChromium(),
    args: ['--remote-debugging-port=0', '--disable-gpu'],
    viewport: {width: 1400, height: 860},
    locale: 'en-US',
    timeout: patienceMs,
  });
  try {
    browser.setDefaultTimeout(patienceMs);
    await browser.addInitScript(settings => Object.assign(globalThis.localStorage, settings), {
      // DevTools would fold the frames under node_modules into one bar, and cover the chart.
      'enable-ignore-listing': 'false',
      'hide-shortcuts-dialog-for-test': 'true',
      'disable-auto-show-rpp-sidebar-for-test': 'true',
    });
    const [port] = readFileSync(join(home, 'DevToolsActivePort'), 'utf8').split('\n');
    return await use(async url => {
      const page = await browser.newPage();
      await page.goto(new URL(url, `http://127.0.0.1:${port}/devtools/`).href);
      return page;
    });
  } finally {
    await browser.close();
    rmSync(home, {recursive: true, force: true, maxRetries: 10});
  }
}
