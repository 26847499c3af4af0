import { describe, expect, test } from 'vitest';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import { parseIr } from '../../testing/ir/text.ts';
import { openDump } from '../dump/open-dump.ts';
import { bisect } from './bisect.ts';
import { stepsToBisect } from './own-pipeline.ts';

const fn = (name: string, body: string) =>
  `define amdgpu_kernel void @${name}(ptr addrspace(1) %p) {\n  ${body.replaceAll('; ', '\n  ')}\n  ret void\n}\n`;
const stores = (value: number | string) => `store i32 ${value}, ptr addrspace(1) %p`;
const whole = (...parts: string[]) => `; ModuleID = 'm'\n\n${parts.join('\n')}`;
const start = (text: string) => `*** IR Dump At Start ***\n${text}`;
const after = (title: string, text = '') => `*** IR Dump After ${title} ***\n${text}`;
const before = (title: string, text: string) => `*** IR Dump Before ${title} ***\n${text}`;
const machine = (name: string) =>
  `# *** IR Dump After Selection (isel) ***:\n# Machine code for function ${name}: IsSSA\n\nbb.0:\n  S_ENDPGM 0\n\n# End machine code for function ${name}.\n`;
const stack = (pass: string) => `Stack dump:\n0.\tProgram arguments: opt\n1.\tRunning pass ${pass} on function "k"\n`;

const SEVEN = fn('k', stores(7));
const SUM = fn('k', `%v = add i32 3, 4; ${stores('%v')}`);
const CORRECT = start(whole(SUM)) + after('Fold on k', whole(SEVEN));
const ONE_LANE = { workgroupSize: [1], args: [{ type: 'i32', buffer: [0] }] };

/** The verdict in one line, with the bad pass in place of the outcome. */
async function verdictOf(dump: string, launch?: object) {
  const steps = await openDump(dump);
  const { outcome, firstBadStep, finding, notes } = await bisect(steps, {
    launch: launch && parseLaunch(JSON.stringify(launch)),
  });
  return `${firstBadStep === null ? outcome : steps.summaries[firstBadStep].name}: ${[finding, ...notes].join(' | ')}`;
}

describe('no bad pass', () => {
  test.each([
    ['the final code agrees', CORRECT, /2 steps gave the same result \(from input to Fold\)/],
    ['a step in the middle has no IR', CORRECT + after('Loop on k (invalidated)') + after('Next on k', SUM), /3 steps/],
    ['only a writer follows the last print', CORRECT + after('BitcodeWriterPass on [module] filtered out'), /2 steps/],
    ['the input is not in the dump', after('A on k', SUM) + after('B on k', SEVEN), /starts after A/],
    ['the kernel could never store', start(fn('k', '%v = add i32 1, 2')) + after('A on k', fn('k', '')), /2 steps/],
    [
      'IR quotes a crash report',
      start(whole(SUM)) + after('A on k', whole('@s = constant [21 x i8] c"x: Assertion a failed"\n', SEVEN)),
      /2 steps/,
    ],
  ])('when %s', async (_, dump, finding) => {
    const verdict = await verdictOf(dump);
    expect(verdict).toMatch(/^no-bad-pass/);
    expect(verdict).toMatch(finding);
  });

  test('says which kernels a launch left out', async () => {
    const dump = start(whole(SUM, fn('other', stores(1)))) + after('A on other', fn('other', stores(2)));
    expect(await verdictOf(dump, { ...ONE_LANE, kernel: 'k' })).toMatch(
      /^no-bad-pass.*only @k was run, and not @other/,
    );
  });

  test('compares the variables that assembly stores to', async () => {
    const text = `@out = protected addrspace(1) global i32 0\n${fn('k', 'store i32 5, ptr addrspace(1) @out')}`;
    const steps = stepsToBisect({ module: parseIr(text), copy: () => parseIr(text) }, { target: 'gfx900' }, {});
    expect(await bisect(steps, {})).toMatchObject({ outcome: 'no-bad-pass' });
  });
});

