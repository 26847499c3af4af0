import { describe, expect, test } from 'vitest';
import { isUnavailable } from '../../protocol/index.ts';
import { createSession } from '../session.ts';

const IN = [0.1, 3.3, 7.7, 1234.5];
const LAUNCH = JSON.stringify({ workgroupSize: [4], args: [{ type: 'f32', buffer: IN }] });

/** A kernel that replaces each lane's `%x` with the body's `%r`. */
function kernel(body: string): string {
  return `define amdgpu_kernel void @k(ptr addrspace(1) %data) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr float, ptr addrspace(1) %data, i32 %id
  %x = load float, ptr addrspace(1) %slot
  ${body.replaceAll('; ', '\n  ')}
  store float %r, ptr addrspace(1) %slot
  ret void
}
`;
}

async function sessionOn(text: string, pipeline = '') {
  const session = createSession();
  await session.compile(
    { revision: 1, input: { kind: 'source', text }, target: 'none', waveSize: null, pipeline },
    () => {},
  );
  return session;
}

/** Bisects a dump in which the first body is the input, and each further one is what a pass left. */
async function bisectBodies(...bodies: string[]) {
  const headers = bodies.map((_, step) => (step === 0 ? 'At Start' : `After Pass${step} on [module]`));
  const session = await sessionOn(
    bodies.map((body, step) => `; *** IR Dump ${headers[step]} ***\n${kernel(body)}`).join('\n'),
  );
  const result = await session.bisect({ function: 'k', launch: LAUNCH, budget: null }, () => {});
  if (isUnavailable(result)) throw new Error(result.unavailable);
  return { ...result, marks: result.verdicts.map(({ mark }) => mark).join(' ') };
}

const DOUBLE = '%r = fadd float %x, %x';

describe('a bad pass', () => {
  test('is named with the lane, the address and both values', async () => {
    const wrongInOneLane = '%c = icmp eq i32 %id, 3; %d = fadd float %x, %x; %r = select i1 %c, float 1.0, float %d';
    const { marks, firstBadStep, verdicts } = await bisectBodies(
      DOUBLE,
      '%r = fmul float %x, 2.0',
      wrongInOneLane,
      DOUBLE,
    );
    expect([marks, firstBadStep]).toEqual(['same same differs same', 2]);
    expect(verdicts[2].reason).toBe(
      'element 3 of argument 0 (address 0xffffffff0c) was 2469 and is now 1, stored by lane 3 of wave 0 in workgroup 0',
    );
  });

  test.each([
    ['makes a result poison', '%r = fadd float %x, poison', 'is now poison'],
    [
      'adds undefined behaviour',
      `%q = udiv i32 1, %id; ${DOUBLE}`,
      "division by zero (lane 0 of wave 0 in workgroup 0), at '%q = udiv",
    ],
    ['leaves invalid IR', '%r = fadd float %y, %x; %y = fneg float %x', 'its output is invalid'],
    ['makes a loop endless', `br label %l; l:; br i1 true, label %l, label %e; e:; ${DOUBLE}`, 'still runs after'],
  ])('%s', async (_, body, reason) => {
    const { marks, verdicts } = await bisectBodies(DOUBLE, body);
    expect(marks).toBe('same differs');
    expect(verdicts[1].reason).toContain(reason);
  });

  test('may be hidden among steps that could not be run, and the evidence says so', async () => {
    const { marks, verdicts } = await bisectBodies(DOUBLE, '%r = call float @mystery(float %x)', '%r = fneg float %x');
    expect(marks).toBe('same unknown differs');
    expect(verdicts[2]).toMatchObject({ suspects: 1, reason: expect.stringContaining('the fault may lie in Pass1') });
  });
});

describe('latitude', () => {
  const divide = (flags: string) => `%r = fdiv ${flags} float %x, 7.0`;
  const byReciprocal = '%k = fdiv float 1.0, 7.0; %r = fmul float %x, %k';
  const RACE = (
    lane: number,
  ) => `%w = icmp ${lane < 0 ? 'ne' : 'eq'} i32 %id, ${lane}; br i1 %w, label %s, label %e; s:;
    store float %x, ptr addrspace(1) %data; ret void; e:; %r = fadd float %x, 0.0`;

  test.each([
    ['poison may become anything', '%r = fadd float %x, poison', DOUBLE, 'same'],
    ['undef may become anything', '%r = fadd float %x, undef', DOUBLE, 'same'],
    ['freeze may pick another value', '%r = freeze float poison', '%r = fadd float 4.0, 0.0', 'same'],
    ['a reciprocal is wrong without arcp', divide(''), byReciprocal, 'differs'],
    ['a reciprocal is allowed by arcp', divide('arcp'), byReciprocal, 'same'],
    ['fast-math does not excuse a wrong constant', divide('fast'), '%r = fdiv fast float %x, 7.0078125', 'differs'],
    [
      'reassociation may cancel',
      '%a = fadd fast float %x, 4096.0; %r = fsub fast float %a, 4096.0',
      '%r = fmul float %x, 1.0',
      'same',
    ],
    ['the sign of zero matters', '%r = fmul float %x, 0.0', '%r = fmul float %x, -0.0', 'differs'],
    ['the sign of zero is free under nsz', '%r = fmul nsz float %x, 0.0', '%r = fmul float %x, -0.0', 'same'],
    ['a race has no one result', RACE(-1), RACE(1), 'unknown'],
  ])('%s', async (_, before, after, mark) => {
    expect((await bisectBodies(before, after)).marks).toBe(`same ${mark}`);
  });

  test('nothing is blamed when the input itself has undefined behaviour', async () => {
    const { marks, verdicts } = await bisectBodies(`%q = udiv i32 1, %id; ${DOUBLE}`, '%r = fneg float %x');
    expect(marks).toBe('unknown unknown');
    expect(verdicts[1].reason).toContain('the input already faults: undefined behaviour: division by zero');
  });
});

describe('running a step for the page', () => {
  const request = { step: 1, function: 'k', launch: null, budget: null };

  test('gives the seeded launch as text, which then gives the same result', async () => {
    const session = await sessionOn(kernel(DOUBLE), 'lcssa');
    const seeded = await session.run(request);
    if (isUnavailable(seeded)) throw new Error(seeded.unavailable);
    const [{ name, before, after }] = seeded.buffers;
    expect([name, Number(after[63]), after[64]]).toEqual(['data', 2 * Number(before[63]), before[64]]);
    expect(await session.run({ ...request, launch: seeded.launch })).toEqual(seeded);
  });

  test('reports a spent budget as a fault, and a bad launch as a refusal', async () => {
    const session = await sessionOn(kernel(DOUBLE), 'lcssa');
    expect(await session.run({ ...request, budget: 3 })).toMatchObject({
      fault: { spentBudget: 3, sourceLine: 5, lane: 0, instruction: DOUBLE },
    });
    expect(await session.run({ ...request, launch: '{"waveSize": 1}' })).toEqual({
      unavailable: 'In the launch, at waveSize: expected 32 or 64.',
    });
  });
});

test('a stack slot may move', async () => {
  const addressOfSlot =
    '%s = alloca i32, addrspace(5); %a = ptrtoint ptr addrspace(5) %s to i32; %r = uitofp i32 %a to float';
  const { marks } = await bisectBodies(`%unused = alloca i32, addrspace(5); ${addressOfSlot}`, addressOfSlot);
  expect(marks).toBe('same same');
});
