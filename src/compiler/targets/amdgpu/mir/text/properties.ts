/** What a machine function knows besides its code, as the fields of its first line. */
import { InputError, type Span } from '../../../../support/diagnostics.ts';
import { MachineFunction } from '../function.ts';

/** These are replaced whole. */
const VALUES = ['form', 'kernelArguments', 'maxWorkgroupSize', 'requiredWorkgroupSize'] as const;
/** These are filled in. */
const PARTS = ['inputRoles', 'frame', 'lds', 'usage'] as const;

/** Those that differ from a new function's. */
export function statedProperties(fn: MachineFunction): Record<string, unknown> {
  const blank = new MachineFunction(fn.source, fn.subtarget);
  const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  const changedFields = (part: object, usual: object): object =>
    Array.isArray(part)
      ? part
      : Object.fromEntries(Object.entries(part).filter(([key, value]) => differs(value, Reflect.get(usual, key))));
  return Object.fromEntries([
    ...VALUES.filter((name) => differs(fn[name], blank[name])).map((name) => [name, fn[name]] as const),
    ...PARTS.filter((name) => differs(fn[name], blank[name])).map(
      (name) => [name, changedFields(fn[name], blank[name])] as const,
    ),
  ]);
}

export function setProperties(fn: MachineFunction, properties: object, span: Span): void {
  for (const [name, value] of Object.entries(properties)) {
    const part = PARTS.find((each) => each === name);
    if (part) Object.assign(fn[part], value);
    else if (VALUES.some((each) => each === name)) Reflect.set(fn, name, value);
    else throw new InputError(`a machine function has no property '${name}'`, span);
  }
}
