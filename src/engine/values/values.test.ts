import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { passOf, type CompileOptions } from '../../protocol/index.ts';
import { shaderFile } from '../../testing/product/pastes.ts';
import { available, openSession } from '../../testing/product/session.ts';

const IF_ELSE = readFileSync(new URL('../../ui/examples/sources/if-else.ll', import.meta.url), 'utf8');

const LOOP = `define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = mul i32 %lane, 77  %other = xor i32 %lane, 5
  br label %loop
loop:
  %sum = phi i32 [ %start, %entry ], [ %more, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %loaded = load volatile i32, ptr addrspace(1) %out
  %scaled = shl i32 %loaded, %other
  %more = xor i32 %sum, %scaled
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %limit
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %out
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()`;

async function open(source: Parameters<typeof openSession>[0], options: Partial<CompileOptions>) {
  const { engine, steps, summary } = await openSession(source, options);
  const name = summary.functions[0];
  const linesAt = (pass?: string) => {
    const step = pass ? steps.findIndex((candidate) => passOf(candidate) === pass) : steps.length - 1;
    return available(engine.listing({ step, function: name })).lines;
  };
  const idOf = (text: string, pass?: string) => linesAt(pass).find((line) => line.text.includes(text))!.id!;
  return { engine, steps, name, linesAt, idOf };
}

describe('a mark', () => {
  test.each([
    ['%triple =', 'input'],
    ['Flow:', 'structurizecfg'],
    ['v_lshr', undefined],
    ['global_store', undefined],
  ])('on %s follows it to another pipeline and target', async (text, pass) => {
    const first = await open(IF_ELSE, { target: 'gfx900' });
    const second = await open(IF_ELSE, { target: 'gfx1100', pipeline: 'lcssa,mergereturn,instcombine' });
    const [mark] = first.engine.followMarks([{ id: first.idOf(text, pass) }]);
    expect(mark?.id).toBe(first.idOf(text, pass));
    expect(second.engine.followMarks([mark!])[0]?.id).toBe(second.idOf(text, pass));
  });

  test('on anything in the assembly keeps its source line and its kind, or is cleared', async () => {
    const first = await open(IF_ELSE, { target: 'gfx600' });
    const second = await open(IF_ELSE, { target: 'gfx1100' });
    const lines = first.linesAt().filter(({ id }) => id);
    const marks = first.engine.followMarks(lines.map(({ id }) => ({ id: id! })));
    const pairs = second.engine.followMarks(marks.map((mark) => mark!)).flatMap((mark, at) => {
      const found = second.linesAt().find(({ id }) => mark && id === mark.id);
      return found
        ? [[lines[at], found].map(({ text, sourceLine }) => `${text.trim().slice(0, 2)} ${sourceLine}`)]
        : [];
    });
    expect(pairs.length).toBeGreaterThan(5);
    expect(pairs.length).toBeLessThan(lines.length);
    expect(pairs.filter(([was, is]) => was !== is)).toEqual([]);
  });

  test('in a link of version 0.1.0 is an id, which the input must go on giving to the same instruction', async () => {
    const { linesAt } = await open(LOOP, {});
    expect(
      linesAt()
        .flatMap(({ id }) => id ?? [])
        .join(),
    ).toBe('1,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21');
  });
});

test('two instructions on one line of the source are told apart', async () => {
  const { engine, idOf } = await open(LOOP, { target: 'gfx900' });
  const [start, other] = [idOf('%start =', 'input'), idOf('%other =', 'input')];
  expect([5, 40].map((column) => engine.valueAt({ line: 4, column }).id)).toEqual([start, other]);
  const alone = engine.describeSelection({ id: other, wholeLine: false });
  expect(alone.span?.line).toBe(4);
  expect(alone.related).toContain(idOf('v_xor_b32'));
  expect(alone.related).not.toContain(start);
  expect(engine.describeSelection({ id: other, wholeLine: true }).related).toContain(start);
});

test("a value's history goes on to the assembly", async () => {
  const { engine, steps, name, idOf } = await open(IF_ELSE, { target: 'gfx900' });
  const request = { function: name, id: idOf('%down =', 'input'), steps: steps.map(({ index }) => index) };
  expect(available(engine.history(request)).at(-1)).toMatchObject({
    event: 'became',
    lines: [expect.stringContaining('v_lshr')],
  });
});

describe('the holders of registers', () => {
  test('in a loop are its own values, and not those that it started from', async () => {
    const { engine, idOf } = await open(LOOP, { target: 'gfx900' });
    const { holders } = available(engine.liveValues({ function: null, id: idOf('v_lshl') }));
    const named = holders.map(({ name, operation }) => `${name} ${operation}`);
    expect(named).toEqual(
      expect.arrayContaining(['%sum phi', '%next add', '%scaled shl', '%other xor', '%limit input']),
    );
    expect(named.join()).not.toContain('%start');
  });

  test("in a shader have DXC's numbers, operations and semantics", async () => {
    const { engine, linesAt } = await open(shaderFile('point_lights.ps.ll'), { target: 'gfx900' });
    const id = linesAt().findLast(({ text }) => text.includes('v_rsq'))!.id!;
    const named = available(engine.liveValues({ function: null, id })).holders.map(
      ({ name, operation }) => `${name} ${operation}`,
    );
    expect(named.join()).toMatch(/%\d+ Rsqrt/);
    expect(named.join()).toMatch(/%\d+ [A-Z]+\d?\.[xyz]/);
  });
});
