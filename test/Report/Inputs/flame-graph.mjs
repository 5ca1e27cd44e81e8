// usage: node flame-graph.mjs PAGE DIFF_PAGE DEEP_PAGE
// Uses three flame graphs as a person would, and prints what they show.
import {pathToFileURL} from 'node:url';
import {patienceMs, withChromium} from '../../Inputs/devtools/chromium.mjs';

const rowHeight = 20;

class FlameGraph {
  static async open(open, file) {
    const page = await open('about:blank');
    page.on('pageerror', error => console.log('problem:', error.message));
    page.on(
      'request',
      request => request.isNavigationRequest() || console.log('problem: a request'),
    );
    await page.goto(pathToFileURL(file).href);
    return Object.assign(new FlameGraph(), {page});
  }

  async print(label, selector) {
    console.log(`${label}:`, (await this.page.innerText(selector)).replace(/\s+/g, ' '));
  }

  // Moves to the frame that is `share` of the way along a row, once it is drawn.
  async point(row, share) {
    const {x, y, width} = await this.page.locator('#viewport').boundingBox();
    const deadline = Date.now() + patienceMs;
    do {
      if (Date.now() > deadline) throw new Error(`no frame is drawn in row ${row}`);
      await this.page.evaluate(() => new Promise(globalThis.requestAnimationFrame));
      await this.page.mouse.move(0, 0);
      await this.page.mouse.move(x + width * share, y + (row + 0.5) * rowHeight);
    } while (!(await this.page.isVisible('#tooltip')));
  }

  async describe(label, row, share) {
    await this.point(row, share);
    await this.print(label, '#tooltip');
  }
}

async function explore(graph) {
  const {page} = graph;
  await graph.print('legend', '#legend');
  await graph.describe('widest', 2, 0.1);
  await graph.describe('markup', 1, 0.9);
  await graph.point(2, 0.6);
  await page.mouse.down();
  await page.mouse.up();
  await graph.print('zoom', '#status');
  await graph.describe('zoomed', 3, 0.1);
  await page.keyboard.press('Escape');
  await page.fill('#search', 'RENDER');
  await graph.print('search', '#status');
  await page.check('#inverted');
  await graph.describe('inverted', 1, 0.1);
  await page.uncheck('#inverted');
  await page.selectOption('#thread', {index: 2});
  await graph.describe('thread', 1, 0.5);
  await page.selectOption('#thread', {index: 1});
  await page.check('#idle');
  await graph.describe('idle', 1, 0.1);
}

const [plain, diff, deep] = process.argv.slice(2);
await withChromium(async open => {
  await explore(await FlameGraph.open(open, plain));

  const changes = await FlameGraph.open(open, diff);
  await changes.describe('grew', 1, 0.1);
  await changes.page.selectOption('#side', '0');
  await changes.describe('gone', 1, 0.1);

  const tower = await FlameGraph.open(open, deep);
  await tower.page
    .locator('#viewport')
    .evaluate((view, top) => view.scrollTo(0, top), 90_000 * rowHeight);
  await tower.describe('deep', 0, 0.5);
});
