import { readFileSync } from 'node:fs';
import { decode, encode } from 'fast-png';
import { expect, test, type Playground } from './playground.ts';

const SHADER = `cbuffer Look { float level; };
float4 main(float4 p : SV_Position) : SV_Target {
  if (p.x < 16) discard;
  float green = 0.25;
  [branch] if (p.y < 130)
    green = sqrt(p.y / 514);
  return float4(level, green, 0.75, 1);
}
`;

async function openShader(app: Playground, source: string): Promise<void> {
  await app.paste(source);
  await app.page.getByLabel('Picture size').selectOption('256 × 256');
}

async function pointAt(app: Playground, x: number, y: number): Promise<void> {
  const box = (await app.page.locator('.picture-surface canvas').boundingBox())!;
  await app.page.mouse.move(box.x + ((x + 0.5) * box.width) / 256, box.y + ((y + 0.5) * box.height) / 256);
}

function reading(app: Playground) {
  return app.page.getByRole('status', { name: 'Pixel' });
}

/** Types over the four characters of the shader's blue. */
async function replaceBlue(app: Playground, text: string): Promise<void> {
  await app.focusEditor();
  await app.putCaret(7, 31);
  for (let selected = 0; selected < 4; selected++) await app.page.keyboard.press('Shift+ArrowRight');
  await app.page.keyboard.insertText(text);
}

test('an edit changes the picture, and a clicked pixel is stepped on its lane', async ({ app }) => {
  await expect(app.page.getByRole('tab', { name: 'Picture' })).toHaveCount(0);
  await openShader(app, SHADER);
  await pointAt(app, 131, 128);
  await expect(reading(app)).toContainText(/\(131, 128\) .*, 0\.5, 0\.75, 1/);
  await app.button('Pin this result, to compare later ones with').click();

  await replaceBlue(app, 'oops');
  await expect(app.page.getByText('stale').first()).toBeVisible();
  await pointAt(app, 131, 128);
  await expect(reading(app)).toContainText('0.5, 0.75, 1');
  await replaceBlue(app, '0.125');
  await expect(reading(app)).toContainText('0.5, 0.125, 1');
  const legend = app.page.getByRole('list', { name: 'Legend' });
  await expect(legend).toContainText('discarded: 4,096 pixels');

  await app.page.getByLabel('Picture overlay').selectOption('pinned');
  await expect(legend).toContainText('61,440 pixels differ from the pinned result, by up to 0.63');

  await app.page.mouse.down();
  await app.page.mouse.up();
  const run = app.view('Run');
  await expect(run).toContainText('pixel (131, 128)');
  await run.getByRole('slider').fill((await run.getByRole('slider').getAttribute('max'))!);
  await expect(run.locator('th[data-followed]')).toHaveText('5');
  await expect(run.locator('td[data-followed]', { hasText: /^0\.25$/ }).first()).toBeVisible();
});

test('a constant travels in a link, and outlives the renaming of its field', async ({ app, freshVisit }) => {
  await openShader(app, SHADER);
  await app.page.getByRole('slider', { name: 'level' }).fill('0.2');
  const visitor = await freshVisit(await app.share());
  await expect(visitor.page.getByRole('textbox', { name: 'level' })).toHaveValue('0.2');
  await visitor.page.close();

  await app.paste(SHADER.replaceAll('level', 'red'));
  await expect(app.view('Picture')).toContainText(
    'The launch sets level, but the shader uses no constant of that name',
  );
  await app.choose('Give it to…', 'red');
  await pointAt(app, 131, 128);
  await expect(reading(app)).toContainText('0.2, 0.5, 0.75, 1');
});

test('an image goes into a texture, and the picture is saved as a PNG', async ({ app }) => {
  await openShader(app, 'Texture2D Photo;\nfloat4 main() : SV_Target { return Photo[int2(1, 0)].bgra; }\n');
  const image = encode({ width: 2, height: 1, channels: 4, data: Uint8Array.of(0, 0, 0, 255, 10, 120, 230, 255) });
  const chooser = app.page.waitForEvent('filechooser');
  await app.button('Choose an image for Photo').click();
  await (await chooser).setFiles({ name: 'two.png', mimeType: 'image/png', buffer: Buffer.from(image) });
  await pointAt(app, 40, 40);
  await expect(reading(app)).toContainText('0.901961, 0.470588, 0.0392157, 1');

  const download = app.page.waitForEvent('download');
  await app.button('Save as PNG').click();
  const saved = decode(readFileSync(await (await download).path()));
  expect([saved.width, saved.height, ...saved.data.subarray(0, 3)]).toEqual([256, 256, 230, 120, 10]);
});

test('dropped images keep their colours under a clear alpha, and one that cannot be read opens nothing', async ({
  app,
}) => {
  await openShader(
    app,
    'Texture2D A, B;\nfloat4 main() : SV_Target { return 255 * (A[int2(0, 0)] + B[int2(0, 0)]); }\n',
  );
  const drop = async (files: readonly { name: string; bytes: number[] }[]) => {
    const dataTransfer = await app.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
      return transfer;
    }, files);
    await app.source.dispatchEvent('drop', { dataTransfer });
  };
  const texel = (name: string, ...rgba: number[]) => ({
    name,
    bytes: [...encode({ width: 1, height: 1, channels: 4, data: Uint8Array.from(rgba) })],
  });
  await drop([texel('a.png', 200, 100, 50, 0), texel('b.png', 1, 2, 3, 4)]);
  await expect(app.page.getByText('A now holds a.png, B now holds b.png.')).toBeVisible();
  await pointAt(app, 128, 128);
  await expect(reading(app)).toContainText('201, 102, 53, 4');

  await drop([{ name: 'bricks.dds', bytes: [68, 68, 83, 32, 124, 0, 0, 0] }]);
  await expect(app.page.getByText('Could not read bricks.dds as an image.')).toBeVisible();
  await expect(app.source).toContainText('Texture2D');
});

test('a click on a texel that no thread wrote says why nothing opens', async ({ app }) => {
  await app.paste('RWTexture2D<float4> Out;\n[numthreads(1, 1, 1)] void main() { Out[int2(0, 0)] = 1; }\n');
  await app.page.getByLabel('Picture size').selectOption('32 × 32');
  await app.page.locator('.picture-surface[aria-busy=false]').click();
  await expect(app.page.getByText(/^No thread (wrote|has written) this texel/)).toBeVisible();
});

test('on a phone, the Picture tab fits beside the others', async ({ app }) => {
  await app.paste(SHADER);
  await app.page.setViewportSize({ width: 360, height: 780 });
  await expect(app.page.getByRole('tab', { name: 'Passes' })).toBeVisible();
  await expect(app.page.getByRole('tab', { name: 'Picture' })).toBeInViewport({ ratio: 1 });
});
