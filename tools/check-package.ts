// Installs the package outside the checkout, from `npm pack`'s tarball and from a git URL, and uses it as a user would.

import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { cp, mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'vite';
import { NOTICES_FILE } from './notices.ts';

const CHECKOUT = process.cwd();
/** `npm run` passes its settings down, and a user's shell has none of them. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_')));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity })).stdout;
}

async function tarball(scratch: string): Promise<string> {
  return join(scratch, (await run(CHECKOUT, 'npm', 'pack', '--silent', '--pack-destination', scratch)).trim());
}

/** A repository of the working tree, so that changes are tried before they are committed. */
async function gitUrl(scratch: string): Promise<string> {
  const repository = join(scratch, 'reconverge.git');
  await run(scratch, 'git', 'init', '--bare', repository);
  const settings = ['user.name=check', 'user.email=', 'commit.gpgsign=false'].flatMap((setting) => ['-c', setting]);
  const git = [...settings, '--git-dir', repository, '--work-tree', CHECKOUT];
  await run(CHECKOUT, 'git', ...git, 'add', '--all');
  await run(CHECKOUT, 'git', ...git, 'commit', '--message', 'The working tree');
  return `git+${pathToFileURL(repository).href}`;
}

async function checkInstall(project: string, specifier: string): Promise<void> {
  await mkdir(project);
  await writeFile(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
  await run(project, 'npm', 'install', '--no-audit', '--prefer-offline', specifier);
  const installed = join(project, 'node_modules/reconverge');
  await cp(join(installed, 'examples'), project, { recursive: true });

  const bin = join(project, 'node_modules/.bin/reconverge');
  assert.match(await run(project, bin, 'llc', '-mcpu=gfx900', 'collatz.ll'), /s_endpgm/);
  await checkServing(project, bin);
  await checkExample(project, 'collatz.js');
  await checkTypes(project);
  await checkBundling(project);

  assert.match(await readFile(join(installed, 'LICENSE'), 'utf8'), /^MIT License/);
  assert.match(await readFile(join(installed, 'dist/cli', NOTICES_FILE), 'utf8'), /^sirv /m);
  assert.match(await readFile(join(installed, 'dist/api', NOTICES_FILE), 'utf8'), /^valibot /m);
}

async function checkServing(project: string, bin: string): Promise<void> {
  const server = spawn(bin, ['--port=0', '--no-open'], { cwd: project, env, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const { value: announcement = '' } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
    const address = /http:\S+/.exec(announcement)?.[0];
    assert.ok(address, 'the server named no address');
    const get = async (path: string): Promise<string> => {
      const response = await fetch(new URL(path, address));
      assert.equal(response.status, 200, `${path} is not served`);
      return response.text();
    };
    const page = await get('./');
    assert.match(page, /<script type="module"[^>]* src="\.\/assets\//);
    for (const [, path] of page.matchAll(/(?:src|href)="([^"]+)"/g)) await get(path);

    // One of each kind: the page's script, the worker's, a font, the service worker, and Monaco's own notices.
    const notices = await get(NOTICES_FILE);
    for (const name of ['react', '@dagrejs/dagre', '@fontsource-variable/inter', 'workbox-core', '%% markedjs']) {
      assert.ok(notices.includes(`\n${name} `), `the page's notices lack ${name}`);
    }
  } finally {
    server.kill();
  }
}

async function checkExample(project: string, script: string): Promise<void> {
  const output = await run(project, process.execPath, script);
  assert.match(output, /s_endpgm[^]*^interpreted: 4 1 10 2\nemulated: 4 1 10 2\n.*out of bounds/m);
}

/** The declarations must hold under both ways of resolving modules, and must not have decayed to `any`. */
async function checkTypes(project: string): Promise<void> {
  const misuse = ["import { compile } from 'reconverge';", '// @ts-expect-error', "compile('', { target: 'x86' });"];
  await writeFile(join(project, 'misuse.ts'), misuse.join('\n'));
  const strictly = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--target', 'es2022'];
  const nodeTypes = ['--typeRoots', resolve('node_modules/@types'), '--types', 'node'];
  const tsc = resolve('node_modules/.bin/tsc');
  await run(project, tsc, ...strictly, ...nodeTypes, '--module', 'nodenext', 'collatz.js', 'misuse.ts');
  await run(project, tsc, ...strictly, '--module', 'preserve', 'misuse.ts');
}

async function checkBundling(project: string): Promise<void> {
  const script = "import { compile } from 'reconverge'; console.log(compile('', { target: 'gfx900' }).assembly);";
  await writeFile(join(project, 'web.js'), script);
  await build({
    root: project,
    configFile: false,
    logLevel: 'error',
    build: { minify: true, rolldownOptions: { input: join(project, 'web.js'), output: { entryFileNames: 'web.js' } } },
  });
  assert.match(await run(project, process.execPath, 'dist/web.js'), /amdgcn-amd-amdhsa--gfx900/);
}

const scratch = await mkdtemp(join(tmpdir(), 'reconverge-package-'));
try {
  for (const [name, obtain] of Object.entries({ tarball, git: gitUrl })) {
    const started = performance.now();
    await checkInstall(join(scratch, `from-${name}`), await obtain(scratch));
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`${name}: installs, serves and compiles; the API runs, typechecks and bundles (${seconds} s)`);
  }
} finally {
  await rm(scratch, { recursive: true, force: true });
}
