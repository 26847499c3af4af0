import { describe, expect, test } from 'vitest';
import {
  compileChecked,
  compileToGcn,
  laneKernel,
  laneLaunch,
  mnemonicsOf,
  MAIN_PROCESSORS,
} from '../../../../testing/amdgpu/compile.ts';
import { schedule } from '../../../pass/pass.ts';
import { flattenSwitches } from '../prepare/flatten-switches.ts';

function run(body: string, target = 'gfx900', globals = ''): string[] {
  return mnemonicsOf(compileChecked(globals + laneKernel(body), { target }, laneLaunch()));
}

describe.each(MAIN_PROCESSORS)('on %s', (target) => {
  test('a counter and a boolean keep their values for lanes that leave a loop early', () => {
    const mnemonics = run(
      `%limit = and i32 %x, 7
       br label %loop
     loop:
       %i = phi i32 [ 0, %entry ], [ %next, %loop ]
       %next = add i32 %i, 1
       %odd = trunc i32 %i to i1
       %again = icmp ult i32 %i, %limit
       br i1 %again, label %loop, label %done
     done:
       %r = select i1 %odd, i32 %next, i32 %y`,
      target,
    );
    expect(mnemonics).toContainEqual(expect.stringMatching(/^s_add(_co)?_i32$/));
  });

  test('lanes keep their booleans when a divergent and a uniform back edge close one irreducible cycle', () => {
    const mnemonics = run(
      `%odd = trunc i32 %x to i1
       %skips = icmp eq i32 %n, 0
       %repeats = icmp eq i32 %n, 1
       %ends = icmp ne i32 %n, 2
       br i1 %odd, label %before, label %second
     before:
       br label %first
     first:
       br i1 %skips, label %skip, label %between
     between:
       br label %second
     second:
       br i1 %repeats, label %first, label %work
     work:
       store i32 %y, ptr addrspace(1) %slot
       br label %latch
     skip:
       br label %latch
     latch:
       br i1 %ends, label %done, label %second
     done:
       %r = load i32, ptr addrspace(1) %slot`,
      target,
    );
    expect(mnemonics).toContain('s_cbranch_execnz');
  });

  test.each([
    ['%x', 'i32 0, i32 %s, i32 4095'],
    ['%n', 'i32 0, i32 %s, i32 4095'],
    ['%n', 'i32 %n, i32 %s, i32 49'],
  ])('a funnel shift of %s wraps its amount before it merges with another shift', (value, args) => {
    expect(run(`%s = shl i32 ${value}, 13  %r = call i32 @llvm.fshr.i32(${args})`, target).join()).toContain(
      '_bfe_u32',
    );
  });

  test('a scalar that only the bypassing lanes define survives the other arm', () => {
    const mnemonics = run(
      `%c = icmp slt i32 %x, 0
       br i1 %c, label %arm, label %join
     arm:
       store i32 %y, ptr addrspace(1) %slot
       br label %join
     join:
       %p = phi i32 [ %n, %entry ], [ poison, %arm ]
       %r = select i1 %c, i32 %y, i32 %p`,
      target,
    );
    expect(mnemonics.join()).toContain('saveexec');
  });

  test('a callee inherits the work-item id and shares LDS with its kernel', () => {
    const callee = `@shared = addrspace(3) global [16 x i32] poison
      define internal { i32, i1 } @swap(<2 x i16> %v, i8 signext %k, ptr addrspace(5) byval(i32) %own) noinline {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %p = getelementptr i32, ptr addrspace(3) @shared, i32 %id
        %bits = bitcast <2 x i16> %v to i32
        store i32 %bits, ptr addrspace(3) %p
        %old = atomicrmw xchg ptr addrspace(5) %own, i32 %id monotonic
        %negative = icmp slt i8 %k, 0
        %first = insertvalue { i32, i1 } poison, i32 %old, 0
        %both = insertvalue { i32, i1 } %first, i1 %negative, 1
        ret { i32, i1 } %both
      }\n`;
    const body = `%local = alloca i32, addrspace(5)
      store i32 %y, ptr addrspace(5) %local
      %v = bitcast i32 %x to <2 x i16>
      %k = trunc i32 %y to i8
      %pair = call { i32, i1 } @swap(<2 x i16> %v, i8 signext %k, ptr addrspace(5) byval(i32) %local)
      %old = extractvalue { i32, i1 } %pair, 0
      %flag = extractvalue { i32, i1 } %pair, 1
      %p = getelementptr i32, ptr addrspace(3) @shared, i32 %lane
      %stored = load i32, ptr addrspace(3) %p
      %kept = load i32, ptr addrspace(5) %local
      %sum = add i32 %stored, %kept
      %r = select i1 %flag, i32 %old, i32 %sum`;
    expect(run(body, target, callee)).toContain('s_swappc_b64');
  });

  test('lanes may call different functions', () => {
    const callees = `define internal i32 @twice(i32 %v) { %r = shl i32 %v, 1  ret i32 %r }
      define internal i32 @inverse(i32 %v) { %r = xor i32 %v, -1  ret i32 %r }\n`;
    const body = `%c = icmp slt i32 %x, 0
      %f = select i1 %c, ptr @twice, ptr @inverse
      %r = call i32 %f(i32 %y)`;
    expect(run(body, target, callees)).toContain('v_readfirstlane_b32');
  });

  test('unaligned and odd-sized accesses are split', () => {
    const body = `%offset = mul i32 %lane, 3
      %p = getelementptr i8, ptr addrspace(1) %in, i32 %offset
      %v = load <{ i8, i56, <3 x i16> }>, ptr addrspace(1) %p, align 1
      %local = alloca [20 x i8], align 2, addrspace(5)
      store volatile <{ i8, i56, <3 x i16> }> %v, ptr addrspace(5) %local, align 2
      %start = and i32 %x, 7
      %q = getelementptr i8, ptr addrspace(5) %local, i32 %start
      %r = load i32, ptr addrspace(5) %q, align 1`;
    expect(run(body, target).filter((name) => /load_(ubyte|u8)/.test(name)).length).toBeGreaterThanOrEqual(4);
  });

  test('wave operations see only the active lanes', () => {
    const body = `%c = icmp slt i32 %x, 0
      br i1 %c, label %arm, label %join
    arm:
      %odd = trunc i32 %y to i1
      %even = xor i1 %odd, true
      %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %even)
      %low = trunc i64 %votes to i32
      %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %y)
      %rank = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 %first)
      br label %join
    join:
      %r = phi i32 [ 0, %entry ], [ %rank, %arm ]`;
    expect(run(body, target)).toContain('v_mbcnt_lo_u32_b32');
  });
});

