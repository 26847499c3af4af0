// Single operations to put through a backend, by the type of their operands `%a`, `%b` and `%c`.
// Each is `result type: statement; …; expression`. `T` is the operand type, `M` its mangled name and `B` its booleans.

export interface OperationSuite {
  readonly type: string;
  readonly operations: readonly string[];
  /** For functions that are allowed an error. */
  readonly tolerance?: number;
}

const words = (text: string): string[] => text.split(' ');
const call = (name: string, args: string, result = 'T'): string => `${result}: call ${result} @llvm.${name}(${args})`;

function integerOperations(bits: number): string[] {
  const constants = [3, 7, 10, 16, 641, -1, -6, -8, 2 ** 31 + 5]
    .map((value) => BigInt.asIntN(bits, BigInt(value)))
    .filter(Boolean);
  const shifts = [1, 8, 31, 32, 33, 63, 64, 100].filter((amount) => amount < bits);
  const safeDivisor = '%z = icmp eq T %b, 0; %m = icmp eq T %b, -1; %u = or i1 %z, %m; %d = select i1 %u, T 1, T %b';
  const divisions = words('udiv sdiv urem srem').flatMap((name) => [
    `T: ${safeDivisor}; ${name} T %a, %d`,
    ...constants.filter((value) => value !== -1n || name.startsWith('u')).map((value) => `T: ${name} T %a, ${value}`),
  ]);
  const conversions = words('half float double').flatMap((float) =>
    words('uitofp sitofp').map((name) => `${float}: ${name} T %a to ${float}`),
  );
  return [
    ...words('add sub mul and or xor').flatMap((name) =>
      ['%b', ...constants.slice(2, 7)].map((b) => `T: ${name} T %a, ${b}`),
    ),
    ...words('shl lshr ashr').flatMap((name) => [
      `T: %n = trunc T %b to i3; %w = zext i3 %n to T; ${name} T %a, %w`,
      `T: ${name} T %a, %b`,
      ...shifts.map((amount) => `T: ${name} T %a, ${amount}`),
    ]),
    ...words('eq ne ugt uge ult ule sgt sge slt sle').flatMap((predicate) =>
      ['%b', '0', '-1', '7'].map((b) => `T: %t = icmp ${predicate} T %a, ${b}; select i1 %t, T %b, T %c`),
    ),
    ...words('smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat').map((name) =>
      call(`${name}.M`, 'T %a, T %b'),
    ),
    ...words('uadd sadd usub ssub umul smul').map(
      (name) =>
        `T: %p = call {T, i1} @llvm.${name}.with.overflow.M(T %a, T %b); %v = extractvalue {T, i1} %p, 0; %o = extractvalue {T, i1} %p, 1; select i1 %o, T %c, T %v`,
    ),
    ...words('ctlz cttz abs').flatMap((name) =>
      words('false true').map((flag) => call(`${name}.M`, `T %a, i1 ${flag}`)),
    ),
    ...words(bits % 16 === 0 ? 'ctpop bitreverse bswap' : 'ctpop bitreverse').map((name) => call(`${name}.M`, 'T %a')),
    ...words('fshl fshr').flatMap((name) =>
      ['T %b, T %c', 'T %a, T %c', 'T %b, T 5', 'T %b, T 0'].map((rest) => call(`${name}.M`, `T %a, ${rest}`)),
    ),
    ...words('scmp ucmp').map((name) => call(`${name}.i8.M`, 'T %a, T %b', 'i8')),
    ...words('smul umul').flatMap((name) => [
      call(`${name}.fix.M`, 'T %a, T 5, i32 3'),
      call(`${name}.fix.sat.M`, 'T %a, T %b, i32 3'),
    ]),
    // On 128 bits this is a loop over 256, which spends the emulator's step budget.
    ...(bits > 64 ? [] : words('sdiv udiv')).map(
      (name) => `T: ${safeDivisor}; call T @llvm.${name}.fix.sat.M(T %a, T %d, i32 3)`,
    ),
    call('clmul.M', 'T %a, T %b'),
    ...words('zext sext').map((name) => `i192: ${name} T %a to i192`),
    'T: %p = mul T %a, %b; add T %p, %c',
    'T: %t = trunc T %a to i1; %e = zext i1 %t to T; add T %b, %e',
    'T: %t = icmp ult T %a, %c; %e = sext i1 %t to T; sub T %b, %e',
    'T: %x = xor T %a, %b; %m = and T %x, %c; xor T %m, %b',
    'T: %l = shl T %a, 3; %r = ashr T %l, 5; add T %r, %b',
    'T: %r = lshr T %a, 2; %m = and T %r, 15; mul T %m, %b',
    'T: %l = call T @llvm.smax.M(T %a, T -5); call T @llvm.smin.M(T %l, T 20)',
    ...divisions,
    ...conversions,
  ];
}

