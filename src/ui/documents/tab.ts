/**
 * Which document a tab has on show. Each entry of its history names one, which is what Back, Forward and reload follow.
 */
import * as v from 'valibot';
import type { Content, Entry } from '../../formats/document.ts';
import { isLink } from '../../formats/link.ts';
import type { Workspace } from '../../formats/workspace.ts';
import type { Browser } from './browser.ts';
import type { Database } from './database.ts';
import { Library, type Records, type LibraryEvent } from './library.ts';
import type { Beginning, OpenDocument } from './open-document.ts';
import { announce } from './presence.ts';

interface Place {
  readonly id: string;
  readonly writer: string;
  /** For a lesson or a dump, where leaving it leads. */
  readonly from: Place | null;
}

const placeSchema: v.GenericSchema<Place> = v.object({
  id: v.string(),
  writer: v.string(),
  from: v.nullable(v.lazy(() => placeSchema)),
});

export interface Route {
  /** `push` adds an entry to the history, and `replace` takes over the current one. */
  readonly history: 'push' | 'replace';
  /** With its `#`. */
  readonly fragment?: string;
}

export const PUSH: Route = { history: 'push' };
export const REPLACE: Route = { history: 'replace' };

export type TabEvent = LibraryEvent | { readonly kind: 'shown'; readonly document: OpenDocument };

export interface TabOptions {
  /** A page in someone else's frame shows no document that it did not open itself, and stores only what is edited. */
  readonly isEmbedded: boolean;
  /** What is shown when there is nothing of the user's. */
  readonly welcome: Content;
  readonly report: (event: TabEvent) => void;
}

export class Tab {
  readonly library: Library;
  current: OpenDocument | null = null;
  private readonly browser: Browser;
  private readonly options: TabOptions;
  /** As it was last written to the history. */
  private place: Place | null = null;
  private from: Place | null = null;
  private withdraw: () => void = () => {};
  /** Grows whenever the user turns to something, so that a slow opening never lands on top of a later one. */
  private turns = 0;

  constructor(database: Database, browser: Browser, options: TabOptions) {
    this.browser = browser;
    this.options = options;
    this.library = new Library(database, browser, (event) => {
      if (event.kind === 'forked' && event.document === this.current) this.announce(event.document);
      options.report(event);
    });
  }

  /** Starts an opening that takes a while. What it returns tells whether that is still the latest. */
  turn(): () => boolean {
    const mine = ++this.turns;
    return () => mine === this.turns;
  }

  /** Whether the history's current entry names a document. */
  get hasPlace(): boolean {
    return v.is(placeSchema, this.browser.history.state);
  }

  open(content: Content, route: Route = PUSH, beginning: Beginning = {}): void {
    this.show(this.library.create(content, beginning), route);
  }

  /**
   * Returns false if there is no such document. This and the next throw a `FormatError` for one that cannot be read.
   */
  openStored(id: string, route: Route = PUSH): Promise<boolean> {
    return this.load({ id }, route);
  }

  /** Shows the document that the history's current entry names. Returns false if it names none that is still there. */
  async followHistory(): Promise<boolean> {
    const place: unknown = this.browser.history.state;
    return v.is(placeSchema, place) && this.load(place, { ...REPLACE, fragment: this.browser.location.hash });
  }

  /** Shows the source that the user worked on last, or else the welcome. */
  async openLatest(route: Route, except?: string): Promise<void> {
    const isLatest = this.turn();
    const entries = this.options.isEmbedded ? [] : await this.library.list();
    const sources = entries.filter((entry) => isPlain(entry) && entry.id !== except);
    for (const { id } of sources.sort((a, b) => b.shownAt - a.shownAt)) {
      const document = await this.library.load(id).catch(() => null);
      if (document) return isLatest() ? this.show(document, route) : undefined;
    }
    if (isLatest()) this.open(this.options.welcome, route);
  }

  /** Shows what the user last made of a lesson's page, or else the page as it was written. */
  async openLesson(page: Workspace, route: Route): Promise<void> {
    const isLatest = this.turn();
    const entries = this.options.isEmbedded ? this.library.editedHere() : await this.library.list();
    const isThisPage = ({ lesson, dump }: Entry): boolean =>
      !dump && lesson?.id === page.lesson?.id && lesson?.page === page.lesson?.page;
    const worked = entries.find(isThisPage);
    const document = worked && (await this.library.load(worked.id).catch(() => null));
    if (isLatest()) this.show(document ?? this.library.create({ workspace: page, dump: null }), route);
  }