test('buffer loads keep their bounds with a descriptor that differs between lanes', () => {
  const body = `%size = and i32 %x, 96
    %wide = zext i32 %size to i64
    %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %in, i16 0, i64 %wide, i32 159744)
    %base = shl i32 %lane, 2
    %offset = add i32 %base, 8
    %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)`;
  expect(compileChecked(laneKernel(body), {}, laneLaunch())).toMatch(
    /v_readfirstlane[^]*buffer_load_dword .* offen offset:8/,
  );
});

test('a uniform load is scalar only while nothing can have written its memory', () => {
  const load = '%r = load i32, ptr addrspace(1) %in';
  expect(run(load)).toContain('s_load_dword');
  expect(compileToGcn(laneKernel(`store i32 %x, ptr addrspace(1) %slot\n${load}`))).not.toMatch(
    /s_load_dword s\d+, s\[\d+:\d+\], 0x0/,
  );
});

test.each([
  ['v_lshl_add_u32', '%s = shl i32 %x, 3  %r = add i32 %s, %y'],
  ['v_bfe_u32', '%s = lshr i32 %x, 3  %r = and i32 %s, 63'],
  ['v_bfi_b32', '%d = xor i32 %x, %y  %m = and i32 %d, %n  %r = xor i32 %m, %y'],
  ['v_mad_u32_u24', '%a = and i32 %x, 4095  %b = lshr i32 %y, 20  %m = mul i32 %a, %b  %r = add i32 %m, %n'],
  ['v_med3_i32', '%a = call i32 @llvm.smax.i32(i32 %x, i32 -3)  %r = call i32 @llvm.smin.i32(i32 %a, i32 9)'],
  ['v_addc_co_u32', '%c = icmp ult i32 %x, %y  %e = zext i1 %c to i32  %r = add i32 %y, %e'],
  ['s_mul_hi_u32', '%r = udiv i32 %n, 10'],
  [
    'global_load_dwordx2',
    '%p = getelementptr i32, ptr addrspace(1) %source, i32 1  %z = load i32, ptr addrspace(1) %p  %r = xor i32 %x, %z',
  ],
])('%s is formed', (mnemonic, body) => {
  expect(run(body)).toContain(mnemonic);
});

