// usage: node build.mjs TOOL FOLDER
// Copies src/ into FOLDER, and builds it into FOLDER/dist/main.js with source maps.
import fs from 'node:fs';
import {createRequire} from 'node:module';
import {promisify} from 'node:util';

const require = createRequire(process.env.JSPROF_PEERS + '/');
const [tool, folder] = process.argv.slice(2);

function esbuild(entry, options) {
  require('esbuild').buildSync({
    entryPoints: [entry], outfile: 'dist/main.js', bundle: true, minify: true, charset: 'utf8',
    sourcemap: true, ...options,
  });
}

function tsc(outDir, options) {
  const ts = require('typescript');
  const settings = {outDir, sourceMap: true, noLib: true, types: [], ...options};
  ts.createProgram(['src/main.ts'], settings).emit();
}

async function webpack(entry) {
  const stats = await promisify(require('webpack'))({
    mode: 'production', devtool: 'source-map', entry,
    output: {path: `${folder}/dist`, filename: 'main.js'},
  });
  if (stats.hasErrors()) throw new Error(stats.toString());
}

const {ModuleKind, ScriptTarget} = tool.includes('tsc') ? require('typescript') : {};
const tools = {
  'esbuild': () => esbuild('src/main.ts'),
  'esbuild-inline': () => esbuild('src/main.ts', {sourcemap: 'inline', target: 'es2016'}),
  // One script and one map for each source, with no names and no sourcesContent.
  'tsc': () => tsc('dist', {module: ModuleKind.CommonJS, target: ScriptTarget.ES5}),
  // Hermes 0.12 has no classes.
  'tsc-esbuild': () => {
    tsc('lib', {module: ModuleKind.ESNext, target: ScriptTarget.ES5});
    esbuild('lib/main.js', {target: 'es5'});
  },
  // webpack reads tsc's output and not its maps, so the two steps' maps form a chain.
  'tsc-webpack': () => {
    tsc('lib', {module: ModuleKind.ESNext, target: ScriptTarget.ES2020});
    return webpack('./lib/main.js');
  },
};

fs.rmSync(folder, {recursive: true, force: true});
fs.cpSync(new URL('src', import.meta.url), `${folder}/src`, {recursive: true});
fs.writeFileSync(`${folder}/package.json`, '{"name": "shop"}');
process.chdir(folder);
await tools[tool]();
