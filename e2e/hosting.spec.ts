import type { RequestListener } from 'node:http';
import { expect, fixture, Playground, test } from './playground.ts';
import { listening, serveBuild, untilOffline } from './static-server.ts';

const SUB_PATH = '/tools/gpu%20things/v1/';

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

test('the tab of the first visit works offline, and so does an address with a query', async ({ page }) => {
  let origin = '';
  const app = new Playground(page);
  await listening(serveBuild, async (address) => {
    await page.goto((origin = address));
    await untilOffline(page);
  });
  await app.choose('Examples', 'Ray marching');
  await expect(app.view('Assembly')).toContainText('VGPRs');
  await page.goto(`${origin}/?utm_source=chat&embed#lesson/ssa`);
  await expect(app.view('Diff')).toContainText('@larger');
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
