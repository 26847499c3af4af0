/** Finds the variables of the source that the stepper's registers and values are. */
import { cachedAnalysis } from '../../../compiler/analysis/cache.ts';
import type { Func } from '../../../compiler/ir/function.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { formatRegister } from '../../../compiler/targets/amdgpu/mir/format.ts';
import { liveValuesAt } from '../../../compiler/targets/amdgpu/regalloc/pressure.ts';
import { listFunction } from '../../../compiler/text/printer.ts';
import type { Trace } from '../../../exec/launch/trace.ts';
import { isUnavailable } from '../../../protocol/index.ts';
import type { Steps } from '../../steps.ts';
import { spellPart, variableOf } from '../../values/variable-names.ts';
import { finishedModule } from '../assembly.ts';
import { functionAt } from '../diff.ts';
import type { Sites } from './sites.ts';

/** `element` counts within a vector. */
export type Namer = (register: string, element: number, functionName: string) => string | undefined;

/** By their printed names, which the trace uses. */
const valuesByName = cachedAnalysis('code', (fn: Func): ReadonlyMap<string, Value | undefined> => {
  const values = new Map([...fn.arguments, ...fn.instructions()].map((value) => [value.id, value]));
  return new Map([...listFunction(fn).localIds].map(([name, id]) => [name, values.get(id)]));
});

/** For the moment before the instruction at `position`. */
export function namerAt(steps: Steps, step: number, trace: Trace, sites: Sites, position: number): Namer {
  if (steps.summaries[step].kind === 'ir') return valueNamer(steps, step);
  const lastWrite = trace.steps.slice(0, position).findLast(({ registers }) => registers.length > 0);
  const names = registerNames(steps, lastWrite && sites.at(lastWrite.site).line.id);
  return (register) => names.get(register);
}

function valueNamer(steps: Steps, step: number): Namer {
  return (register, element, functionName) => {
    const fn = functionAt(steps, step, functionName);
    const value = isUnavailable(fn) ? undefined : valuesByName(fn).get(register);
    const part = value && variableOf(value, element);
    return part && spellPart(part);
  };
}

/** A register whose value is no longer needed may be reused at any time, and has no name. */
function registerNames(steps: Steps, id: number | undefined): Map<string, string> {
  const module = finishedModule(steps);
  for (const fn of isUnavailable(module) ? [] : module.machineFunctions) {
    const instr = fn.instructions().find((candidate) => candidate.id === id);
    if (!instr) continue;
    const named = liveValuesAt(fn, instr).filter(({ parts }) => parts.length > 0);
    return new Map(named.map(({ register, parts }) => [formatRegister(register), spellPart(parts[0])]));
  }
  return new Map();
}
