/**
 * A pixel shader interpolates its own inputs. It is given two barycentric weights, i and j, and finds each attribute in
 * LDS as its value at the first vertex and its differences to the other two.
 */
import type { Term } from '../../../../ir/formula.ts';
import { F32, vectorType } from '../../../../ir/types.ts';
import { INTERPOLATION_MODES } from '../../../dxil/enumerations.ts';
import type { SignatureElement } from '../../../dxil/shader.ts';
import { hasOpcode } from '../../isa/opcodes.ts';
import { vectorParameter } from '../entry-arguments.ts';
import { derivative, fromQuadLane, permuteQuad } from '../lanes.ts';
import type { GcnSite, Job } from '../lowering.ts';
import { elementsOf } from '../resources/channels.ts';
import { argument, type Component, type Start } from './signatures.ts';

export type Location = 'sample' | 'center' | 'centroid';

const LOCATIONS: readonly Location[] = ['sample', 'center', 'centroid'];
const WEIGHTS = vectorType(F32, 2);

/** In the order in which the hardware loads them. The pull model is i/w, j/w and 1/w. */
export const WEIGHT_PARAMETERS = [
  ...LOCATIONS.map((location) => vectorParameter(`perspective.${location}`, WEIGHTS)),
  vectorParameter('perspective.pull', vectorType(F32, 3)),
  ...LOCATIONS.map((location) => vectorParameter(`linear.${location}`, WEIGHTS)),
];

/** How `interp.mov` numbers the value at the first vertex and the two differences. */
const MOVE_SOURCES = [2, 0, 1];

function modeOf({ interpolation }: SignatureElement): string {
  return INTERPOLATION_MODES[interpolation] ?? 'undefined';
}

export function isFlat(element: SignatureElement): boolean {
  return ['undefined', 'nointerpolation'].includes(modeOf(element));
}

function hasPerspective(element: SignatureElement): boolean {
  return !modeOf(element).startsWith('noperspective');
}

/** Whatever reads other lanes is built in the entry block, where whole quads are sure to be running. */
export class Interpolator {
  private readonly start: Start;
  /** From gfx11 on, an attribute is first loaded into three lanes of each quad, and interpolated from there. */
  private readonly loadsAttributes: boolean;

  constructor(start: Start, { subtarget }: Job) {
    this.start = start;
    this.loadsAttributes = hasOpcode('lds_param_load', subtarget);
  }

  weights(site: GcnSite, element: SignatureElement, location?: Location): Term[] {
    const declared = LOCATIONS.find((each) => modeOf(element).endsWith(each)) ?? 'center';
    return elementsOf(argument(site, `${hasPerspective(element) ? 'perspective' : 'linear'}.${location ?? declared}`));
  }

  /** The weights some way from the pixel's centre. Only those without perspective, or over w, vary linearly. */
  weightsAt(site: GcnSite, element: SignatureElement, [x, y]: readonly Term[]): Term[] {
    const quads = this.inEntryBlock(site);
    const atCentre = elementsOf(argument(quads, hasPerspective(element) ? 'perspective.pull' : 'linear.center'));
    const [i, j, inverseW] = atCentre.map((value) => {
      const [dx, dy] = (['x', 'y'] as const).map((axis) => derivative(quads, value, axis, true).call('amdgcn.wqm'));
      return y.call('fmuladd', dy, x.call('fmuladd', dx, value));
    });
    if (!inverseW) return [i, j];
    const w = inverseW.call('amdgcn.rcp');
    return [i.mul(w), j.mul(w)];
  }

  interpolate(site: GcnSite, component: Component, location?: Location): Term {
    if (isFlat(component.element)) return this.coefficients(site, component, [0])[0];
    if (!this.loadsAttributes) {
      const [i, j] = this.weights(site, component.element, location);
      const partial = site.amdgcn('interp.p1', [], F32, i, ...addressOf(site, component));
      return site.amdgcn('interp.p2', [], F32, partial, j, ...addressOf(site, component));
    }
    const quads = this.inEntryBlock(site);
    const [i, j] = this.weights(quads, component.element, location);
    const attribute = this.load(quads, component);
    const partial = quads.amdgcn('interp.inreg.p10', [], F32, attribute, i, attribute);
    return quads.amdgcn('interp.inreg.p2', [], F32, attribute, j, partial);
  }

  /** For weights that are not known at the start. */
  interpolateWith(site: GcnSite, component: Component, [i, j]: readonly Term[]): Term {
    const [first, alongI, alongJ] = this.coefficients(site, component, [0, 1, 2]);
    return j.call('fmuladd', alongJ, i.call('fmuladd', alongI, first));
  }

  /** For an attribute that is read at its vertices, the hardware is set to keep all three values as they are. */
  coefficients(site: GcnSite, component: Component, wanted: readonly number[]): Term[] {
    if (!this.loadsAttributes)
      return wanted.map((which) =>
        site.amdgcn('interp.mov', [], F32, MOVE_SOURCES[which], ...addressOf(site, component)),
      );
    const quads = this.inEntryBlock(site);
    const attribute = this.load(quads, component);
    return wanted.map((which) => permuteQuad(quads, attribute, fromQuadLane(which)).call('amdgcn.wqm'));
  }

  private inEntryBlock(site: GcnSite): GcnSite {
    return site.inst.block === site.inst.function.entry ? site : this.start(site);
  }

  private load(site: GcnSite, component: Component): Term {
    return site.amdgcn('lds.param.load', [], F32, ...addressOf(site, component));
  }
}

function addressOf(site: GcnSite, { element, row, column }: Component): Term[] {
  return [site.i32(element.startColumn + column), site.i32(element.startRow + row), argument(site, 'primitive.mask')];
}
