// The build as static files on someone else's server.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import type { Page } from '@playwright/test';
import sirv from 'sirv';

const BUILD = fileURLToPath(new URL('../dist/page', import.meta.url));

export const serveBuild = sirv(BUILD);

/** Gives the server's origin, and the paths that it has been asked for. */
export async function listening(
  listener: RequestListener,
  use: (origin: string, asked: string[]) => Promise<void>,
): Promise<void> {
  const asked: string[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url ?? '');
    listener(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

/** A server whose build can be made to look newer. */
export class Deployment {
  private version = 0;

  readonly serve: RequestListener = (request, response) => {
    if (request.url !== '/sw.js') return serveBuild(request, response);
    response.writeHead(200, { 'content-type': 'text/javascript' });
    response.end(`${readFileSync(`${BUILD}/sw.js`, 'utf8')}\n// ${this.version}`);
  };

  /** The page then looks for it, as a browser does now and then. */
  async publish(page: Page): Promise<void> {
    await untilOffline(page);
    this.version++;
    await page.evaluate(async () => {
      await (await navigator.serviceWorker.ready).update();
    });
  }
}

/** Waits until the service worker answers for this tab. */
export async function untilOffline(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === 'activated');
}
