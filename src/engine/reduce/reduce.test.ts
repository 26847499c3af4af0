import { describe, expect, test } from 'vitest';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { schedule } from '../../compiler/pass/pass.ts';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { isUnavailable, type Reduction } from '../../protocol/index.ts';
import { generateKernel } from '../../testing/generator/kernel.ts';
import { parseIr } from '../../testing/ir/text.ts';
import { bisect } from '../bisect/bisect.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { parsePipeline } from '../pipelines/parse.ts';
import { planFor } from '../plan.ts';
import { readEnding, type Ending } from './output.ts';
import { reduceView } from './reduce-view.ts';
import { reduce } from './reduce.ts';
import { candidateOf, shrink } from './shrink.ts';

const SOURCE = `declare void @wait() convergent nounwind
define amdgpu_kernel void @other(ptr addrspace(1) %data) {
  store i32 7, ptr addrspace(1) %data
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) noundef %data) convergent {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %slot, !nontemporal !0
  %odd = or i32 %x, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %x, %entry ], [ %more, %loop ]
  %more = mul i32 %sum, 3
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  %q = sdiv i32 %more, %odd
  %r = xor i32 %q, 5
  store i32 %r, ptr addrspace(1) %slot
  ret void
}
!0 = !{i32 1}
`;
const LAUNCH = JSON.stringify({
  kernel: 'k',
  workgroupSize: [4],
  args: [{ type: 'i32', buffer: [4, -6, 8, 10] }],
  expect: { 0: [16, 21, 29, 29] },
});

const ended = (fields: Partial<Ending>) =>
  readEnding({ stdout: new Uint8Array(), stderr: '', status: 0, signal: null, ...fields });
const printing = (text: string) => ended({ stdout: new TextEncoder().encode(text) });
const unsigned = (source: string) => printing(source.replaceAll('sdiv', 'udiv'));

function reduceWith(compile: typeof unsigned, source = SOURCE, stopsAfter = Infinity, launch: string | null = LAUNCH) {
  const stop = new AbortController();
  const compiler = { compile: async (text: string) => compile(text), settle: () => undefined };
  return reduce(
    source,
    { compiler, launch: launch === null ? undefined : parseLaunch(launch) },
    { signal: stop.signal, onProgress: ({ tries }) => tries >= stopsAfter && stop.abort() },
  );
}

describe('a miscompile', () => {
  test('shrinks to the instruction at fault, and keeps what restricts the compiler', async () => {
    const { text, instructions, launch } = await reduceWith(unsigned);
    expect(instructions).toBeLessThanOrEqual(7);
    expect(text).toMatch(/sdiv[^]*convergent/);
    expect(text).not.toMatch(/@other|@wait|noundef|nontemporal|inbounds|phi/);
    expect(launch).not.toContain('expect');
  });

  test('never shows the compiler a candidate with undefined behaviour or a race', async () => {
    const seen: string[] = [];
    await reduceWith((source) => (seen.push(source), unsigned(source)));
    expect(seen.length).toBeGreaterThan(10);
    for (const source of seen) expect(interpret(parseIr(source), parseLaunch(LAUNCH)).doubts?.size).toBe(0);
  });

  test('is looked for in every kernel when there is no launch', async () => {
    const reduced = await reduceWith((source) => printing(source.replace('xor', 'or')), SOURCE, Infinity, null);
    expect([reduced.kernel, reduced.text.includes('xor')]).toEqual(['k', true]);
  });

  test('that small numbers hide is found on wider ones, which come with the result', async () => {
    const { text, launch } = await reduceWith(unsigned, SOURCE, Infinity, null);
    await expect(reduceWith(unsigned, text, 0, launch!)).resolves.toMatchObject({ kernel: 'k' });
  });

  test('does not drift into reading memory that nothing wrote', async () => {
    const slot =
      '%s = alloca i32, addrspace(5)\n  store i32 %more, ptr addrspace(5) %s\n  %v = load i32, ptr addrspace(5) %s';
    const source = SOURCE.replace('%q = sdiv i32 %more, %odd', `${slot}\n  %q = lshr i32 %v, 24`);
    const { evidence } = await reduceWith((text) => printing(text.replace('lshr', 'ashr')), source);
    expect(evidence).toMatch(/was \d+ and is now/);
  });

  test('does not turn into another fault', async () => {
    const faultsWithoutDivision = (source: string) =>
      source.includes('sdiv') ? unsigned(source) : printing(source.replace('ret void', 'unreachable'));
    expect((await reduceWith(faultsWithoutDivision)).text).toContain('sdiv');
  });

  test('keeps the best so far when it is stopped', async () => {
    const [early, whole] = [await reduceWith(unsigned, SOURCE, 12), await reduceWith(unsigned)];
    expect(early.tries).toBe(12);
    expect(early.instructions).toBeLessThan(early.startingInstructions);
    expect(early.instructions).toBeGreaterThan(whole.instructions);
  });
});

