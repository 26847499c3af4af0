import type { Pass } from '../../pass/pass.ts';
import { breakCriticalEdges } from './break-crit-edges.ts';
import { fixIrreducible } from './fix-irreducible.ts';
import { jumpThreading } from './jump-threading.ts';
import { lcssa } from './lcssa.ts';
import { loopSimplify } from './loop-simplify.ts';
import { lowerSwitch } from './lower-switch.ts';
import { mergeReturn } from './mergereturn.ts';
import { simplifyCfg } from './simplifycfg.ts';
import { splitNodes } from './split-nodes.ts';
import { structurizeCfg } from './structurizecfg.ts';
import { unifyLoopExits } from './unify-loop-exits.ts';

export const cfgPasses: readonly Pass[] = [
  simplifyCfg,
  jumpThreading,
  lowerSwitch,
  mergeReturn,
  fixIrreducible,
  splitNodes,
  unifyLoopExits,
  structurizeCfg,
  lcssa,
  loopSimplify,
  breakCriticalEdges,
];
