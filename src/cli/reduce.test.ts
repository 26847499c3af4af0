import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { decodeLink } from '../formats/link.ts';
import { reconverge } from '../testing/product/command-line.ts';

const folder = mkdtempSync(join(tmpdir(), 'reconverge-'));
afterAll(() => rmSync(folder, { recursive: true }));

const input = join(folder, 'f.ll');
writeFileSync(input, 'define i32 @f(i32 %x) {\n  %a = mul i32 %x, 3\n  %b = sub i32 %a, 5\n  ret i32 %b\n}\n');

const node = (script: string) => ['--', process.execPath, '-e', script];
const WRONG = node("console.log(fs.readFileSync(0, 'utf8').replace('sub', 'add'))");

it('reduces under a command, and ends with a link to a dump of what that does', { timeout: 60_000 }, async () => {
  const output = join(folder, 'out.ll');
  const { code, out, err } = await reconverge('reduce', input, '-o', output, ...WRONG);
  expect([code, /reduced to 2 of 3 instructions/.test(err)]).toEqual([0, true]);
  expect(readFileSync(output, 'utf8')).toMatch(/\{\n {2}%b = sub i32 \S+, 5\n {2}ret i32 %b\n\}/);
  const { workspace } = await decodeLink(new URL(out).hash);
  expect(workspace.source).toMatch(/At Start[^]*= sub[^]*IR Dump After[^]*= add/);
});

it.each([
  [2, 'name one compiler', []],
  [2, 'name one compiler', ['-passes=gvn', ...WRONG]],
  [2, "cannot run 'no-such-compiler'", ['--', 'no-such-compiler', '--help']],
  [1, 'nothing to reduce', ['-passes=gvn']],
  [1, 'fails with status 3', node('process.exit(3)')],
])('exits with %i and says "%s"', { timeout: 60_000 }, async (status, message, args) => {
  const { code, err } = await reconverge('reduce', input, ...args);
  expect([code, err]).toEqual([status, expect.stringContaining(message)]);
});