test.each(['gfx900', 'gfx1100'])('a pair of 16-bit values goes round a loop in one register on %s', (target) => {
  const body = `%start = bitcast i32 %x to <2 x i16>
    br label %loop
  loop:
    %pair = phi <2 x i16> [ %start, %entry ], [ %next, %loop ]
    %left = phi i32 [ %y, %entry ], [ %less, %loop ]
    %next = mul <2 x i16> %pair, <i16 3, i16 -5>
    %less = lshr i32 %left, 9
    %again = icmp ne i32 %less, 0
    br i1 %again, label %loop, label %done
  done:
    %r = bitcast <2 x i16> %next to i32`;
  const mnemonics = run(body, target);
  expect(mnemonics).toContain('v_pk_mul_lo_u16');
  expect(mnemonics).not.toContain('v_perm_b32');
});

test('an access is as wide as its place in LDS allows', () => {
  const body = `%offset = shl i32 %lane, 2
    %p = getelementptr i8, ptr addrspace(3) @bytes, i32 %offset
    store volatile i32 %x, ptr addrspace(3) %p, align 1
    %r = load volatile i32, ptr addrspace(3) %p, align 1`;
  expect(run(body, 'gfx900', '@bytes = addrspace(3) global [64 x i8] poison, align 1\n')).toContain('ds_write_b32');
});

test('inline assembly without instructions passes its value on', () => {
  const assembly = compileToGcn(laneKernel('%r = call i32 asm sideeffect "; opaque $0", "=v,0,~{memory}"(i32 %x)'));
  expect(assembly).toMatch(/global_load_dword (v\d+),[^]*global_store_dword v\d+, \1,/);
});

test('a callee finds an LDS array without a size after the LDS of the largest kernel', () => {
  const others = `@dynamic = external addrspace(3) global [0 x i32], align 16
    @large = addrspace(3) global [5 x i32] poison
    define internal void @mark() noinline { store i32 1, ptr addrspace(3) @dynamic  ret void }
    define amdgpu_kernel void @other() { store i32 2, ptr addrspace(3) @large  call void @mark()  ret void }\n`;
  const assembly = compileToGcn(others + laneKernel('call void @mark()  %r = load i32, ptr addrspace(3) @dynamic'));
  expect(assembly.match(/(?<=amdhsa_group_segment_fixed_size )\d+/g)).toEqual(['32', '32']);
  expect(assembly).toMatch(/ds_write_b32 .* offset:32[^]*ds_read_b32 .* offset:32/);
});

test('an early end of the wave is skipped when no lane asks for it', () => {
  const body = `%c = icmp eq i32 %x, 7
    br i1 %c, label %abort, label %rest
  abort:
    call void @llvm.amdgcn.endpgm()
    unreachable
  rest:
    %r = add i32 %x, %y`;
  expect(run(body).filter((name) => name === 's_endpgm')).toHaveLength(2);
});

