// Pixel shaders drawn at 256 by 256 in a warm interpreter, beside Mesa's interpreter (softpipe) and its compiler
// (llvmpipe).

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { findOnDisk } from '../../src/cli/includes.ts';
import type { Module } from '../../src/compiler/ir/module.ts';
import { runToEnd } from '../../src/compiler/pass/driver.ts';
import { defined } from '../../src/compiler/support/assert.ts';
import { hlslFrontend } from '../../src/engine/frontends/hlsl.ts';
import { planFor, startProgram } from '../../src/engine/plan.ts';
import type { Launch } from '../../src/exec/launch/launch.ts';
import { parseLaunch } from '../../src/exec/launch/parse-launch.ts';
import { interpret } from '../../src/exec/simt/interpret.ts';
import { median, printRow } from './rows.ts';

const MESA = '../shared/tools/mesa_draw.py';
const SIZE = 256;
const ROUNDS = 3;

/** Processor time, so that a busy machine does not count. */
function drawTime(module: Module, launch: Launch): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const started = process.cpuUsage();
    interpret(module, launch);
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

function mesaTime(driver: string, stem: string): number {
  const { stderr } = spawnSync(MESA, [`${stem}.frag`, `${stem}.json`, `${SIZE}`, `${SIZE}`], {
    env: { ...process.env, GALLIUM_DRIVER: driver },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  return Number(defined(/([\d.]+) ms\s*$/.exec(stderr)?.[1], `${driver}'s time for ${stem}`));
}

function timesOf(stem: string): { name: string; source: number; dxil: number; softpipe: number; llvmpipe: number } {
  const [name, text] = [`${stem}.hlsl`, readFileSync(`${stem}.hlsl`, 'utf8')];
  const module = defined(hlslFrontend.read({ name, text, flags: ['-T', 'ps_6_0'], findFile: findOnDisk }).module, name);
  const launch: Launch = {
    ...parseLaunch(readFileSync(`${stem}.json`, 'utf8').replace(/,\s*"picture".*/s, '}')),
    draw: { size: [SIZE, SIZE] },
  };
  const source = drawTime(module, launch);
  const plan = planFor(module, { target: 'dxil' });
  runToEnd(startProgram(module, plan), plan.passes, plan.options);
  const dxil = drawTime(module, launch);
  return {
    name: basename(stem),
    source,
    dxil,
    softpipe: mesaTime('softpipe', stem),
    llvmpipe: mesaTime('llvmpipe', stem),
  };
}

function benchFolder(what: string, folder: string): void {
  const files = readdirSync(folder).filter((file) => file.endsWith('.hlsl'));
  const rows = files.map((file) => timesOf(join(folder, basename(file, '.hlsl'))));
  const middle = (key: 'source' | 'dxil' | 'softpipe' | 'llvmpipe'): string =>
    `${median(rows.map((row) => row[key])).toFixed(1)} ms`;
  const ratio = (key: 'source' | 'dxil'): string =>
    `${median(rows.map((row) => row[key] / row.softpipe)).toFixed(2)} (${middle(key)} / ${middle('softpipe')})`;
  const [worst] = rows.toSorted((a, b) => b.dxil / b.softpipe - a.dxil / a.softpipe);
  const faster = rows.filter(({ dxil, softpipe }) => dxil < softpipe).length;
  printRow(`Median of ${rows.length} ${what}, as DXIL / softpipe`, ratio('dxil'), '2');
  printRow(`  the worst, ${worst.name}`, (worst.dxil / worst.softpipe).toFixed(2), '2');
  printRow('  faster than softpipe', `${faster} of ${rows.length}`, 'all');
  printRow("  as the front end's IR, before any pass", ratio('source'), 'none');
  printRow('  llvmpipe, which compiles to SIMD code', middle('llvmpipe'), 'none');
}

/** `TRANSITIONS` names a folder of the gl-transitions shaders, laid out as the pictures are. */
export function benchPictures(): void {
  benchFolder('pictures', '../shared/pictures');
  const transitions = process.env.TRANSITIONS;
  if (transitions) benchFolder('transitions', transitions);
}
