/** Callees and calls of them. All callees have one signature, so that a pointer can lead to any. */
import type { Expressions } from './expressions.ts';
import type { FunctionWriter } from './function-writer.ts';
import type { Plan } from './plan.ts';

const LAUNCH_IDS = ['workitem.id.x', 'workitem.id.x', 'workitem.id.y', 'workgroup.id.x', 'workgroup.id.z'];
/** Where the dispatch packet and the hidden arguments hold the width of a workgroup. */
const WIDTH_FIELDS = [
  ['dispatch.ptr', 4],
  ['implicitarg.ptr', 12],
] as const;

/** `%cell` is a flat pointer to a word that belongs to the lane. */
export function calleeParameters({ features }: Plan): string {
  return `i32 %a, i32 %b${features.has('flat') ? ', ptr %cell' : ''}`;
}

export function calleeTable(callees: readonly string[]): string {
  const entries = callees.map((name) => `ptr @${name}`).join(', ');
  return `@callees = internal addrspace(4) constant [${callees.length} x ptr] [${entries}]`;
}

/** What to call: a name, or a pointer that is selected or read from the table, whose start `callees` must be. */
export function pickCallee(
  { random, features }: Plan,
  writer: FunctionWriter,
  expressions: Expressions,
  callees: readonly string[],
): string {
  const named = (): string => `@${random.pick(callees)}`;
  if (!features.has('indirect') || random.chance(0.3)) return named();
  const uniform = random.chance(0.5);
  if (random.chance(0.5))
    return writer.value(`select i1 ${expressions.variable('i1', uniform)}, ptr ${named()}, ptr ${named()}`);
  const index = writer.value(`urem i32 ${expressions.variable('i32', uniform)}, ${callees.length}`);
  const entry = writer.value(`getelementptr inbounds ptr, ptr addrspace(4) @callees, i32 ${index}`);
  return writer.value(`load ptr, ptr addrspace(4) ${entry}, align 8`);
}

/** An i32 that only the kernel is given, and that a callee therefore has to be passed. */
export function readLaunchValue({ random }: Plan, writer: FunctionWriter, expressions: Expressions): string {
  if (random.chance(0.7)) return expressions.call('i32', `amdgcn.${random.pick(LAUNCH_IDS)}`, []);
  const [name, offset] = random.pick(WIDTH_FIELDS);
  const base = expressions.call('ptr addrspace(4)', `amdgcn.${name}`, []);
  const field = writer.value(`getelementptr inbounds i8, ptr addrspace(4) ${base}, i32 ${offset}`);
  return writer.value(`zext i16 ${writer.value(`load i16, ptr addrspace(4) ${field}, align 4`)} to i32`);
}
