import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, Playground, serving, test } from './playground.ts';

/** Prints a dump in which the second pass stores the number in its input. It logs its arguments. */
const MOCK_OPT = `#!${process.execPath}
import('node:fs').then(({ appendFileSync, readFileSync }) => {
  const input = process.argv.find((arg) => arg.endsWith('.ll'));
  appendFileSync(input + '.log', process.argv.slice(2).join(' ') + '\\n');
  const number = readFileSync(input, 'utf8').trim();
  if (!/^\\d+$/.test(number)) {
    console.error('opt: k.ll:1:1: error: <b>expected</b> a number');
    process.exit(1);
  }
  const kernel = (value) => 'define amdgpu_kernel void @k(ptr addrspace(1) %p) {\\n  store i32 ' + value + ', ptr addrspace(1) %p\\n  ret void\\n}';
  const steps = [['At Start', 0], ['After FirstPass on k', 1], ['After SecondPass on k', number]];
  for (const [banner, value] of steps) console.error('*** IR Dump ' + banner + ' ***\\n' + kernel(value));
});
`;

test('the page follows each save of a capture, and keeps its place', async ({ page }, info) => {
  test.skip(process.platform === 'win32', 'The mock compiler is a script.');
  const [compiler, input] = ['opt-99', 'k.ll'].map((name) => join(info.outputDir, name));
  mkdirSync(info.outputDir, { recursive: true });
  writeFileSync(compiler, MOCK_OPT, { mode: 0o755 });
  writeFileSync(input, '41');
  const app = new Playground(page);
  const diff = app.view('Diff');

  await serving(
    ['--watch', '--', compiler, '-passes=first,second', input],
    async (url) => {
      await page.goto(url);
      await app.pass('SecondPass').click();
      await expect(diff).toContainText('store i32 41');
      await app.writeNote('Look here');

      writeFileSync(input, '42');
      await expect(diff).toContainText('store i32 42');
      await expect(app.selectedPass).toContainText('SecondPass');
      await expect(app.note).toHaveValue('Look here');

      writeFileSync(input, 'oops');
      await expect(page.getByText('error: <b>expected</b> a number')).toBeVisible();
      await expect(diff).toContainText('store i32 42');

      await page.reload();
      writeFileSync(input, '43');
      await expect(diff).toContainText('store i32 43');
      await expect(page.getByText('The compiler failed')).toBeHidden();

      await app.choose('Examples', 'Ray marching');
      writeFileSync(input, '44');
      await expect(app.view('Assembly')).toContainText('VGPRs');
      await page.goBack();
      await expect(diff).toContainText('store i32 44');

      await page.request.post(new URL('opened-file?command=other', url).href, { data: { command: ['other'] } });
    },
    'capture',
  );
  await expect(page.getByText('The capture has ended')).toBeVisible();
  const run = `-passes=first,second ${input} -print-changed -print-module-scope -disable-output`;
  expect([...new Set(readFileSync(`${input}.log`, 'utf8').trim().split('\n'))]).toEqual([run]);
});