describe('inconclusive', () => {
  const mystery = fn('k', `%v = call i32 @mystery(); ${stores('%v')}`);
  const twice = (text: string) => start(text) + after('A on k omitted because no change');
  const caller = fn('k', `%v = call i32 @f(i32 1, i32 7); ${stores('%v')}`);
  const callee = (parameters: string) => `define internal i32 @f(${parameters}) {\n  ret i32 %b\n}\n`;
  const newer = fn('k', 'store sparkling i32 7, ptr addrspace(1) %p');

  test.each([
    ['nothing runs', twice(mystery), /no step could be run.*mystery/],
    ['the log has no IR', 'BISECT: running pass (1) gvn on k\n', /no step holds a whole function/],
    ['the log has only machine IR', machine('k') + machine('k'), /@k was not run/],
    ['it ends in machine IR', CORRECT + machine('k'), /gave the same result.*, but the final code.*which processor/],
    ['IR is printed again after machine IR', CORRECT + machine('k') + after('Late on k', SEVEN), /which processor/],
    ['the last step cannot be run', CORRECT + after('B on k', mystery), /final code was not compared/],
    ['only the later steps can be run', start(mystery) + after('A on k', SUM) + after('B on k', SEVEN), /before A/],
    ['the kernel is renamed', CORRECT + after('B on [module]', whole(fn('k2', stores(8)))), /@k is not defined/],
    ['the last pass is filtered out', CORRECT + after('B on k filtered out'), /no IR in this log/],
    [
      'an unprinted pass is followed by one that changes nothing',
      CORRECT + after('B on k filtered out') + after('C on k omitted because no change'),
      /not printed @k since B/,
    ],
    ['the last pass has only begun', before('A on k', SUM) + before('B on k', SEVEN), /no IR in this log/],
    ['it is cut in a function', CORRECT + after('B on k', SUM.slice(0, 70)), /ends in the middle/],
    ['it is cut in a banner', `${CORRECT}*** IR Dump Aft`, /final code was not compared/],
    ['it is cut after a function', CORRECT + after('B on k', `${whole(SUM)}\n!0 = !{i32 1, `), /not compared/],
    ['one step is all there is', after('A on k', SEVEN) + after('B on other filtered out'), /nothing to compare/],
    ['one of two kernels cannot be run', twice(whole(fn('a', stores(1)), mystery)), /in @k, no step could be run/],
    ['the input faults', twice(fn('k', 'call void @llvm.trap()')), /the input already faults/],
    [
      'nothing is stored',
      twice(fn('k', `br i1 true, label %e, label %s; s:; ${stores(1)}; br label %e; e:`)),
      /stores no/,
    ],
    ['only poison is stored', start(fn('k', stores('poison'))) + after('A on k', SEVEN), /stores no defined/],
    [
      'the first step is invalid',
      after('A on k', fn('k', stores('%v'))) + after('B on k', fn('k', stores('%w'))),
      /not valid IR/,
    ],
    [
      'two passes print a word that is new to us',
      CORRECT + after('B on k', newer) + after('C on k', newer),
      /sparkling/,
    ],
    ['the last pass prints a word that is new to us', CORRECT + after('B on k', newer), /sparkling/],
    [
      'a pass changes a signature and does not print the caller',
      start(whole(callee('i32 %a, i32 %b'), caller)) + after('Promote on (f)', callee('i32 %b')),
      /does not match its callee/,
    ],
    [
      'a late verifier aborts',
      `${CORRECT}LLVM ERROR: Broken module found, compilation aborted!\n${stack('"verify"')}`,
      /-verify-each/,
    ],
    ['the disk is full', `${CORRECT}LLVM ERROR: IO failure on output stream: No space left on device\n`, /stopped/],
  ])('when %s', async (_, dump, finding) => {
    const verdict = await verdictOf(dump);
    expect(verdict).toMatch(/^inconclusive/);
    expect(verdict).toMatch(finding);
  });

  test('when the steps agree and miss what the launch expects', async () => {
    expect(await verdictOf(CORRECT, { ...ONE_LANE, expect: { 0: [8] } })).toMatch(
      /^inconclusive.*input already misses/,
    );
    expect(await verdictOf(CORRECT, { ...ONE_LANE, expect: { 0: [7] } })).toMatch(/^no-bad-pass/);
  });

  test('when the first step never ends, and a larger budget is offered', async () => {
    const steps = await openDump(twice(fn('k', 'br label %l; l:; br i1 true, label %l, label %e; e:')));
    expect(await bisect(steps, { stepBudget: 100 })).toMatchObject({
      outcome: 'inconclusive',
      finding: expect.stringContaining('the input never ends'),
      spentBudget: 100,
    });
  });

  test('when a result is no longer there', async () => {
    const returning = 'define i32 @f() {\n  ret i32 1\n}\n';
    const dump = start(whole(returning)) + after('A on [module]', whole('define void @f() {\n  ret void\n}\n'));
    expect(await verdictOf(dump)).toMatch(/^inconclusive.*returned value is no longer among the results/);
  });
});

