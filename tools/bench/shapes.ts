// Kernels that grow in one direction each. Every value reaches a store, so no pass can just delete the work.

const HEADER = 'target triple = "amdgcn-amd-amdhsa"\ndeclare i32 @llvm.amdgcn.workitem.id.x()\n';

const repeat = (count: number, piece: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => piece(index)).join('\n');

function kernel(name: string, body: string, result: string): string {
  return `define amdgpu_kernel void @${name}(ptr addrspace(1) %data, i32 %limit) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %v0 = load i32, ptr addrspace(1) %slot
${body}
  store i32 ${result}, ptr addrspace(1) %slot
  ret void
}
`;
}

function choices(name: string, count: number): string {
  const choice = (n: number): string => `  %test${n} = icmp ult i32 %v${n}, ${1000 + n}
  br i1 %test${n}, label %then${n}, label %else${n}
then${n}:
  %address${n} = getelementptr i32, ptr addrspace(1) %data, i32 %v${n}
  %loaded${n} = load i32, ptr addrspace(1) %address${n}
  br label %join${n}
else${n}:
  %halved${n} = lshr i32 %v${n}, 1
  store i32 %halved${n}, ptr addrspace(1) %slot
  br label %join${n}
join${n}:
  %v${n + 1} = phi i32 [ %loaded${n}, %then${n} ], [ %halved${n}, %else${n} ]`;
  return kernel(name, repeat(count, choice), `%v${count}`);
}

function straightLine(count: number): string {
  const group = (n: number): string => `  %address${n} = getelementptr i32, ptr addrspace(1) %slot, i32 ${64 * n}
  %loaded${n} = load i32, ptr addrspace(1) %address${n}
  %product${n} = mul i32 %v${n}, %loaded${n}
  %v${n + 1} = xor i32 %product${n}, %lane
  store i32 %v${n + 1}, ptr addrspace(1) %address${n}`;
  return kernel('straight', repeat(count, group), `%v${count}`);
}

function wideSwitch(count: number): string {
  const arm = (n: number): string => `case${n}:
  %result${n} = mul i32 %v0, ${n + 3}
  store i32 %result${n}, ptr addrspace(1) %data
  br label %join`;
  const body = `  switch i32 %v0, label %join [
${repeat(count, (n) => `    i32 ${3 * n}, label %case${n}`)}
  ]
${repeat(count, arm)}
join:
  %result = phi i32 [ 0, %entry ]${repeat(count, (n) => `, [ %result${n}, %case${n} ]`).replaceAll('\n', '')}`;
  return kernel('cases', body, '%result');
}

/** One value goes round every loop, so the registers needed do not grow with the depth. */
function loopNest(depth: number): string {
  const header = (n: number): string => `header${n}:
  %v${n + 1} = phi i32 [ %v${n}, %${n ? `header${n - 1}` : 'entry'} ], [ %next${n}, %latch${n} ]
  br label %${n + 1 < depth ? `header${n + 1}` : `latch${n}`}`;
  const latch = (n: number): string => `latch${n}:
  %next${n} = lshr i32 ${n + 1 < depth ? `%next${n + 1}` : `%v${depth}`}, 1
  %again${n} = icmp ugt i32 %next${n}, %limit
  br i1 %again${n}, label %header${n}, label %${n ? `latch${n - 1}` : 'exit'}`;
  const body = `  br label %header0\n${repeat(depth, header)}\n${repeat(depth, (n) => latch(depth - 1 - n))}\nexit:`;
  return kernel('nest', body, '%next0');
}

/** Each makes a module whose size in the named direction is proportional to `scale`. */
export const SHAPES: Readonly<Record<string, (scale: number) => string>> = {
  blocks: (scale) => HEADER + choices('choices', 50 * scale),
  instructions: (scale) => HEADER + straightLine(100 * scale),
  functions: (scale) => HEADER + repeat(20 * scale, (n) => choices(`kernel${n}`, 2)),
  cases: (scale) => HEADER + wideSwitch(40 * scale),
  depth: (scale) => HEADER + loopNest(10 * scale),
};
