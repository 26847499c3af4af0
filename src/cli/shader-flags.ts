// DXC's flags among a command's own.

import { existsSync } from 'node:fs';
import { DXC_FLAGS, dxcFlagAt, type DxcFlag } from '../engine/frontends/dxc-flags.ts';

type FlagTable = typeof DXC_FLAGS;

/** Takes DXC's flags out. `extra` adds to them, and a flag that the command has itself stays. */
export function takeDxcFlags(
  args: readonly string[],
  own: FlagTable,
  extra: FlagTable = {},
): { readonly taken: DxcFlag[]; readonly rest: string[] } {
  const [taken, rest]: [DxcFlag[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const word = args[at];
    if (word === '--') return { taken, rest: [...rest, ...args.slice(at)] };
    const name = word.replace(/^--?/, '').replace(/=.*/s, '');
    const isOwn = word.startsWith('-') && Object.hasOwn(own, name);
    // `/Data/a.hlsl` is a file, and no macro.
    const isPath = word.startsWith('/') && (existsSync(word) || /^\/\w+\/.*\.hlsl$/i.test(word));
    const flag = isOwn || isPath ? undefined : dxcFlagAt(args, at, { ...extra, ...DXC_FLAGS });
    const words = flag?.words ?? args.slice(at, at + (isOwn && own[name].value && !word.includes('=') ? 2 : 1));
    if (flag) taken.push(flag);
    else rest.push(...words);
    at += words.length - 1;
  }
  return { taken, rest };
}
