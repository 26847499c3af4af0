// Turns a step into a source, from which our passes and backends carry on.

import { printModule } from '../compiler/text/printer.ts';
import { isUnavailable, type Answer } from '../protocol/index.ts';
import { readSource } from './paste/read-source.ts';
import type { Steps } from './steps.ts';
import { whyHalfLowered } from './unfinished.ts';

export function canBeSource(steps: Steps, step: number): Answer<object> {
  if (steps.summaries.at(step)?.kind !== 'ir')
    return { unavailable: 'Only a step that is whole IR can become the source.' };
  const module = steps.module(step);
  if (isUnavailable(module)) return module;
  const obstacle = whyHalfLowered(module);
  return obstacle ? { unavailable: `Nothing can go on from this step: ${obstacle}. Pick an earlier one.` } : {};
}

/**
 * The step's own words if they stand alone; otherwise our print of it, with the declarations that had to be assumed.
 */
export function moduleText(steps: Steps, step: number): Answer<{ text: string }> {
  const allowed = canBeSource(steps, step);
  const whole = isUnavailable(allowed) ? allowed : steps.wholeText(step);
  if (isUnavailable(whole)) return whole;
  if (readSource(whole.text).module) return { text: whole.text };
  const module = steps.module(step);
  return isUnavailable(module) ? module : { text: printModule(module) };
}
