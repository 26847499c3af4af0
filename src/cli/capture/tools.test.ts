import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { reconverge } from '../../testing/product/command-line.ts';
import { withDumpFlags } from './tools.ts';

const ALL = '-print-before-all -print-after-all -print-module-scope';
const CLANG = `${ALL.replace(/\S+/g, '-mllvm $&')} -fno-discard-value-names`;

it.each([
  ['opt-22 -O2 a.ll -o a.bc', 'opt-22 -O2 a.ll -print-changed -print-module-scope -disable-output'],
  ['opt -gvn -print-after-all -disable-output a.ll', `opt -gvn a.ll ${ALL} -disable-output`],
  ['/opt/rocm/llc.exe a.ll -filetype=obj -o=a.o', `/opt/rocm/llc.exe a.ll ${ALL} -o -`],
  ['clang-22 -c a.cl -oa.o -MD -MF a.d -mllvm -print-changed', `clang-22 a.cl ${CLANG} -S -o -`],
  ['amdclang++ -x hip a.cpp', `amdclang++ -x hip a.cpp ${CLANG} --cuda-device-only -S -o -`],
  ['amdgcn-amd-amdhsa-clang a.c', `amdgcn-amd-amdhsa-clang a.c ${CLANG} -S -o -`],
  ['dxc-3.7 -T ps_6_0 a.hlsl /Fo a.dxil -Fca.txt', 'dxc-3.7 -T ps_6_0 a.hlsl -print-after-all'],
  ['clang-dxc -T cs_6_0 a.hlsl -Fo a.dxil', `clang-dxc -T cs_6_0 a.hlsl ${ALL.replace(/\S+/g, '-mllvm $&')}`],
])('%s', (given, run) => expect(withDumpFlags(given.split(' ')).join(' ')).toBe(run));

it.each(['gcc', 'clang-tidy', 'adopt'])('refuses %s', (program) => {
  expect(() => withDumpFlags([program])).toThrow('named like none of them');
});

it('does not write the dump over the input', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reconverge-capture-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const input = join(folder, 'k.ll');
  writeFileSync(input, '');
  expect((await reconverge('capture', '-o', input, '--', 'llc', input)).err).toContain('must go elsewhere');
});