function floatOperations(type: string): string[] {
  const others = words('half float double').filter((other) => other !== type);
  const isWider = (other: string): boolean => other === 'double' || type === 'half';
  return [
    ...words('fadd fsub fmul fdiv frem').flatMap((name) => ['%b', '4.0', '-3.5'].map((b) => `T: ${name} T %a, ${b}`)),
    ...words('fabs floor ceil trunc rint round sqrt').map((name) => call(`${name}.M`, 'T %a')),
    ...words('copysign minnum maxnum minimum maximum').map((name) => call(`${name}.M`, 'T %a, T %b')),
    ...words('oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une').flatMap((predicate) => [
      `i8: %t = fcmp ${predicate} T %a, %b; zext i1 %t to i8`,
      `T: %t = fcmp ${predicate} T %a, 1.0; %n = xor i1 %t, true; select i1 %n, T %b, T %c`,
    ]),
    ...words('i8 i32 i64 i128').flatMap((integer) =>
      words('fptoui fptosi').flatMap((name) => [
        `${integer}: ${name} T %a to ${integer}`,
        call(`${name}.sat.${integer}.M`, 'T %a', integer),
      ]),
    ),
    ...others.map((other) => `${other}: ${isWider(other) ? 'fpext' : 'fptrunc'} T %a to ${other}`),
    ...[3, 0x204, 0x90, 0x68].map(
      (classes) => `i8: %t = call i1 @llvm.is.fpclass.M(T %a, i32 ${classes}); zext i1 %t to i8`,
    ),
    call('fma.M', 'T %a, T %b, T %c'),
    'T: %p = call {T, i32} @llvm.frexp.M.i32(T %a); extractvalue {T, i32} %p, 0',
    call('ldexp.M.i32', 'T %a, i32 -9'),
    ...[0, 1].map((at) => `T: %p = call {T, T} @llvm.modf.M(T %a); extractvalue {T, T} %p, ${at}`),
    'T: %n = fneg T %a; %m = call T @llvm.fabs.M(T %n); %o = fneg T %m; fmul T %o, %n',
    'T: %l = call T @llvm.maxnum.M(T %a, T 0.5); call T @llvm.minnum.M(T %l, T 4.0)',
    `float: %w = ${type === 'double' ? 'fadd T %a, 0.0' : 'fpext T %a to double'}; %n = fptrunc double %w to bfloat; fpext bfloat %n to float`,
  ];
}

