/** What trial runs find out about a shader's resources, beyond what it declares. */
import { PICTURE_SIZE, WORKGROUP_COUNT } from '../../../../compiler/ir/shader/vulkan.ts';
import type { Resource } from '../../../../compiler/targets/dxil/shader.ts';
import { numberInKey } from '../../../launch/resources.ts';
import { bindingName, type ResourceWatch, type Usage } from '../views.ts';

/** An array gets this many elements at first, and more where a trial asks for them. */
const ARRAY_ELEMENTS = 8;

const MOST_FOUND = 64;

export class Needs implements ResourceWatch {
  /** By binding. */
  readonly resources = new Map<string, Resource>();
  /** The samplers that share a texture's binding. */
  readonly combined = new Map<string, Resource>();
  /** The written textures that are read as well. */
  readonly read = new Set<string>();
  /** The samplers that something compares through. */
  readonly comparing = new Set<string>();
  private readonly declared: readonly Resource[];
  private found = 0;

  constructor(declared: readonly Resource[]) {
    this.declared = declared;
    for (const resource of declared.filter(
      ({ descriptor }) => descriptor !== WORKGROUP_COUNT && descriptor !== PICTURE_SIZE,
    )) {
      for (let index = 0; index < Math.min(resource.count, ARRAY_ELEMENTS); index++) {
        const binding = bindingName(resource, resource.lowerBound + index);
        this.add(binding, resource);
        if (resource.samplerMode === 1) this.comparing.add(binding);
      }
    }
  }

  /** Grows with each thing that is learnt. */
  get size(): number {
    return this.resources.size + this.read.size + this.comparing.size;
  }

  missing(binding: string, usage: Usage): void {
    if (this.resources.has(binding) || this.found++ >= MOST_FOUND) return;
    for (const array of this.declared) {
      const index = numberInKey(binding) - (array.descriptor === undefined ? array.lowerBound : 0);
      const isElement = index >= 0 && index < array.count && bindingName(array, array.lowerBound + index) === binding;
      if (isElement) this.add(binding, array);
    }
    if (/^(heap|samplerHeap)\d/.test(binding)) this.add(binding, heapEntry(usage));
  }

  /** Samplers are declared last. */
  private add(binding: string, resource: Resource): void {
    (resource.shape === 'Sampler' && this.resources.has(binding) ? this.combined : this.resources).set(
      binding,
      resource,
    );
  }

  loaded(binding: string): void {
    this.read.add(binding);
  }

  compared(binding: string): void {
    this.comparing.add(binding);
  }
}

function heapEntry(usage: Usage): Resource {
  const resourceClass =
    usage.shape === 'Sampler' || usage.shape === 'CBuffer' ? usage.shape : usage.isWritable ? 'UAV' : 'SRV';
  const unplaced = { id: 0, symbol: undefined, name: '', space: 0, lowerBound: 0, count: 1 };
  return { ...usage, ...unplaced, resourceClass, hasCounter: false, usesAtomic64: false };
}