test('a crash stays the same crash, though the names in its message change', async () => {
  const crashing = (source: string) => {
    const why = /mul/.test(source) ? `cannot lower %v${source.length}` : 'something else';
    return ended({ stderr: `LLVM ERROR: ${why}\n`, status: null, signal: 'SIGABRT' });
  };
  const { text, instructions, evidence } = await reduceWith(crashing);
  expect([text.includes('mul'), instructions <= 3]).toEqual([true, true]);
  expect(evidence).toContain('LLVM ERROR: cannot lower');
});

test('two intrinsics that cannot be selected are two crashes', () => {
  const [first, second] = ['sdot4', 'udot4'].map((name) =>
    ended({ stderr: `LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.${name}`, status: 1 }),
  );
  expect({ ...first, reason: '' }).not.toEqual({ ...second, reason: '' });
});

test.each([
  ['gives the same result', printing, SOURCE],
  ['does not crash:\nerror: no such pass', () => ended({ status: 1, stderr: 'error: no such pass' }), SOURCE],
  ['prints nothing', () => printing(''), SOURCE],
  ['neither IR nor assembly', () => printing('hello there'), SOURCE],
  ['the input itself does not run to its end: undefined', unsigned, SOURCE.replace('or i32 %x, 1', 'and i32 %x, 1')],
])('there is nothing to reduce: %s', async (message, compile, source) => {
  await expect(reduceWith(compile, source)).rejects.toThrow(message);
});

test('no edit breaks on generated kernels, whichever candidates are kept', { timeout: 60_000 }, () => {
  for (const seed of [0, 1]) {
    const start = candidateOf(parseIr(generateKernel(seed, { size: 3 }).source));
    const search = shrink(start);
    let next = search.next();
    while (!next.done)
      next = search.next(next.value.instructions > start.instructions * 0.1 && next.value.text.length % 3 === 0);
    expect(next.value.instructions).toBeLessThan(start.instructions);
  }
});

describe('our own pipeline', () => {
  const planted = (edit: (inst: Instruction) => void) =>
    schedule({
      name: 'planted',
      summary: '',
      explanation: '',
      unit: 'function',
      run: (fn) => fn.instructions().forEach(edit),
    });
  const swap = planted((inst) => inst.opcode === 'sdiv' && inst.setOperand(1, inst.operand(0)));
  const crash = planted((inst) => {
    if (inst.opcode === 'sdiv') throw new Error('planted');
  });

  test.each([
    ['a wrong result', swap],
    ['a crash', crash],
  ])('is reduced for %s', async (_, pass) => {
    const plan = planFor(parseIr(SOURCE), { target: 'gfx900', passes: [...parsePipeline('lcssa'), pass] });
    const stepsOf = (source: string) => {
      const steps = new CompiledSteps(plan, () => parseIr(source));
      Array.from(steps.run());
      return steps;
    };
    const progress: Reduction[] = [];
    const request = { step: 2, function: 'k', launch: LAUNCH, budget: null };
    const reduced = await reduceView(
      stepsOf(SOURCE),
      request,
      (best) => progress.push(best),
      new AbortController().signal,
    );
    if (isUnavailable(reduced)) throw new Error(reduced.unavailable);
    expect([reduced.instructions <= 7, progress.at(-1)]).toEqual([true, structuredClone(reduced)]);
    expect(await bisect(stepsOf(reduced.text), { launch: parseLaunch(reduced.launch!) })).toMatchObject({
      firstBadStep: 2,
    });
  });
});
