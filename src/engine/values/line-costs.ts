/** What each line of the source costs in the backend's output. */
import type { Origin } from '../../compiler/ir/origin.ts';
import type { Span } from '../../compiler/support/diagnostics.ts';
import { pressureOf } from '../../compiler/targets/amdgpu/regalloc/pressure.ts';
import { isUnavailable, type Answer, type LineCost, type LineCosts } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { finishedDxil, finishedModule } from '../views/assembly.ts';

/** One instruction of the output. */
interface Charge {
  readonly origin: Origin;
  readonly vgprs?: number;
}

type Tally = { -readonly [Field in keyof LineCost]: LineCost[Field] };

export function lineCostsOf(steps: Steps): Answer<LineCosts> {
  const charges = chargesOf(steps);
  if (isUnavailable(charges)) return charges;
  const tallies = new Map<string, Tally>();
  const tallyOf = ({ file, line }: Span): Tally => {
    const key = `${line} ${file ?? ''}`;
    const tally = tallies.get(key) ?? { file, line, instructions: 0, inlined: 0 };
    tallies.set(key, tally);
    return tally;
  };
  for (const { origin, vgprs } of charges) {
    const own = origin.span && tallyOf(origin.span);
    const [embedded] = (origin.inlinedAt ?? [])
      .slice(0, 1)
      .filter(({ isEmbedded }) => isEmbedded)
      .map(tallyOf);
    for (const tally of new Set([own ?? [], (origin.inlinedAt ?? []).map(tallyOf)].flat())) {
      tally.instructions++;
      if (tally !== own && tally !== embedded) tally.inlined++;
      if (vgprs !== undefined) tally.vgprs = Math.max(tally.vgprs ?? 0, vgprs);
    }
  }
  return { lines: [...tallies.values()] };
}

function chargesOf(steps: Steps): Answer<readonly Charge[]> {
  const dxil = finishedDxil(steps);
  if (dxil) return dxil.definitions().flatMap((fn) => fn.instructions());
  const module = finishedModule(steps);
  if (isUnavailable(module)) return module;
  return module.machineFunctions.flatMap((fn) => {
    const { ids = [], partners } = module.assemblyParts.get(fn)?.listing() ?? {};
    const printed = new Set([...ids, ...(partners?.values() ?? [])]);
    return [...pressureOf(fn)].flatMap(([{ id, origin }, { vgpr }]) =>
      printed.has(id) ? { origin, vgprs: vgpr } : [],
    );
  });
}
