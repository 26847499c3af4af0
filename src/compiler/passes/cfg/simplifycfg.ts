/**
 * Applies small local rewrites of control flow until none fits. The rules are in simplify/. None of them moves a
 * convergent call to where other lanes would run it, or gives a cycle a second entry.
 *
 * Upstream counterpart: `SimplifyCFG`. Ours never makes a switch out of branches, or a table out of a switch.
 */
import { cutBlockAt } from '../../ir/cfg-edits.ts';
import type { Func } from '../../ir/function.ts';
import { type FunctionPass, isFlagSet, numberParameter, type PassContext, type PassFlag } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { endsInMovableReturn, unifyReturns } from './mergereturn.ts';
import { foldPhis, forwardEmptyBlock, mergeWithPredecessor } from './simplify/blocks.ts';
import { foldConstantBranch, foldImpliedBranch, threadKnownCondition } from './simplify/branches.ts';
import { hoistCommonCode, sinkCommonCode } from './simplify/common-code.ts';
import { avoidDeadEnd, firstUnreachedInstruction } from './simplify/dead-ends.ts';
import { DEFAULT_SETTINGS, type Rule, type Settings } from './simplify/rule.ts';
import { foldIntoCommonDestination, speculateArms } from './simplify/speculation.ts';
import { applyRules, CHECK_TREES } from './simplify/sweep.ts';
import { dropNeedlessCases, switchToBranch, switchToSelects } from './simplify/switches.ts';

/** Tried on each block in this order. */
const RULES: readonly Rule[] = [
  foldConstantBranch,
  foldPhis,
  mergeWithPredecessor,
  avoidDeadEnd,
  sinkCommonCode,
  forwardEmptyBlock,
  foldImpliedBranch,
  dropNeedlessCases,
  switchToBranch,
  switchToSelects,
  foldIntoCommonDestination,
  hoistCommonCode,
  speculateArms,
  threadKnownCondition,
];

/** Each is turned off by `no-` in front. */
const SWITCHES = {
  'keep-loops': 'keepsLoops',
  'switch-range-to-icmp': 'comparesRanges',
  'hoist-common-insts': 'hoists',
  'sink-common-insts': 'sinks',
  'speculate-blocks': 'speculates',
  'simplify-cond-branch': 'rewritesBranches',
} as const;

/** Accepted so that a pipeline copied from LLVM runs. They govern rewrites that we do not make. */
const IGNORED_SWITCHES = [
  'forward-switch-cond',
  'switch-to-arithmetic',
  'switch-to-lookup',
  'hoist-loads-stores-with-cond-faulting',
  'speculate-unpredictables',
];

const THRESHOLD = 'bonus-inst-threshold=';

const KEEP_LOOPS: PassFlag = {
  name: 'keep-loops',
  summary: "Whether simplifycfg keeps loops' empty preheaders and latches, whatever its parameters say",
};

export const simplifyCfg: FunctionPass = {
  name: 'simplifycfg',
  unit: 'function',
  optional: true,
  summary: 'Merge blocks, fold branches and turn small ifs into selects',
  explanation:
    'The tidying pass for control flow. It removes blocks that cannot run, joins blocks that always run together, ' +
    'skips empty ones, and folds branches whose outcome is known. An if with cheap arms becomes a `select`, which ' +
    'matters on a GPU: a wave would have run both arms anyway, and now needs no mask to do it.',
  parameters: [THRESHOLD, ...[...Object.keys(SWITCHES), ...IGNORED_SWITCHES].flatMap((name) => [name, `no-${name}`])],
  flags: [CHECK_TREES, KEEP_LOOPS],
  run(fn, context) {
    const settings = settingsFrom(context);
    cutUnreachedCode(fn, context);
    applyRules(fn, RULES, settings, context, () => mergeReturns(fn, context));
  },
};

function settingsFrom({ parameters, options }: PassContext): Settings {
  const settings = { ...DEFAULT_SETTINGS };
  for (const parameter of parameters) {
    for (const [name, setting] of Object.entries(SWITCHES)) {
      if (parameter === name || parameter === `no-${name}`) settings[setting] = parameter === name;
    }
  }
  if (options.flags?.[KEEP_LOOPS.name] !== undefined) settings.keepsLoops = isFlagSet(options, KEEP_LOOPS);
  settings.bonusInstructions = numberParameter({ parameters }, THRESHOLD) ?? settings.bonusInstructions;
  return settings;
}

function cutUnreachedCode(fn: Func, context: PassContext): void {
  for (const block of fn.blocks) {
    const first = firstUnreachedInstruction(block);
    if (!first) continue;
    cutBlockAt(first);
    context.remark(`Control never gets to the end of ${nameOf(block)}`, block);
  }
}

/** With one return, the arms that led to different ones form ifs that the rules can fold. */
function mergeReturns(fn: Func, context: PassContext): void {
  const returns = [...fn.blocks].filter(endsInMovableReturn);
  if (returns.length < 2) return;
  const common = unifyReturns(fn, returns, 'common.ret', 'common.ret.op');
  fn.insertBlock(common, returns[0]);
  context.remark(`${returns.length} returns now meet in ${nameOf(common)}`, common);
}