test.each([
  ['v_dot4_u32_u8', '%r = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %y, i32 %n, i1 false)'],
  [
    'v_cvt_pk_i16_i32',
    '%p = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %x, i32 %lane)  %r = bitcast <2 x i16> %p to i32',
  ],
])('%s works on packed values', (mnemonic, body) => {
  expect(mnemonicsOf(compileToGcn(laneKernel(body), { target: 'gfx1030' }))).toContain(mnemonic);
});

test.each(['gfx900', 'gfx1030'])('on %s, reading EXEC by name is a ballot of the active lanes', (target) => {
  const kernel = (read: string): string =>
    `${laneKernel(`%mask = call i64 ${read}  %r = trunc i64 %mask to i32`)}\n!0 = !{!"exec"}\n!1 = !{!"m0"}`;
  const ballot = compileToGcn(kernel('@llvm.amdgcn.ballot.i64(i1 true)'), { target });
  expect(compileToGcn(kernel('@llvm.read_register.i64(metadata !0)'), { target })).toBe(ballot);
  expect(() => compileToGcn(kernel('@llvm.read_register.i64(metadata !1)'), { target })).toThrow('only exec');
});

test('a bound of 0 and 1 folds into the instruction that it bounds', () => {
  const body = `%a = bitcast i32 %x to float  %b = bitcast i32 %y to float  %p = fmul float %a, %b
    %l = call float @llvm.maxnum.f32(float %p, float 0.0)  %h = call float @llvm.minnum.f32(float %l, float 1.0)
    %s = fadd float %h, 1.0  %r = bitcast float %s to i32`;
  expect(compileChecked(laneKernel(body), {}, laneLaunch())).toMatch(/v_mul_f32_e64 .* clamp/);
});

test('signs fold into float operands', () => {
  const body = `%a = sitofp i32 %x to float  %b = sitofp i32 %y to float
    %m = call float @llvm.fabs.f32(float %a)  %d = fneg float %m  %p = fmul float %d, %b  %r = bitcast float %p to i32`;
  expect(compileChecked(laneKernel(body), {}, laneLaunch())).toMatch(/v_mul_f32_e64 v\d+, -\|v\d+\|, v\d+/);
});

test('a pixel shader samples in whole quads and exports only live pixels', () => {
  const shader = `define amdgpu_ps void @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, i1 %keep) {
    call void @llvm.amdgcn.wqm.demote(i1 %keep)
    %texel = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
    %green = extractelement <4 x float> %texel, i32 1
    call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %green, float poison, float poison, float poison, i1 true, i1 true)
    ret void
  }`;
  const assembly = compileToGcn(shader, { triple: 'amdgcn-amd-amdpal' });
  expect(assembly).toMatch(
    /s_wqm_b64 exec, exec[^]*image_sample v\d+, .* dmask:0x2[^]*s_and_b64 exec, exec[^]*exp mrt0 v\d+, off, off, off done vm/,
  );
});

test.each([
  ['gfx900', '%r = call i32 asm "v_mov_b32 $0, $1", "=v"()', /\$1 is no operand/],
  ['gfx900', '%r = call i32 asm "v_mov_b32 $0, $1", "=v,i"(i32 %x)', /known at compile time/],
  ['gfx900', '%p = alloca i32, i32 %n, addrspace(5)  %r = load i32, ptr addrspace(5) %p', /constant size/],
  ['gfx900', '%r = call i32 asm "; def $0", "=a"()', /gfx900 has no AGPRs/],
  ['gfx942', '%w = call i64 asm "; def $0", "={v[1:2]}"()  %r = trunc i64 %w to i32', /cannot be in/],
  ['gfx900', '%r = call i32 @llvm.amdgcn.udot4(i32 %x, i32 %y, i32 %n, i1 false)', /v_dot4_u32_u8, which gfx900 lacks/],
  ['gfx600', '%r = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %y)', /ds_bpermute_b32, which gfx600 lacks/],
  ['gfx600', '%p = inttoptr i32 %x to ptr  %r = load i32, ptr %p', /no flat addresses/],
])('%s refuses %s at its line', (target, body, message) => {
  const source = laneKernel(body);
  const line = source.split('\n').findIndex((text) => text.includes(body)) + 1;
  const refusal = {
    name: 'InputError',
    message: expect.stringMatching(message),
    span: expect.objectContaining({ line }),
  };
  expect(() => compileToGcn(source, { target })).toThrow(expect.objectContaining(refusal));
});

