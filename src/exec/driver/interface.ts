/** Checks a shader's interface, which comes from text that anyone may have edited. */
import * as v from 'valibot';
import { BINDING_KINDS, REGISTER_CLASSES, type DriverInterface } from '../../compiler/ir/shader/driver-interface.ts';
import { Trap } from '../launch/run-error.ts';

function upTo(most: number): v.GenericSchema<string | number, number> {
  return v.pipe(v.union([v.string(), v.number()]), v.transform(Number), v.integer(), v.minValue(0), v.maxValue(most));
}

const WORD = upTo(2 ** 32 - 1);

const BINDING = v.strictObject({
  class: v.picklist(REGISTER_CLASSES),
  register: WORD,
  space: v.optional(WORD),
  count: v.optional(WORD),
  kind: v.picklist(BINDING_KINDS),
  stride: v.optional(WORD),
  component: v.optional(v.string()),
  counter: v.optional(upTo(1)),
  descriptor: v.optional(v.string()),
});

const SLOT = v.strictObject({
  semantic: v.string(),
  system: v.optional(v.string()),
  component: v.string(),
  columns: upTo(4),
  register: v.optional(upTo(31)),
  column: v.optional(upTo(3)),
  flat: v.optional(upTo(1)),
});

const INTERFACE = v.strictObject({
  bindings: v.optional(v.array(BINDING), []),
  heap: v.optional(v.array(BINDING), []),
  inputs: v.optional(v.array(SLOT), []),
  outputs: v.optional(v.array(SLOT), []),
});

export function checkedInterface(lists: unknown): DriverInterface {
  const { success, output, issues } = v.safeParse(INTERFACE, lists ?? {});
  if (success) return output;
  throw new Trap(
    'unsupported',
    `cannot read the shader's interface at ${v.getDotPath(issues[0])}: ${issues[0].message}`,
  );
}