function vectorOperations(element: string, length: number, bits: number): string[] {
  const reversed = Array.from({ length }, (_, at) => `i32 ${2 * length - 1 - 2 * at}`).join(', ');
  const whole = `i${bits * length}`;
  const twice = `<${2 * length} x ${element}>`;
  return [
    ...words('add sub mul xor').map((name) => `T: ${name} T %a, %b`),
    `T: %d = or T %b, splat (${element} 1); udiv T %a, %d`,
    'T: %t = icmp slt T %a, %b; select B %t, T %c, T %a',
    `i${length}: %t = icmp ugt T %a, %b; bitcast B %t to i${length}`,
    `T: shufflevector T %a, T %b, <${length} x i32> <${reversed}>`,
    `${whole}: %s = sub T %a, %c; bitcast T %s to ${whole}`,
    `T: %w = bitcast T %a to ${whole}; %s = lshr ${whole} %w, 5; bitcast ${whole} %s to T`,
    `T: %e = extractelement T %b, i32 0; %i = and ${element} %e, 1; %v = extractelement T %c, ${element} %i; insertelement T %a, ${element} %v, ${element} %i`,
    ...words('shl lshr ashr').map((name) => `T: %n = and T %b, splat (${element} 7); ${name} T %a, %n`),
    ...words('sadd.sat usub.sat smin umax').map((name) => call(`${name}.M`, 'T %a, T %b')),
    ...words('add umax').map((name) => call(`vector.reduce.${name}.M`, 'T %a', element)),
    call('vector.reverse.M', 'T %a'),
    `T: %w = call ${twice} @llvm.vector.interleave2(T %a, T %b); call T @llvm.vector.extract(${twice} %w, i64 ${length})`,
    `T: %w = call ${twice} @llvm.vector.insert(${twice} zeroinitializer, T %a, i64 0); %p = call {T, T} @llvm.vector.deinterleave2(${twice} %w); extractvalue {T, T} %p, 1`,
  ];
}

function halfPairOperations(): string[] {
  const product = '%p = fmul contract T %a, splat (half 2.0)';
  const operations = [
    ...words('fadd fsub fmul').flatMap((name) => ['%b', '<half 4.0, half -1.0>'].map((b) => `%v = ${name} T %a, ${b}`)),
    ...words('minnum maxnum').map((name) => `%v = call T @llvm.${name}.M(T %a, T %b)`),
    ...['%p, %h', '%h, %p'].map(
      (terms) => `%h = fmul T %b, splat (half 0.125); ${product}; %v = fsub contract T ${terms}`,
    ),
    '%m = call T @llvm.fabs.M(T %a); %n = fneg T %m; %v = call T @llvm.fma.M(T %n, T %b, T %c)',
  ];
  return operations.map((steps) => `half: ${steps}; extractelement T %v, i32 1`);
}

export const OPERATION_SUITES: readonly OperationSuite[] = [
  ...[8, 16, 24, 32, 48, 64, 128].map((bits) => ({ type: `i${bits}`, operations: integerOperations(bits) })),
  ...words('half float double').map((type) => ({ type, operations: floatOperations(type) })),
  ...[
    [8, 4],
    [8, 3],
    [16, 2],
    [16, 7],
    [32, 3],
    [64, 2],
  ].map(([bits, length]) => ({
    type: `<${length} x i${bits}>`,
    operations: vectorOperations(`i${bits}`, length, bits),
  })),
  { type: '<2 x half>', operations: halfPairOperations() },
  {
    type: 'float',
    tolerance: 1e-4,
    operations: [
      ...words('exp exp2 exp10 log log2 log10').map((name) => call(`${name}.M`, 'T %a')),
      ...[0, 2, 5, -3].map((n) => call('powi.M.i32', `T %a, i32 ${n}`)),
      'T: %w = bitcast T %b to i32; %n = srem i32 %w, 4; call T @llvm.powi.M.i32(T %a, i32 %n)',
      'T: %r = frem T %a, 8.0; %p = call {T, T} @llvm.sincos.M(T %r); extractvalue {T, T} %p, 1',
      'T: %r = frem T %a, 1.25; call T @llvm.tan.M(T %r)',
      ...words('sin cos').map((name) => `T: %r = frem T %a, 8.0; call T @llvm.${name}.M(T %r)`),
      'T: %r = frem T %b, 4.0; call T @llvm.pow.M(T %a, T %r)',
      'T: fdiv T %a, %b, !fpmath !{float 2.5}',
    ],
  },
];
