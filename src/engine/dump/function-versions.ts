// Turns the versions of one function into whole texts and listings, on demand.

import { scanFunction } from '../diff/scan.ts';
import { listText, type TextListing } from '../diff/text-listing.ts';
import { headerOf } from './contents.ts';
import { placeFragment } from './fragments.ts';
import type { Version } from './history.ts';

/** `text` is a version that could not be made into a function. */
export interface Resolved {
  readonly kind: 'ir' | 'machine' | 'text' | 'removed';
  readonly text: string;
  /** Set when part of the text is older than the step, because the pass printed only some blocks. */
  readonly isPartlyStale?: boolean;
  readonly isCut?: boolean;
}

/**
 * Ids pass from each version to the next, so listing one version lists all before it. After this much text the chain
 * starts afresh, which bounds that work and still gives the same ids whatever order steps are visited in.
 */
const CHAIN_CHARACTERS = 1024 * 1024;

export class FunctionVersions {
  private readonly versions: readonly Version[];
  private readonly isValid: (functionText: string, step: number) => boolean;
  private readonly resolved = new Map<number, Resolved>();
  /** For each version, the first one of its chain. */
  private readonly chainStarts: number[] = [];
  /** For each version, more than any id of an earlier chain, so that a selection is never taken for another line. */
  private readonly firstIds: number[] = [];
  private chain: { readonly start: number; readonly listings: (TextListing | undefined)[] } = {
    start: -1,
    listings: [],
  };

  constructor(versions: readonly Version[], isValid: (functionText: string, step: number) => boolean) {
    this.versions = versions;
    this.isValid = isValid;
    let [start, size, total, firstId] = [0, 0, 0, 0];
    versions.forEach(({ text }, index) => {
      size += text.length;
      if (size > CHAIN_CHARACTERS) [start, size, firstId] = [index, text.length, total];
      total += text.length;
      this.firstIds.push(firstId);
      this.chainStarts.push(start);
    });
  }

  resolve(index: number): Resolved {
    const dependsOnEarlier = (at: number): boolean =>
      at > 0 && !this.resolved.has(at) && ['blocks', 'patch'].includes(this.versions[at].form);
    let first = index;
    while (dependsOnEarlier(first)) first--;
    for (let at = first; at < index; at++) this.resolveOne(at);
    return this.resolveOne(index);
  }

  /** The nearest version at or before `index` that did not stay text, or -1. */
  lastWhole(index: number): number {
    let at = index;
    while (at >= 0 && this.resolve(at).kind === 'text') at--;
    return at;
  }

  /** A version's listing. With `earlier`, its ids agree with that version's even across chains. */
  listing(index: number, earlier?: { index: number; listing: TextListing }): TextListing {
    if (earlier && this.chainStarts[earlier.index] !== this.chainStarts[index])
      return this.list(index, earlier.listing);
    const start = this.chainStarts[index];
    if (this.chain.start !== start) this.chain = { start, listings: [] };
    const { listings } = this.chain;
    while (listings.length <= index - start) {
      const at = start + listings.length;
      const isWhole = ['ir', 'machine'].includes(this.resolve(at).kind);
      listings.push(isWhole ? this.list(at, listings.findLast(Boolean)) : undefined);
    }
    return listings[index - start] ?? this.list(index, undefined);
  }

  private nextWhole(index: number): Version | undefined {
    let at = index + 1;
    while (this.versions.at(at)?.form === 'blocks') at++;
    return this.versions.at(at)?.form === 'ir' ? this.versions[at] : undefined;
  }

  private list(index: number, earlier: TextListing | undefined): TextListing {
    const { kind, text } = this.resolve(index);
    const language = kind === 'machine' ? 'mir' : 'llvm';
    const listing = listText(scanFunction(text, language), earlier, earlier?.lastId ?? this.firstIds[index]);
    return kind === 'text' ? { ...listing, blocks: [] } : listing;
  }

  private resolveOne(index: number): Resolved {
    const resolved = this.resolved.get(index) ?? this.rebuild(index);
    this.resolved.set(index, resolved);
    return resolved;
  }

  private rebuild(index: number): Resolved {
    const { form, text, step } = this.versions[index];
    if (form === 'cut') return { kind: 'text', text, isCut: true };
    if (form !== 'blocks' && form !== 'patch') return { kind: form, text };

    const earlier = this.lastWhole(index - 1);
    const context = earlier < 0 ? undefined : this.resolve(earlier);
    if (context?.kind !== 'ir') return { kind: 'text', text };
    if (form === 'patch')
      return text === '' ? { kind: 'removed', text } : { kind: 'ir', text: `${headerOf(context.text)}\n${text}\n}` };
    const placed = placeFragment(context.text, text, this.nextWhole(index)?.text);
    if (!placed || !this.isValid(placed.text, step)) return { kind: 'text', text };
    return { kind: 'ir', text: placed.text, isPartlyStale: !placed.isComplete };
  }
}
