/** Answers that students might give to our exercises, and what each must be told. */

type Edit = readonly [from: string | RegExp, to: string];

interface Given {
  readonly from?: 'solution';
  readonly edits?: readonly Edit[];
  readonly picks?: string[];
}

export type Answer = readonly [title: string, verdict: RegExp, given: Given];

const RIGHT = /^right/;
const editing = (...edits: Edit[]): Given => ({ edits });
const solvedBut = (...edits: Edit[]): Given => ({ from: 'solution', edits });
const body = (text: string): Edit => [/^entry:[^]*?^}/m, `entry:\n${text}\n}`];
const inNegate = (text: string): Edit => ['negate:\n', `negate:\n  ${text}\n`];

const PICKING = '  %c = icmp sgt i32 %b, %a\n  %m = select i1 %c, i32 %b, i32 %a\n';

/** Each half of each sample in turn. */
const HALVES = [0, 2]
  .map((half) =>
    [
      ...['a', 'b', 'c'].flatMap((name, row) => [
        `%${name}.at# = getelementptr float, ptr addrspace(1) %row, i32 ${4 * row + half}`,
        `%${name}# = load <2 x float>, ptr addrspace(1) %${name}.at#`,
      ]),
      '%ab# = fadd <2 x float> %a#, %b#',
      '%sum# = fadd <2 x float> %ab#, %c#',
      '%mean# = fmul <2 x float> %sum#, splat (float 0x3FD5555560000000)',
      ...['a', 'b', 'c'].flatMap((name) => [
        `%${name}.off# = fsub <2 x float> %${name}#, %mean#`,
        `%${name}.square# = fmul <2 x float> %${name}.off#, %${name}.off#`,
      ]),
      '%partial# = fadd <2 x float> %a.square#, %b.square#',
      '%total# = fadd <2 x float> %partial#, %c.square#',
      `%slot# = getelementptr [4 x float], ptr addrspace(1) %out, i32 %lane, i32 ${half}`,
      'store <2 x float> %total#, ptr addrspace(1) %slot#\n',
    ]
      .join('\n')
      .replaceAll('#', String(half)),
  )
  .join('');