describe('a bad pass', () => {
  const UNNAMED = '(the pass after Fold)';

  test.each([
    ['gvn', stack('"gvn"')],
    ['gvn', `opt: GVN.cpp:12: void f(): Assertion \`x && "no"' failed.\n${stack('"gvn"')}`],
    ['Instruction Selection', `LLVM ERROR: Cannot select: t1\n${stack("'Instruction Selection'")}`],
    ['GVNPass', `LLVM ERROR: Broken function found after pass "GVNPass", compilation aborted!\n${stack('"gvn"')}`],
    ['Fold', `*** Bad machine code: Using an undefined register ***\n${stack("'Verify generated machine code'")}`],
    ['Fold', stack("'Print Function IR'")],
    ['GVNPass', before('GVNPass on k', SEVEN) + stack('"gvn<>"')],
    ['sink', before('Code sinking (sink)', SEVEN) + stack("'Code sinking'")],
    ['licm', before('GVNPass on k', SEVEN) + stack('"licm"')],
    ['dxilgen', `${before('DXIL Generation (dxilgen)', SEVEN)}Internal compiler error: access violation.\n`],
    [UNNAMED, stack("'Function Pass Manager'")],
    [UNNAMED, 'Assertion failed: (x), function f, file a.cpp, line 3.\n'],
    [UNNAMED, 'Error: assert(x)\nFile:\na.cpp(3)\n'],
    [UNNAMED, 'bad type\nUNREACHABLE executed at a.cpp:3!\n'],
    [UNNAMED, 'fatal error: error in backend: no registers\n'],
    [UNNAMED, 'dxc failed : Internal Compiler Error - Cast of incompatible type!\n'],
    [UNNAMED, 'Segmentation fault (core dumped)\n'],
    [UNNAMED, 'run.sh: line 3:  4242 Aborted                 opt a.ll\n'],
    [UNNAMED, '==42==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n'],
  ])('is %s when the dump ends in %j', async (pass, report) => {
    expect((await verdictOf(CORRECT + report)).split(': the compiler ')[0]).toBe(pass);
  });

  test('is the one that crashed, even if nothing could be run', async () => {
    expect(await verdictOf(`BISECT: running pass (1) gvn on k\n${stack('"gvn"')}`)).toMatch(
      /^gvn: the compiler crashed/,
    );
  });

  test.each([
    ['an undefined value', stores('%gone')],
    ['a dangling operand', stores('<badref>')],
    ['a wrong type', `%v = add i64 1, 2; ${stores('%v')}`],
    ['a use before its definition', `${stores('%v')}; %v = add i32 3, 4`],
    ['words that are no IR', 'what a mess'],
  ])('left %s, and is blamed in place of the verifier', async (_, body) => {
    const abort = `LLVM ERROR: Broken module found, compilation aborted!\n${stack('"verify"')}`;
    for (const print of [fn('k', body), whole(fn('k', body))]) {
      expect(await verdictOf(CORRECT + after('B on k', print) + abort)).toMatch(/^B: its output is invalid/);
    }
  });

  test('only swapped one metadata node for another', async () => {
    const loading = (node: string) =>
      whole(fn('k', `%v = load i32, ptr addrspace(1) %p, !range ${node}; ${stores('%v')}`)) +
      '\n!0 = !{i32 0, i32 99}\n!1 = !{i32 99, i32 0}\n';
    expect(await verdictOf(start(loading('!0')) + after('A on k', loading('!1')), ONE_LANE)).toMatch(/^A: .*poison/);
  });

  test('changed how a workgroup finds its data', async () => {
    const storing = (shift: number) =>
      fn(
        'k',
        `%g = call i32 @llvm.amdgcn.workgroup.id.x(); %i = shl i32 %g, ${shift}; %q = getelementptr i32, ptr addrspace(1) %p, i32 %i; store i32 0, ptr addrspace(1) %q`,
      );
    expect(await verdictOf(start(storing(6)) + after('A on k', storing(5)))).toMatch(/^A: element 32/);
  });

  test.each(['add i32 3,', 'add i32 3, i32 4'])('left "%s" in the last step', async (broken) => {
    expect(await verdictOf(CORRECT + after('B on k', fn('k', `%v = ${broken}; ${stores('%v')}`)))).toMatch(
      /^B: its output is invalid/,
    );
  });

  test('is found in a kernel that the dump prints only later', async () => {
    const print = (pass: string, name: string, value: number) => after(`${pass} on ${name}`, fn(name, stores(value)));
    const steps = await openDump(print('A', 'a', 1) + print('B', 'a', 1) + print('A', 'b', 1) + print('B', 'b', 2));
    const { verdicts } = await bisect(steps, { onShow: 'a' });
    expect(verdicts.slice(1).map(({ mark, kernels }) => `${mark} ${kernels.join()}`)).toEqual([
      'same a',
      'same a',
      'same b',
      'differs b',
    ]);
  });
});

test.each([
  [7, ['same', 'same', 'same']],
  [8, ['same', 'unknown', 'differs']],
])('the regions of one pass are judged together, when the last stores %d', async (value, marks) => {
  const ENTRY = 'entry:\n  br label %end\n\n';
  const end = (stored: number) => `end:\n  ${stores(stored)}\n  ret void\n`;
  const dump =
    after('Unify (unify)', `define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n${ENTRY}${end(7)}}\n`) +
    after('Structurize (structurizecfg)', end(value)) +
    after('Structurize (structurizecfg)', ENTRY + end(value));
  const { verdicts } = await bisect(await openDump(dump), {});
  expect(verdicts.slice(1).map(({ mark }) => mark)).toEqual(marks);
  expect(verdicts.at(-1)?.suspects).toBeUndefined();
});
