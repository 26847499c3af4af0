import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { reconverge } from '../testing/product/command-line.ts';
import { available, openSession } from '../testing/product/session.ts';

const KERNEL = `define amdgpu_kernel void @k(ptr addrspace(1) %out, i1 %flag) {
entry:
  br i1 %flag, label %yes, label %no
yes:
  store i32 1, ptr addrspace(1) %out
  br label %done
no:
  store volatile i32 2, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
`;

const folder = mkdtempSync(join(tmpdir(), 'reconverge-'));
afterAll(() => rmSync(folder, { recursive: true }));

test.each([
  'opt -mtriple=amdgcn-- -passes=structurizecfg -structurizecfg-skip-uniform-regions',
  'llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -mattr=+cumode,+wavefrontsize64',
  'llc -march=amdgcn -O0',
])('the command line gives what the page shows for RUN: %s', async (run) => {
  const [source, input] = [`; RUN: ${run} %s\n${KERNEL}`, join(folder, 'input.ll')];
  writeFileSync(input, source);
  const { engine, steps, summary } = await openSession(source, { target: null });
  const shown = available(engine.listing({ step: steps.length - 1, function: 'k' })).lines.map(({ text }) => text);
  const command = [run.slice(0, 3), input, `-passes=${summary.beforeBackend?.pipeline}`];
  expect((await reconverge(...command, ...summary.commandFlags!)).out).toContain(shown.join('\n'));
  expect((await reconverge(...command, `-mcpu=${summary.resolved.target}`)).out).not.toContain(shown.join('\n'));
});