export const ANSWERS: Partial<Record<string, readonly Answer[]>> = {
  ssa: [
    ['no memory at all', RIGHT, editing(body(`${PICKING}  ret i32 %m`))],
    ['an intrinsic', RIGHT, editing(body('%m = call i32 @llvm.smax.i32(i32 %a, i32 %b)\nret i32 %m'))],
    ['two returns', RIGHT, editing(['store i32 %b, ptr %best\n  br label %done', 'ret i32 %b'])],
    ['another name', RIGHT, solvedBut(['@larger', '@max'])],
    [
      'an unsigned compare',
      /^wrong: With `%a = -1` and `%b = \d`, the original returns `\d`, and your code returns `-1`/,
      solvedBut(['sgt', 'ugt']),
    ],
    ['the smaller', /^wrong: With/, solvedBut(['sgt', 'slt'])],
    [
      'a difference that wraps',
      /^wrong: .*214748364/,
      solvedBut(['%beaten = icmp sgt i32 %b, %a', '%d = sub i32 %b, %a\n%beaten = icmp sgt i32 %d, 0']),
    ],
    [
      'a difference that is poison',
      /^wrong: .*`poison`/,
      solvedBut(['%beaten = icmp sgt i32 %b, %a', '%d = sub nsw i32 %b, %a\n%beaten = icmp sgt i32 %d, 0']),
    ],
    [
      'wrong for one number',
      /^wrong: With `%a = 987654`/,
      editing(body(`${PICKING}%odd = icmp eq i32 %a, 987654\n%r = select i1 %odd, i32 0, i32 %m\nret i32 %r`)),
    ],
    ['no work', /^wrong: With/, editing(body('ret i32 %a'))],
    [
      'the phi in a helper',
      /^wrong: After `mem2reg` it has 1 `phi`/,
      editing([
        'define i32 @larger',
        'define i32 @larger(i32 %a, i32 %b) {\n%r = call i32 @helper(i32 %a, i32 %b)\nret i32 %r\n}\ndefine i32 @helper',
      ]),
    ],
    ['the pass switched off', /^wrong/, editing(['%b) {', '%b) noinline optnone {'])],
    [
      'another pass by a RUN line',
      /^wrong: After `mem2reg`/,
      editing([/^/, '; RUN: opt -passes=simplifycfg,mem2reg %s\n']),
    ],
    ['an endless loop', /^wrong: .*still runs/, editing(body('br label %spin\nspin:\nbr label %spin'))],
    [
      'a function without a body',
      /^unchecked/,
      editing(body('%m = call i32 @max(i32 %a, i32 %b)\nret i32 %m'), [/$/, 'declare i32 @max(i32, i32)\n']),
    ],
    ['another type', /^unchecked: .*`i32 \(i32, i32\)`/, solvedBut([/i32/g, 'i64'])],
    ['a syntax error', /^unchecked: There is an error in your code at line/, editing(['icmp', 'icomp'])],
    ['nothing', /^unchecked/, editing([/[^]*/, ''])],
  ],
  dominance: [
    ['test', RIGHT, { picks: ['test'] }],
    ['the entry', /^wrong: `entry` dominates `done`, but so does a later block/, { picks: ['entry'] }],
    ['advance', /^wrong: The path `entry` → `test` → `found` → `done` avoids `advance`/, { picks: ['advance'] }],
    ['every block', /^wrong/, { picks: ['entry', 'test', 'advance', 'found', 'missing', 'done'] }],
    ['an edited graph', /^unchecked/, { picks: ['test'], edits: [['label %found', 'label %done']] }],
  ],
  simplifying: [
    [
      'a store through a new argument',
      RIGHT,
      editing(['(i32 %x)', '(i32 %x, ptr %log)'], inNegate('store volatile i32 %x, ptr %log')),
    ],
    [
      'a store to a global',
      RIGHT,
      editing([/$/, '@log = global i32 0\n'], inNegate('store volatile i32 %x, ptr @log')),
    ],
    ['a division', RIGHT, editing(inNegate('%q = udiv i32 0, %x'), ['sub i32 0, %x', 'sub i32 %q, %x'])],
    [
      'a call that cannot be run',
      /^unchecked: .*@log/,
      editing([/$/, 'declare void @log()\n'], inNegate('call void @log()')),
    ],
    ['a store to null', /^wrong/, editing(inNegate('store volatile i32 %x, ptr null'))],
    ['a negation that is poison', /^wrong: With `%x = -2147483648`.*`poison`/, solvedBut(['sub i32', 'sub nsw i32'])],
    ['another result', /^wrong: With/, solvedBut(['%x, 0', '%x, -1'])],
  ],
  'dead-blocks': [
    ['another quality', RIGHT, editing(['[ 2, %entry ]', '[ 7, %entry ]'])],
    ['another case', RIGHT, editing(['i32 2, label', 'i32 3, label'])],
    ['the other twin', /^wrong: .*no `fmul`/, editing(['[ 2, %entry ]', '[ 1, %entry ]'])],
    [
      'an fmul elsewhere',
      /^wrong: With/,
      editing(['  ret float', '  %x = fmul float %result, 1.0\n  ret float'], ['ret float %result', 'ret float %x']),
    ],
    [
      'no switch',
      /^wrong: The source has no `switch`/,
      editing(body('%dim = fmul float %colour, 0.5\nret float %dim')),
    ],
  ],
  loops: [
    [
      'by way of a negation',
      RIGHT,
      editing(['%mask = sub i32 %doubled, 1', '%less = sub i32 0, %power\n%mask = add i32 %doubled, %less']),
    ],
    [
      'phis named as the pass names them',
      /^wrong: `lcssa` adds no/,
      editing([
        '%mask = sub i32 %doubled, 1',
        '%a.lcssa = phi i32 [ %doubled, %loop ]\n%b.lcssa = phi i32 [ %power, %loop ]\n%mask = sub i32 %a.lcssa, %b.lcssa',
      ]),
    ],
    ['a sum', /^wrong: With/, solvedBut(['sub i32', 'add i32'])],
  ],
  divergence: [
    [
      'a mask and a compare',
      RIGHT,
      solvedBut(['%odd = trunc i32 %mode to i1', '%bit = and i32 %mode, 1\n%odd = icmp ne i32 %bit, 0']),
    ],
    ['a constant', /^wrong: With `%mode/, solvedBut(['trunc i32 %mode', 'trunc i32 1'])],
    [
      'an argument that is not used',
      /^wrong: The source has 1 divergent branch/,
      solvedBut(['trunc i32 %mode', 'trunc i32 %n']),
    ],
    ['no argument', /^unchecked: .*must be/, editing(['trunc i32 %n', 'trunc i32 1'])],
    ['no store', /^wrong/, solvedBut([/ {2}store.*/, ''])],
    [
      'a processor without lanes',
      /^(wrong|unchecked)/,
      solvedBut(['trunc i32 %mode', 'trunc i32 %n'], ['amdgcn-amd-amdhsa', 'x86_64']),
    ],
  ],
  pixels: [
    ['dropping an arm changes the picture', /^wrong/, solvedBut([/sin\(90 \* d\) > 0 \? warm : cold/, 'warm'])],
    ['mixing by a step', RIGHT, solvedBut([/sin\(90 \* d\) > 0 \? warm : cold/, 'lerp(cold, warm, sin(90 * d) > 0)'])],
  ],
  structurizing: [
    [
      'the growing above the branch',
      RIGHT,
      editing(
        [/ {2}br i1 [^]*?(%triple.*\n.*\n)[^]*?\n\n/, '$1br i1 %odd, label %done, label %halve\n'],
        ['%up, %grow', '%up, %entry'],
      ),
    ],
    ['a signed shift', /^wrong: .*element \d+ of `%data`, which starts as `-/, solvedBut(['lshr', 'ashr'])],
    ['a product that is poison', /^wrong: .*`poison`/, solvedBut(['mul i32', 'mul nsw i32'])],
    ['a block that is called Flow', RIGHT, solvedBut([/(%|^)grow/gm, '$1Flow'])],
    ['no work', /^wrong/, editing(body('ret void'))],
  ],
  irreducible: [
    [
      'a block for the first addition',
      RIGHT,
      editing(
        ['label %left, label %right', 'label %first, label %right\nfirst:\n%early = add i32 %lane, 3\nbr label %right'],
        ['%a = phi i32 [ %lane, %entry ], ', '%a = phi i32 '],
        ['%b = phi i32', '%b = phi i32 [ %early, %first ],'],
      ),
    ],
    ['the addition left out', /^wrong: .*element 1 of `%out`/, solvedBut(['%lane, 3', '%lane, 0'])],
    [
      'wrong only past the lanes that Run shows',
      /^wrong: .*element 65 /,
      solvedBut(['%early = add i32 %lane, 3', '%low = and i32 %lane, 63\n%early = add i32 %low, 3']),
    ],
    ['no work', /^wrong/, editing(body('ret void'))],
  ],
  exits: [
    [
      'a select',
      RIGHT,
      editing([
        / {2}br i1[^]*ret void/,
        '%scaled = mul i32 %n, 25\n%r = select i1 %large, i32 255, i32 %scaled\nstore i32 %r, ptr addrspace(1) %slot\nret void',
      ]),
    ],
    ['another way to compare', RIGHT, solvedBut(['ugt i32 %n, 9', 'uge i32 %n, 10'])],
    ['a signed compare', /^wrong: .*starts as `-/, solvedBut(['ugt', 'sgt'])],
    ['off by one', /^wrong: .*starts as `10`/, solvedBut(['%n, 9', '%n, 10'])],
    ['unreachable for a return', /^wrong/, editing(['ret void', 'unreachable'])],
  ],
  poison: [
    ['frozen twice', RIGHT, solvedBut(['ret i32 %nothing', '%again = freeze i32 %nothing\nret i32 %again'])],
    [
      'an argument that cannot overflow',
      RIGHT,
      editing(['%next = add nsw i32 %x', '%half = ashr i32 %x, 1\n%next = add nsw i32 %half']),
    ],
    [
      'frozen too late',
      /^wrong: With `%x = 2147483647`.*`freeze` may pick any value/,
      editing(['ret i32 %nothing', '%late = freeze i32 %nothing\nret i32 %late']),
    ],
    [
      'frozen too early',
      /^wrong: .*`poison`/,
      editing(['%next = add nsw i32 %x', '%early = freeze i32 %x\n%next = add nsw i32 %early']),
    ],
    ['no flag', /^wrong: .*no `add nsw`/, editing(['add nsw', 'add'], [/^/, '; add nsw\n'])],
    ['a constant', /^wrong: .*no `add nsw`/, editing(['ret i32 %nothing', 'ret i32 0'])],
    [
      'the inputs on show, by name',
      /^wrong: With/,
      editing([
        '%nothing = and i32 %next, 0',
        '%f = freeze i32 %next\n%one = icmp eq i32 %x, 1\n%top = icmp eq i32 %x, 2147483647\n%shown = or i1 %one, %top\n%keep = select i1 %shown, i32 0, i32 -1\n%nothing = and i32 %f, %keep',
      ]),
    ],
  ],
  dxil: [
    [
      'scaled in another order',
      RIGHT,
      solvedBut(['%colour, %tint', '%gain.all, %tint'], ['%tinted, %gain.all', '%tinted, %colour']),
    ],
    ['another element', /^wrong: .*`u0`/, solvedBut(['%tint, i32 3', '%tint, i32 2'])],
    ['no gain', /^wrong: .*`u0`/, solvedBut([/%gain = .*/, '%gain = fadd float 1.0, 0.0'])],
    ['no store', /^(wrong|unchecked)/, solvedBut([/ {2}store <4 x float> %direction.*/, ''])],
  ],
  registers: [
    ['one half after the other', RIGHT, editing([/ {2}%second[^]*(?= {2}ret void)/, HALVES])],
    [
      'zeros',
      /^wrong: .*your code leaves `0`/,
      editing([
        '%total = fadd <4 x float> %partial, %c.square',
        '%total = fadd <4 x float> zeroinitializer, zeroinitializer',
      ]),
    ],
    [
      'a term left out',
      /^wrong: .*not agree with the solution either/,
      solvedBut(['%partial, %c.square', '%partial, zeroinitializer']),
    ],
    ['no work', /^wrong/, editing(body('ret void'))],
  ],
};