describe('a refusal', () => {
  const callOf = (call: string) => `define amdgpu_ps void @f(<8 x i32> inreg %r, <4 x i32> inreg %s, float %x) {
    %v = ${call}
    store volatile <4 x float> %v, ptr addrspace(1) null
    ret void
  }`;

  test('names Reconverge for what it has no rule for', () => {
    const text = callOf(
      'call <4 x float> @llvm.amdgcn.smfmac.f32.16x16x32.f16(<4 x half> poison, <8 x half> poison, <4 x float> poison, i32 0, i32 0, i32 0)',
    );
    expect(() => compileToGcn(text)).toThrow(/^Reconverge cannot compile the intrinsic llvm.amdgcn.smfmac/);
  });

  test('names the GPU for what it lacks', () => {
    const text = callOf(
      'call <4 x float> @llvm.amdgcn.image.gather4.l.o.2d.v4f32.f32(i32 1, i32 1, float %x, float %x, float %x, <8 x i32> %r, <4 x i32> %s, i1 false, i32 0, i32 0)',
    );
    expect(compileToGcn(text, { target: 'gfx1030' })).toContain('image_gather4_l_o');
    expect(() => compileToGcn(text, { target: 'gfx1100' })).toThrow('image_gather4_l_o, which gfx1100 lacks');
  });
});

describe('a small switch', () => {
  const switching = (on: string, third: string) => `%key = and i32 ${on}, 7
    switch i32 %key, label %other [ i32 0, label %first  i32 5, label %first  i32 1, label %second  i32 2, label %join ]
  first:
    %a = add i32 %x, %y
    br label %join
  second:
    %b = ${third}
    br label %join
  other:
    br label %join
  join:
    %r = phi i32 [ %a, %first ], [ %b, %second ], [ 9, %other ], [ %y, %entry ]`;
  const passes = [schedule(flattenSwitches)];
  const branches = (body: string) =>
    mnemonicsOf(compileChecked(laneKernel(body), { passes }, laneLaunch())).filter((mnemonic) =>
      /branch|exec/.test(mnemonic),
    );

  test('becomes selects if it is divergent and harmless', () => {
    expect(branches(switching('%x', 'xor i32 %x, %y'))).toEqual([]);
    expect(branches(switching('%n', 'xor i32 %x, %y'))).not.toEqual([]);
    expect(branches(switching('%x', 'load i32, ptr addrspace(1) %in'))).not.toEqual([]);
  });
});

test.each(['and i32 %n, 7', 'add i32 %n, 1000'])('RDNA indexes registers by %s, and touches no others', (index) => {
  const filled = Array.from(
    { length: 8 },
    (_, at) => `%e${at} = mul i32 %x, ${at + 2}
    %v${at + 1} = insertelement <8 x i32> ${at ? `%v${at}` : 'poison'}, i32 %e${at}, i32 ${at}`,
  );
  const body = `${filled.join('\n')}
    %at = ${index}
    %changed = insertelement <8 x i32> %v8, i32 %y, i32 %at
    %from = xor i32 %at, 1
    %read = extractelement <8 x i32> %changed, i32 %from
    %all = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %changed)
    %sum = add i32 %read, %all
    %fits = icmp ult i32 %at, 8
    %r = select i1 %fits, i32 %sum, i32 %x`;
  expect(run(body, 'gfx1100')).toEqual(expect.arrayContaining(['v_movreld_b32', 'v_movrels_b32']));
});
