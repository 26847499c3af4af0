import { passFlags } from './registry.ts';
import type { Plan, PlanRequest } from './plan.ts';
import { NO_TARGET } from './targets.ts';

/** With the passes before the backend, what makes `reconverge llc` follow a plan, or `opt` if it has no target. */
export function commandFlags({ target, options }: Plan, request: PlanRequest): string[] {
  const { triple, features, waveSize, flags = {} } = request;
  const hasBackend = target !== NO_TARGET;
  const others = features?.split(',').filter((feature) => !feature.includes('wavefrontsize')) ?? [];
  const values: Record<string, string | undefined> = {
    mtriple: triple,
    mcpu: hasBackend ? target.name : options.cpu,
    mattr: hasBackend ? [...(waveSize ? [`+wavefrontsize${waveSize}`] : []), ...others].join(',') : undefined,
    ...Object.fromEntries(passFlags().map(({ name }) => [name, flags[name]])),
  };
  return [
    ...(hasBackend && flags.O0 && options.optLevel === 0 ? ['-O0'] : []),
    ...Object.entries(values).flatMap(([name, value]) => (value ? [`-${name}=${value}`] : [])),
  ];
}
