// The build as static files on someone else's server.

import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { expect, fixture, Playground, test } from './playground.ts';

const SUB_PATH = '/tools/gpu%20things/v1/';
const serveBuild = sirv(fileURLToPath(new URL('../dist/page', import.meta.url)));

/** Gives the server's origin, and the paths that it has been asked for. */
async function listening(listener: RequestListener, use: (origin: string, asked: string[]) => Promise<void>) {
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

const underSubPath: RequestListener = (request, response) => {
  request.url = request.url?.slice(SUB_PATH.length - 1);
  serveBuild(request, response);
};

test.use({ serviceWorkers: 'allow' });

test('the build works under a sub-path, offline too, and asks for nothing outside it', async ({ page, context }) => {
  await listening(underSubPath, async (origin, asked) => {
    const requested: string[] = [];
    context.on('request', (request) => requested.push(request.url()));
    await page.goto(origin + SUB_PATH);
    const app = new Playground(page);
    await app.paste(fixture('scale.ll'));
    await expect(await app.show('Assembly')).toContainText('s_endpgm');
    const link = await app.share();
    expect(link).toContain(`${origin}${SUB_PATH}#v1/`);
    await page.evaluate(() => navigator.serviceWorker.ready);

    expect(asked.filter((path) => !path.startsWith(SUB_PATH))).toEqual([]);
    expect(requested.filter((url) => /^(http|ws)/.test(url) && !url.startsWith(origin))).toEqual([]);
    await context.setOffline(true);
    await page.reload();
    await expect(app.view('Assembly')).toContainText('s_endpgm');
  });
});

test('the build carries a policy that keeps the page from any other origin', async ({ page }) => {
  const answer: RequestListener = (_, response) => void response.end();
  await listening(serveBuild, (origin) =>
    listening(answer, async (elsewhere, asked) => {
      await page.goto(origin);
      const refused = await page.evaluate(async (url) => {
        const directives = new Set<string>();
        const allRefused = new Promise((resolve) =>
          addEventListener('securitypolicyviolation', ({ effectiveDirective }) => {
            if (directives.add(effectiveDirective).size === 4) resolve(null);
          }),
        );
        void fetch(url).catch(() => null);
        for (const tag of ['img', 'script', 'iframe'] as const) {
          document.body.append(Object.assign(document.createElement(tag), { src: url }));
        }
        await allRefused;
        return [...directives].sort();
      }, elsewhere);
      expect(refused).toEqual(['connect-src', 'frame-src', 'img-src', 'script-src-elem']);
      expect(asked).toEqual([]);
    }),
  );
});
