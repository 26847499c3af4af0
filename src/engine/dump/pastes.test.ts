import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { paste, PASTES_FOLDER } from '../../testing/product/pastes.ts';
import { openSession } from '../../testing/product/session.ts';

const STEPS = {
  'opt22-after-all.txt':
    'input? InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass* GlobalDCEPass',
  'opt22-module-scope.txt':
    'input? InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass* GlobalDCEPass',
  'opt22-changed.txt':
    'input InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass* GlobalDCEPass',
  'opt22-changed-diff.txt':
    'input InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass GlobalDCEPass',
  'opt22-numbers.txt':
    'input InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass* GlobalDCEPass?',
  'opt22-filtered.txt': 'input DCEPass?',
  'opt22-invalidated.txt':
    'input? LowerSwitchPass* SimplifyCFGPass* LoopSimplifyPass* LCSSAPass IndVarSimplifyPass LoopDeletionPass',
  'opt22-real-miscompile.txt': 'input LowerSwitchPass FixIrreduciblePass* UnifyLoopExitsPass StructurizeCFGPass*',
  'opt14-legacy.txt': 'input? instsimplify* loop-simplify lcssa-verification lcssa* licm* verify',
  'opt14-newpm.txt':
    'input? VerifierPass* InstSimplifyPass* LoopSimplifyPass LCSSAPass* LICMPass* DCEPass PostOrderFunctionAttrsPass* GlobalDCEPass VerifierPass',
  'llc22-region-fragments.txt': 'input? structurizecfg~ structurizecfg~',
  'opt22-bisect.txt':
    'input? instsimplify? loop-simplify (not run)? lcssa (not run)? licm (not run)? dce (not run)? function-attrs (not run)? globaldce (not run)?',
};
const LARGE_DUMPS = ['dxc-after-all.txt', 'llc22-after-all.txt'];
const SOURCES = {
  'base.ll': 'walk',
  'function-only.txt': 'walk',
  'dxc-debug-info.txt': 'main',
  'dxc-fcgl.txt': 'main',
  'dxc-header.h': 'main',
};

describe('what real tools print', () => {
  it('has an expectation for every fixture', () => {
    expect(readdirSync(PASTES_FOLDER).sort()).toEqual(
      [...Object.keys(STEPS), ...LARGE_DUMPS, ...Object.keys(SOURCES)].sort(),
    );
  });

  it.each(Object.entries(STEPS))('%s has the right steps', async (name, outline) => {
    expect((await openSession(paste(name))).outline).toBe(outline);
  });

  it.each(Object.entries(SOURCES))('%s opens as a source', async (name, functionName) => {
    const { summary, outline } = await openSession(paste(name));
    expect(summary.outcome).toBe('compiled');
    expect(summary.functions).toContain(functionName);
    expect(outline).toBe('input');
  });

  it.each(['opt22-after-all.txt', 'opt22-changed-diff.txt', 'opt22-numbers.txt', 'opt22-module-scope.txt'])(
    '%s shows licm as two moved lines, though every value is renumbered',
    async (name) => {
      const session = await openSession(paste(name));
      const changed = session.changedLines('LICMPass', 'walk');
      expect(changed.filter((line) => line.startsWith('+'))).toHaveLength(2);
      expect(changed.filter((line) => line.startsWith('-'))).toHaveLength(2);
      expect(changed.join()).not.toMatch(/phi|icmp/);
    },
  );

  it('names the flag that a log without IR lacks', async () => {
    const { engine, summary } = await openSession(paste('opt22-bisect.txt'));
    expect(summary.diagnostics[0].message).toMatch(/no IR in this log.*-print-after-all/);
    expect(engine.listing({ step: 1, function: null })).toEqual({
      unavailable: expect.stringMatching(/No IR in this log/),
    });
  });

  it('gives machine IR steps their blocks and edges', async () => {
    const { engine, steps } = await openSession(paste('llc22-after-all.txt'));
    const step = steps.find(({ name }) => name === 'si-lower-control-flow');
    expect(step).toMatchObject({ kind: 'machine', changes: ['temporal_i1_mask'] });
    expect(engine.cfg({ step: step!.index, base: null, function: 'temporal_i1_mask' })).toMatchObject({
      blocks: [
        { name: 'bb.0', edges: [{ to: 1 }] },
        { name: 'bb.1', divergent: true, edges: [{ to: 2 }, { to: 1, closes: 'back' }] },
        { name: 'bb.2', edges: [] },
      ],
    });
  });

  it("lets every IR step of DXC's dump become the source", async () => {
    const { engine, steps } = await openSession(paste('dxc-after-all.txt'));
    const changing = steps.filter(({ kind, changes }) => kind === 'ir' && changes.length > 0);
    expect(changing.map(({ name }) => name)).toEqual(expect.arrayContaining(['dxilgen', 'gvn', 'always-inline']));
    for (const { index } of changing) {
      const { text } = engine.moduleText(index) as { text: string };
      const { summary } = await openSession(text);
      expect([index, summary.outcome]).toEqual([index, 'compiled']);
    }
  });

  it('keeps the order of blocks when it places a region', async () => {
    const { steps, counted } = await openSession(paste('llc22-after-all.txt'));
    const [first, second] = steps.filter(({ name }) => name === 'structurizecfg');
    expect(await counted(first.index)).toEqual([expect.stringContaining(' +1 -1')]);
    expect(second.changes).toEqual([]);
  });

  it("does not take DXC's line comments for changes", async () => {
    const { steps } = await openSession(paste('dxc-after-all.txt'));
    expect(steps.find(({ name }) => name === 'hlsl-hlensure')?.changes).toEqual([]);
  });
});