  /** Goes from a lesson or a dump to what was on show before it. */
  async leave(): Promise<void> {
    const isBack = this.from && (await this.load(this.from, PUSH).catch(() => false));
    if (!isBack) await this.openLatest(PUSH);
  }

  /** Makes the history's current entry, which led nowhere, name the document on show. */
  stay(): void {
    if (this.current) this.show(this.current, REPLACE, this.from);
  }

  update(document: OpenDocument, workspace: Workspace): void {
    if (document.workspace === workspace) return;
    const wasEdited = document.isEdited;
    document.update(workspace);
    if (document.isEdited && !wasEdited) this.noteFirstEdit(document);
    this.save(document);
  }

  /** If the document is on show, the latest of the others takes its place first. */
  async delete(id: string): Promise<Records | undefined> {
    if (this.current) await this.library.saver.save(this.current);
    if (this.current?.entry.id === id) await this.openLatest(REPLACE, id);
    return this.library.delete(id);
  }

  /** Another tab says that it deleted this document. Saving the view finds out whether that is so. */
  noteDeletion(id: string): void {
    if (this.current?.entry.id !== id) return;
    this.current.markShown();
    this.save(this.current);
  }

  /** Puts the document on show into My work as it is. */
  keep(): void {
    if (!this.current) return;
    this.current.markEdited();
    this.noteFirstEdit(this.current);
    this.save(this.current);
  }

  private async load(place: Partial<Place> & Pick<Place, 'id'>, route: Route): Promise<boolean> {
    const isLatest = this.turn();
    const document = await this.library.load(place.id, place.writer);
    if (!isLatest()) return true;
    if (document) this.show(document, route, place.from);
    return document !== null;
  }

  private show(document: OpenDocument, route: Route, from = this.originOf(document)): void {
    this.turn();
    const previous = this.current;
    const isSame = document === previous;
    this.current = document;
    this.from = from;
    this.writeHistory(document, isSame ? { ...route, history: 'replace' } : route);
    if (isSame) return;
    this.announce(document);
    this.library.use(document);
    document.markShown();
    this.save(document);
    this.options.report({ kind: 'shown', document });
  }

  private originOf({ entry }: OpenDocument): Place | null {
    const { current } = this;
    if (!current || isPlain(entry)) return null;
    const isAlike = !isPlain(current.entry) && !current.dump === !entry.dump;
    return isAlike ? this.from : this.placeOf(current);
  }

  /** Until the database takes work that an earlier visit left, only its writer tells it from other versions. */
  private placeOf({ entry, writer, leftover }: OpenDocument): Place {
    return { id: entry.id, writer: leftover ? entry.revision.writer : writer, from: this.from };
  }

  private writeHistory(document: OpenDocument, { history, fragment = '' }: Route): void {
    const { pathname, search } = this.browser.location;
    const write = history === 'push' ? 'pushState' : 'replaceState';
    this.place = this.placeOf(document);
    this.browser.history[write](this.place, '', pathname + search + fragment);
  }

  /** A link leaves the address, which would otherwise look like a link to the edited document. */
  private noteFirstEdit(document: OpenDocument): void {
    const state: unknown = this.browser.history.state;
    // The history may have moved on to a document that is still being read.
    if (document !== this.current || !v.is(placeSchema, state) || state.writer !== this.place?.writer) return;
    const { hash } = this.browser.location;
    const keepsAddress = this.options.isEmbedded || (document.workspace.lesson !== null && !isLink(hash));
    this.writeHistory(document, { ...REPLACE, fragment: keepsAddress ? hash : '' });
  }

  private announce({ entry, writer }: OpenDocument): void {
    this.withdraw();
    this.withdraw = announce(this.browser, { id: entry.id, writer });
  }

  private save(document: OpenDocument): void {
    if (document.entry.isListed || !this.options.isEmbedded) this.library.saver.saveSoon(document);
  }
}

function isPlain({ dump, lesson }: Entry): boolean {
  return !dump && !lesson;
}
