/** Float intrinsics that name a rounding mode or a predicate in metadata. Exception flags are not modelled. */
import { evaluatorFor } from '../../../compiler/ir/fold/evaluate.ts';
import { truncateRounding } from '../../../compiler/ir/fold/float-rules.ts';
import { evaluatorFromRule } from '../../../compiler/ir/fold/scalar-evaluator.ts';
import { FLOAT_PREDICATES, type Opcode } from '../../../compiler/ir/opcodes.ts';
import type { RoundingMode } from '../../../compiler/support/float.ts';
import { Trap } from '../../launch/run-error.ts';
import { evaluating, type Behaviour, type BehaviourMaker, type CallTable, type Site } from '../behaviour.ts';

const DIRECTED_MODES: ReadonlyMap<string, RoundingMode> = new Map([
  ['round.upward', 'upward'],
  ['round.downward', 'downward'],
  ['round.towardzero', 'toward-zero'],
  ['round.tonearestaway', 'nearest-away'],
]);

const CONSTRAINED_OPCODES = 'fadd fsub fmul fdiv frem fptrunc fpext fptosi fptoui sitofp uitofp'.split(' ');
const CONSTRAINED_INTRINSICS = `fma fmuladd sqrt pow powi ldexp sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2
  log log2 log10 rint nearbyint lrint llrint minnum maxnum minimum maximum ceil floor round roundeven lround llround
  trunc`.split(/\s+/);

function metadataStrings({ inst }: Site): string[] {
  return inst
    .operands()
    .flatMap((operand) =>
      operand.kind === 'metadata' && operand.metadata.kind === 'string' ? operand.metadata.text : [],
    );
}

function directedMode(site: Site): RoundingMode | undefined {
  return metadataStrings(site)
    .flatMap((text) => DIRECTED_MODES.get(text) ?? [])
    .at(0);
}

function truncateWithMode(site: Site): Behaviour {
  return evaluating(evaluatorFromRule(site, truncateRounding(directedMode(site) ?? 'nearest-even')));
}

/** In the default rounding mode, a constrained operation computes what the ordinary one does. */
function unconstrained(opcode: Opcode, intrinsic?: string): BehaviourMaker {
  return (site) => {
    const operandTypes = site.operandTypes.filter(({ kind }) => kind !== 'metadata');
    const predicate = FLOAT_PREDICATES.find((name) => metadataStrings(site).includes(name));
    const evaluate = !directedMode(site) && evaluatorFor({ ...site, opcode, intrinsic, operandTypes, predicate });
    if (!evaluate)
      throw new Trap('unsupported', `the interpreter cannot run @${site.intrinsic} in this mode or format`);
    return evaluating((operands) => evaluate(operands.slice(0, operandTypes.length)));
  };
}

const CONSTRAINED = 'llvm.experimental.constrained';

export const FLOAT_MODE_CALLS: CallTable = {
  'llvm.fptrunc.round': truncateWithMode,
  [`${CONSTRAINED}.fcmp`]: unconstrained('fcmp'),
  [`${CONSTRAINED}.fcmps`]: unconstrained('fcmp'),
  ...Object.fromEntries([
    ...CONSTRAINED_OPCODES.map((name) => [`${CONSTRAINED}.${name}`, unconstrained(name as Opcode)]),
    ...CONSTRAINED_INTRINSICS.map((name) => [`${CONSTRAINED}.${name}`, unconstrained('call', `llvm.${name}`)]),
  ]),
};
