// Reads LLVM's `-passes=` syntax into a flat list. Each pass knows its own unit, so `function(…)` and its kin only
// group.

import { scheduledName } from '../../compiler/pass/driver.ts';
import type { Pass, ScheduledPass } from '../../compiler/pass/pass.ts';
import { didYouMean } from '../../compiler/support/nearest.ts';
import { findPass, selectablePasses } from '../registry.ts';
import { DEFAULT_PIPELINES } from './presets.ts';

/** A pipeline, target or option that makes no sense. Unlike an `InputError`, it has no place in the source. */
export class OptionError extends Error {
  override readonly name = 'OptionError';
}

const GROUPS = ['module', 'cgscc', 'function', 'loop', 'loop-mssa'];
/**
 * These steer LLVM's analysis cache and verifier. Our analyses keep themselves current and input is always verified.
 */
const WITHOUT_EFFECT = ['verify', 'require', 'invalidate'];

export function parsePipeline(text: string): ScheduledPass[] {
  const passes: ScheduledPass[] = [];
  let depth = 0;
  for (const [token, name, parameters, opens] of text.matchAll(/([^\s,()<>]+)(?:<([^<>]*)>)?(\s*\()?|[^\s,]/g)) {
    if (token === ')' && depth > 0) {
      depth--;
    } else if (name === undefined) {
      throw new OptionError(`unexpected '${token}' in the pipeline`);
    } else if (opens) {
      if (!GROUPS.includes(name)) throw new OptionError(`'${name}' cannot hold passes${didYouMean(name, GROUPS)}`);
      depth++;
    } else {
      passes.push(...resolve(name, parameters));
    }
  }
  if (depth > 0) throw new OptionError("the pipeline lacks a closing ')'");
  return passes;
}

export function printPipeline(pipeline: readonly ScheduledPass[]): string {
  return pipeline.map(scheduledName).join(',');
}

function resolve(name: string, parameterText: string | undefined): ScheduledPass[] {
  if (WITHOUT_EFFECT.includes(name)) return [];
  if (name === 'default') return parsePipeline(defaultPipeline(parameterText));

  // `print<loops>` is a name of its own, while `scalarizer<load-store>` is a pass with a parameter.
  const spelling = parameterText === undefined ? name : `${name}<${parameterText}>`;
  const whole = findPass(spelling);
  const pass = whole ?? findPass(name);
  if (!pass) {
    const names = [...selectablePasses().map((known) => known.name), 'default<O2>'];
    throw new OptionError(`unknown pass '${spelling}'${didYouMean(spelling, names)}`);
  }
  if (pass.unit === 'machine')
    throw new OptionError(`'${name}' is a machine pass, which only its backend can schedule`);
  const parameters = whole || !parameterText ? [] : parameterText.split(';').filter(Boolean);
  for (const parameter of parameters) checkParameter(pass, parameter);
  return [{ pass, parameters }];
}

function defaultPipeline(level = ''): string {
  const pipeline = DEFAULT_PIPELINES.get(level);
  if (pipeline !== undefined) return pipeline;
  const known = [...DEFAULT_PIPELINES.keys()].map((name) => `default<${name}>`).join(', ');
  throw new OptionError(`unknown pipeline 'default<${level}>'; there are ${known}`);
}

function checkParameter(pass: Pass, parameter: string): void {
  const known = pass.parameters ?? [];
  const name = parameter.replace(/=.*/, '=');
  if (!known.includes(name)) {
    const hint = known.length > 0 ? didYouMean(parameter, known) || `; it takes ${known.join(', ')}` : '';
    throw new OptionError(`${pass.name} has no parameter '${parameter}'${hint}`);
  }
  const value = parameter.slice(name.length);
  if (name.endsWith('=') && !/^\d+$/.test(value)) {
    throw new OptionError(`${pass.name}<${name}> takes a whole number, not '${value}'`);
  }
}
