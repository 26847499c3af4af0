import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeLink } from '../src/formats/link.ts';
import { COMMAND_LINE, expect, serving, test, type Playground } from './playground.ts';

const PAIR = `cbuffer Frame { float3 eye; float gain; };
float4 vs(float4 p : POSITION) : SV_Position { return p; }
float4 ps(float4 p : SV_Position) : SV_Target { return p * gain * SCALE; }
`;

const FOLDER: Record<string, string> = {
  'post/blur.hlsl':
    '#include "..\\Lib\\COLOUR.hlsli"\nfloat4 main(float4 p : SV_Position) : SV_Target {\n  return shade(p);\n}\n',
  'post/tone.hlsl': 'float4 tone(float4 p : SV_Position) : SV_Target { return p; }\n',
  'lib/colour.hlsli': '#define TWICE(x) (x * 2)\nfloat4 shade(float4 c) { return TWICE(c); }\n',
  ...Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`lib/unused${n}.hlsli`, `// Private ${n}\n`])),
};

function writeFolder(folder: string): string {
  for (const [path, text] of Object.entries(FOLDER)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const options = (app: Playground) => app.page.getByRole('button', { name: /^Shader options/ });
const problems = (app: Playground) => app.page.getByRole('list', { name: 'Problems' });
const shownTab = (app: Playground) => app.page.locator('.file-tab [aria-current=true]');

test('pasted HLSL goes pass by pass to GCN, with its DXIL a click away, and runs and bisects', async ({ app }) => {
  await app.paste(
    'RWBuffer<uint> Out;\n[numthreads(64, 1, 1)]\nvoid main(uint i : SV_GroupIndex) { if (i & 1) Out[i] = i * 3; }\n',
  );
  await expect(options(app)).toHaveText('main · cs_6_6');
  await expect(app.page.getByRole('combobox', { name: 'Target' })).toContainText('Auto (gfx1100)');
  await expect(app.view('Assembly')).toContainText('s_endpgm');
  await app.button('DXIL').click();
  await expect(app.view('Assembly')).toContainText(/Bindings.*u0/);
  await expect(app.button('Download the container')).toBeVisible();
  await expect(await app.show('Run')).toContainText('32 of 32 lanes');
  await app.button('Bisect').click();
  await expect(app.page.getByText(/No bad pass/i).first()).toBeVisible();

  await app.paste('int sum(int n) {\n  int s = 0;\n  for (int i = 0; i < n; i++) s += i;\n  return s;\n}\n');
  await expect(options(app)).toHaveText('No entry point');
  await app.pass('input').click();
  await app.show('CFG');
  await expect(app.block('for.body')).toBeVisible();
});

test('entry points, defines and flags are chosen, blamed and shared; the editor knows HLSL', async ({
  app,
  freshVisit,
}) => {
  const { page } = app;
  await app.paste(PAIR);
  await expect(problems(app)).toContainText('SCALE');
  await options(app).click();
  await page.getByLabel('Defines').fill('SCALE=2');
  await page.getByLabel('DXC flags').fill('-Zrp');
  await expect(page.getByRole('alert').filter({ hasText: 'The flags have an error' })).toContainText('-Zrp');
  await expect(problems(app)).toBeHidden();
  await page.getByLabel('DXC flags').fill('-Zpr');
  await page.keyboard.press('Escape');
  await page.getByRole('group', { name: 'Entry points' }).getByRole('button', { name: 'ps' }).click();
  await expect(options(app)).toHaveText('ps · ps_6_6 + flags');
  await expect(options(await freshVisit(await app.share()))).toHaveText('ps · ps_6_6 + flags');

  await app.source.getByText('vs', { exact: true }).hover();
  await expect(page.locator('.monaco-hover:visible')).toContainText('float4 vs(float4 p');
  await app.focusEditor();
  await app.putCaret(2, 56);
  await page.keyboard.type('.');
  await expect(page.locator('.suggest-widget')).toContainText('xyzw');
  await page.keyboard.type('xyzw * lerp(');
  await expect(page.locator('.parameter-hints-widget')).toContainText('lerp');
});

test('a folder is one document, with includes, tabs, renaming across files, and links of what was used', async ({
  app,
}, info) => {
  const { page } = app;
  await app.open(writeFolder(info.outputPath('shaders')), 'Open a folder');
  await expect(shownTab(app)).toHaveText('blur.hlsl');
  await expect(options(app)).toHaveText('main · ps_6_6');
  await app.focusEditor();
  await app.putCaret(3, 12);
  await page.keyboard.press('F12');
  await expect(shownTab(app)).toHaveText('colour.hlsli');
  await page.keyboard.press('F2');
  await page.locator('.rename-input').fill('grade');
  await page.keyboard.press('Enter');
  await expect(app.source).toContainText('grade');

  await app.putCaret(1, 24);
  await page.keyboard.insertText('+oops');
  await expect(problems(app)).toContainText(/oops.*colour\.hlsli:2:.*from the macro 'TWICE'.*colour\.hlsli:1:/);
  await app.button('blur.hlsl').click();
  await expect(app.source).toContainText('grade(p)');
  await app.button('colour.hlsli').click();
  await app.focusEditor();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(problems(app)).toBeHidden();
  const { workspace } = await decodeLink(new URL(await app.share()).hash);
  expect(workspace.files).toEqual([{ path: 'lib/colour.hlsli', text: expect.stringContaining('grade') }]);

  await page.reload();
  await expect(app.source).toContainText('grade');
  await app.button('43 files').click();
  await page.getByRole('combobox', { name: 'Find a file' }).fill('tone');
  await page.keyboard.press('Enter');
  await app.button('Compile this one').click();
  await expect(options(app)).toHaveText('tone · ps_6_6');
});

test('a missing include is named, and dropping it mends the shader', async ({ app }, info) => {
  const folder = writeFolder(info.outputPath('shaders'));
  await app.open(join(folder, 'post/blur.hlsl'));
  await expect(app.page.getByRole('group', { name: /^Missing/ })).toContainText('COLOUR.hlsli');
  await app.drop(join(folder, 'lib/colour.hlsli'));
  await expect(options(app)).toHaveText('main · ps_6_6');
  await expect(problems(app)).toBeHidden();
});

test('link and serve bring a shader’s flags and includes, and nothing else', async ({ freshVisit }, info) => {
  const folder = writeFolder(info.outputPath('shaders'));
  const args = [join(folder, 'post/blur.hlsl'), '-T', 'ps_6_2', '-D', 'A=1 + 1', '-I', join(folder, 'lib')];
  const link = execFileSync(process.execPath, [COMMAND_LINE, 'link', ...args], { encoding: 'utf8' });
  expect((await decodeLink(new URL(link).hash)).workspace).toMatchObject({
    sourceName: 'post/blur.hlsl',
    files: [{ path: 'lib/colour.hlsli' }],
    profile: 'ps_6_2',
    defines: "'A=1 + 1'",
    flags: '-I lib',
  });
  await serving(args, async (url) => {
    const app = await freshVisit(url);
    await expect(options(app)).toHaveText('main · ps_6_2 + flags');
    await expect(app.button('2 files')).toBeVisible();
    expect(await (await fetch(new URL('opened-file', url))).text()).not.toContain('Private');
    expect((await fetch(new URL('lib/colour.hlsli', url))).status).toBe(404);
  });
});
