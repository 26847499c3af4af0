import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { decodeLink } from '../formats/link.ts';
import { laneKernel } from '../testing/amdgpu/compile.ts';
import { reconverge } from '../testing/product/command-line.ts';
import { openSession } from '../testing/product/session.ts';
import { ServedFile } from './served-file.ts';
import { startServer } from './server.ts';

const folder = mkdtempSync(join(tmpdir(), 'reconverge-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const SOURCE = 'define i32 @f(i32 %x) {\n  %dead = add i32 %x, 1\n  ret i32 %x\n}\n';
const input = file('f.ll', SOURCE);

describe('opt', () => {
  it.each([['-passes=dce'], ['--passes', 'function(dce)'], ['-dce'], ['--dce', '-verify-each=0', '--opaque-pointers']])(
    'takes %s',
    async (...flags) => {
      const { code, out } = await reconverge('opt', '-S', input, ...flags);
      expect([code, out.includes('%dead'), out.includes('ret i32 %x')]).toEqual([0, false, true]);
    },
  );

  it("passes a number to a pass's flag", async () => {
    const { code, err } = await reconverge('opt', input, '-unify-loop-exits', '-max-booleans-in-control-flow-hub=2');
    expect([code, err]).toEqual([0, '']);
  });

  it('writes to the file that -o names', async () => {
    const output = join(folder, 'out.ll');
    expect((await reconverge('opt', input, '-o', output)).out).toBe('');
    expect(readFileSync(output, 'utf8')).toContain('%dead');
  });

  it('prints a dump that opens in the page', async () => {
    const { err } = await reconverge('opt', input, '-passes=dce,dce', '-print-changed', '-disable-output');
    expect((await openSession(err)).outline).toBe('input dce* dce');
  });

  it('says what to do with a pass dump', async () => {
    const { code, err } = await reconverge('opt', 'src/ui/examples/sources/hops-dump.txt');
    expect([code, err]).toEqual([1, expect.stringContaining('this is a pass dump')]);
  });

  it('points at an error with its line and a caret', async () => {
    const broken = file('broken.ll', SOURCE.replace('ret i32 %x', 'ret i32 %y'));
    const { code, err } = await reconverge('opt', broken);
    expect(code).toBe(1);
    expect(err).toMatch(/broken\.ll:3:11: error: .*%y.*\n {2}ret i32 %y\n {10}\^\n/);
  });
});

describe('llc', () => {
  it('spills to stay within -amdgpu-max-vgprs', async () => {
    const kernel = file(
      'wide.ll',
      laneKernel(`%all = load <16 x i32>, ptr addrspace(1) %source
      %r = call i32 @llvm.vector.reduce.mul.v16i32(<16 x i32> %all)`),
    );
    const vgprs = async (...flags: string[]) =>
      Number(/NumVgprs: (\d+)/.exec((await reconverge('llc', kernel, '-O0', '-mcpu=gfx900', ...flags)).out)?.[1]);
    expect(await vgprs()).toBeGreaterThan(12);
    expect(await vgprs('-amdgpu-max-vgprs=12', '-amdgpu-max-sgprs=20')).toBeLessThanOrEqual(12);
  });
});

describe('wrong usage', () => {
  it.each([
    [['opt', '-passes=simplifycgf'], "did you mean 'simplifycfg'?"],
    [['opt', '-verify-eahc'], "did you mean '-verify-each'?"],
    [['opt', '-passes=function(dce'], "closing ')'"],
    [['opt', '-passes=dce<fast>'], "no parameter 'fast'"],
    [['llc', '-Os'], 'optimises unless given -O0'],
    [['run', input, '-O2'], 'optimises unless given -O0'],
    [['llc', input, '-mcpu=gfx900', '-amdgpu-max-vgprs=few'], "takes a whole number, not 'few'"],
    [['opt', input, '-passes=inline<threshold=high>'], "takes a whole number, not 'high'"],
    [['opt', '-o'], 'needs a value'],
    [['opt', 'a.ll', 'b.ll'], 'one input'],
    [['llc', input, '-mcpu=gfx9000'], 'the targets are'],
    [['llc', input, '-mcpu=gfx900', '-mattr=+wavefrontsize32'], 'no wave32'],
    [['lcc'], "did you mean 'llc'?"],
  ])('%j says "%s"', async (args, hint) => {
    const { code, err } = await reconverge(...args);
    expect([code, err]).toEqual([2, expect.stringContaining(hint)]);
  });

  it('is not what a missing file is', async () => {
    const { code, err } = await reconverge('opt', join(folder, 'absent.ll'));
    expect([code, err]).toEqual([1, expect.stringContaining('no such file')]);
  });
});

it('prints a link that holds the file and its options', async () => {
  const { out } = await reconverge('link', input, '--base', 'https://example.org/play/', '-passes=dce', '-mcpu=tahiti');
  const url = new URL(out.trim());
  expect(url.pathname).toBe('/play/');
  expect((await decodeLink(url.hash)).workspace).toMatchObject({ source: SOURCE, pipeline: 'dce', target: 'gfx600' });
});

it('serves the page and the given file on loopback, and nothing else', async () => {
  const page = mkdtempSync(join(folder, 'page-'));
  writeFileSync(join(page, 'index.html'), 'the page');
  const server = await startServer(page, 0, new ServedFile({ name: input, bytes: readFileSync(input) }));
  const { address, port } = server.address() as AddressInfo;
  const status = (path: string, host = `localhost:${port}`) =>
    new Promise((resolve) =>
      get({ host: address, port, path, headers: { host }, agent: false }, (response) =>
        resolve(response.resume().statusCode),
      ),
    );
  try {
    expect(address).toBe('127.0.0.1');
    expect(
      await Promise.all([
        status('/'),
        status('/opened-file'),
        status('/../f.ll'),
        status('/opened-file', 'example.org'),
      ]),
    ).toEqual([200, 200, 404, 403]);
  } finally {
    server.close();
  }
});

it('llc adds O2 to passes that leave variables in memory, unless they are to run exactly', async () => {
  const unoptimised = file(
    'slot.ll',
    `define i32 @f(i32 %x) {
  %slot = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %slot
  %y = load i32, ptr addrspace(5) %slot
  ret i32 %y
}`,
  );
  const passesOf = async (...flags: string[]) =>
    (await reconverge('llc', unoptimised, '-mcpu=gfx900', '-passes=lcssa', '-time-passes', ...flags)).err;
  expect(await passesOf()).toContain('jump-threading');
  expect(await passesOf('-exact-passes')).not.toContain('jump-threading');
});
