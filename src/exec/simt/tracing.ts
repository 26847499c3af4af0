/** Reports a wave's steps to the trace, under the names that the printed IR uses. */
import { cachedAnalysis } from '../../compiler/analysis/cache.ts';
import { POISON, isList, type Datum } from '../../compiler/ir/fold/datum.ts';
import type { Argument, Func, Local } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Type } from '../../compiler/ir/types.ts';
import { listFunction, printType } from '../../compiler/text/printer.ts';
import type { WaveProfile } from '../launch/run.ts';
import type { TraceValue } from '../launch/trace.ts';
import type { Frame } from './frame.ts';
import { laneMask, type Wave } from './wave.ts';

/** By id, without the `%`. */
const printedNames = cachedAnalysis('code', (fn: Func): ReadonlyMap<number, string> => {
  const { localIds, blocks } = listFunction(fn);
  const values = [...localIds].map(([name, id]) => [id, name.replace(/^%/, '')] as const);
  return new Map([...values, ...blocks.map(({ id, name }) => [id, name] as const)]);
});

function nameOf(fn: Func, local: Local): string {
  return printedNames(fn).get(local.id) ?? local.name;
}

function toTraceValue(datum: Datum): TraceValue {
  if (isList(datum)) return datum.map(toTraceValue);
  return typeof datum === 'bigint' || datum === POISON ? datum : 'undef';
}

/** A struct is spelled by its fields, which its name does not tell. */
function spellType(type: Type): string {
  return type.kind === 'struct' ? `{ ${type.fields.map((field) => printType(field)).join(', ')} }` : printType(type);
}

export function traceStep(wave: Wave, frame: Frame, inst: Instruction): void {
  if (!wave.isTraced || frame.routine.isBuiltin) return;
  const { fn } = frame.routine;
  wave.dispatch.trace?.step({
    site: inst.id,
    function: fn.name,
    block: nameOf(fn, inst.block),
    active: laneMask(frame.lanes.list),
    waiting: frame.waiting.map(({ edge, lanes }) => ({ block: nameOf(fn, edge.target), lanes: laneMask(lanes.list) })),
  });
}

export function traceValue(wave: Wave, frame: Frame, value: Instruction | Argument): void {
  if (!wave.isTraced || frame.routine.isBuiltin || value.type.kind === 'void') return;
  const { routine } = frame;
  const { type } = value;
  const isHandle = type.kind === 'struct' && type.name === 'dx.types.Handle';
  const values = frame
    .registerOf(value)
    .column(wave.heldLanes)
    .map((datum) => (isHandle ? wave.dispatch.views.find(datum)?.binding : undefined) ?? toTraceValue(datum));
  wave.dispatch.trace?.register({ name: `%${nameOf(routine.fn, value)}`, type: spellType(type), values });
}

export function profileStep(profile: WaveProfile, { dispatch, active, site }: Wave): void {
  const lanes = active.list;
  profile.instructions++;
  profile.activeLanes += lanes.length;
  if (dispatch.probe?.sites?.has(site)) for (const lane of lanes) profile.reached[lane] = 1;
}

export function profileValue(profile: WaveProfile, wave: Wave, frame: Frame, value: Instruction | Argument): void {
  if (value.id !== wave.dispatch.probe?.valueSite || frame.routine.isBuiltin || value.type.kind === 'void') return;
  const register = frame.registerOf(value);
  for (const lane of frame.lanes.list) profile.values[lane] = toTraceValue(register.get(lane));
}
