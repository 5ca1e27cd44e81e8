// Drives the Performance panel of Chromium's DevTools or of React Native's, and reads what it
// draws. It reaches into the front end's modules, which may change from one version to the next.

const polling = {polling: 50};

export class PerformancePanel {
  static async on(page) {
    await page.locator('.panel.timeline').waitFor();
    const instance = await page.evaluateHandle(async () => {
      const {TimelinePanel} = await import('./panels/timeline/timeline.js');
      return TimelinePanel.TimelinePanel.instance();
    });
    return new PerformancePanel(page, instance);
  }

  constructor(page, instance) {
    this.page = page;
    this.instance = instance;
  }

  async load(file) {
    await this.page.locator('.panel.timeline input[type=file]').setInputFiles(file);
    await this.untilDrawn();
  }

  // Presses Record, waits for `meanwhile`, and presses Stop.
  async record(meanwhile) {
    await this.page.keyboard.press('Control+e');
    await this.#until(panel => panel.state === 'Recording');
    await meanwhile();
    await this.page.keyboard.press('Control+e');
    await this.untilDrawn();
  }

  untilDrawn() {
    return this.#until(
      panel => panel.state === 'Idle' && panel.getFlameChart().getMainDataProvider().totalTime() > 0,
    );
  }

  // Prints each track, and under it the milliseconds drawn for each title, in order of title:
  //
  //     track main
  //       function parse 12.0
  //       event Major GC 3.0
  async print() {
    const {spanMs, tracks} = await this.instance.evaluate(readFlameChart);
    console.log(`span ${spanMs.toFixed(1)}`);
    for (const {name, bars} of tracks) {
      console.log(`track ${name}`);
      for (const bar of Object.keys(bars).sort()) console.log(`  ${bar} ${bars[bar].toFixed(1)}`);
    }
  }

  // Prints the lines that the Sources panel shows a time beside: `line FILE:NUMBER TEXT`.
  async printTimedLines() {
    const sources = await this.#untilSources(source => source.getDecorationData('performance')?.size);
    for (const line of await sources.evaluate(readTimedLines)) console.log(line);
  }

  // Resolves once DevTools has finished greeting its target.
  untilScriptsAreListed() {
    return this.#untilSources(source => source.contentType().isScript());
  }

  async #untilSources(test) {
    const workspace = await this.page.evaluateHandle(async () => {
      const {Workspace} = await import('./models/workspace/workspace.js');
      return Workspace.WorkspaceImpl.instance();
    });
    const find = await this.page.evaluateHandle(`all => all.uiSourceCodes().filter(${test})`);
    await this.page.waitForFunction(([find, all]) => find(all).length, [find, workspace], polling);
    return find.evaluateHandle((find, all) => find(all), workspace);
  }

  async screenshot(path) {
    const fadeMs = 1500;
    await this.page.waitForTimeout(fadeMs);
    await this.page.screenshot({path});
  }

  #until(condition) {
    return this.page.waitForFunction(condition, this.instance, polling);
  }
}

// The rest runs in the page.

async function readTimedLines(sources) {
  const lines = [];
  for (const source of sources) {
    const text = (await source.requestContentData()).text.split('\n');
    for (const line of [...source.getDecorationData('performance').keys()].sort((a, b) => a - b))
      lines.push(`line ${source.name()}:${line} ${text[line - 1].trim()}`);
  }
  return lines;
}

function readFlameChart(panel) {
  const provider = panel.getFlameChart().getMainDataProvider();
  const chart = provider.timelineData();
  const tracks = chart.groups.map(({name, startLevel}) => ({name, startLevel, bars: {}}));
  for (let entry = 0; entry < chart.entryLevels.length; entry++) {
    const {bars} = tracks.findLast(track => track.startLevel <= chart.entryLevels[entry]);
    const kind = provider.eventByIndex(entry)?.name === 'ProfileCall' ? 'function' : 'event';
    const bar = `${kind} ${provider.entryTitle(entry)}`;
    bars[bar] = (bars[bar] ?? 0) + (chart.entryTotalTimes[entry] || 0);
  }
  return {spanMs: provider.totalTime(), tracks};
}
