// The one file that the server has for the page. The page can read it and hear of a newer one, and can ask for nothing
// else.

import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { basename } from 'node:path';
import type { ServedNews } from '../formats/served.ts';
import type { OpenedFile } from '../protocol/index.ts';

export class ServedFile {
  private file: OpenedFile;
  private news: ServedNews;
  private readonly isWatched: boolean;
  private readonly listeners = new Set<ServerResponse>();

  constructor(file: OpenedFile, isWatched = false) {
    this.file = file;
    this.isWatched = isWatched;
    this.news = { name: basename(file.name), revision: randomUUID() };
  }

  /** Without a file, the last one stays. */
  update(file: OpenedFile | undefined, problem: string | undefined): void {
    this.file = file ?? this.file;
    this.news = { ...this.news, problem, ...(file && { revision: randomUUID() }) };
    for (const listener of this.listeners) this.tell(listener);
  }

  /** Returns false if the path is none of its own. */
  answer(path: string | undefined, response: ServerResponse): boolean {
    if (path === '/opened-file') {
      response.writeHead(200, {
        'content-type': 'application/octet-stream',
        'cache-control': 'no-store',
        'x-file-name': encodeURIComponent(this.news.name),
        ...(this.isWatched && { 'x-revision': this.news.revision }),
      });
      response.end(this.file.bytes);
    } else if (path === '/opened-file/news' && this.isWatched) {
      response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' });
      this.listeners.add(response.on('close', () => this.listeners.delete(response)));
      this.tell(response);
    } else {
      return false;
    }
    return true;
  }

  private tell(listener: ServerResponse): void {
    listener.write(`data: ${JSON.stringify(this.news)}\n\n`);
  }
}
