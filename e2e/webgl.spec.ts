// GLSL in the Picture view, beside the browser's own WebGL.

import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import type { Page } from '@playwright/test';
import { expect, test } from './playground.ts';

const SIDE = 256;
const example = (name: string) => readFileSync(new URL(`../src/ui/examples/shaders/${name}`, import.meta.url), 'utf8');

const WEBGL_1 = `precision highp float;
uniform float time;
varying vec2 uv;
void main() {
  vec2 p = mat2(0.8, 0.6, -0.6, 0.8) * (uv - vec2(0.3, 0.7));
  if (gl_FragCoord.y < 20.0) p *= 4.0;
  float rings = 0.0;
  for (int i = 1; i < 4; i++) rings += mod(9.0 * float(i) * length(p) - time, 1.0) / 3.0;
  gl_FragColor = vec4(rings, uv.y, 0.5 + atan(p.y, p.x) / 7.0, 1.0);
}`;

const onShadertoy = (text: string) => `#version 300 es
precision highp float;
uniform vec3 iResolution;
uniform float iTime;
out vec4 shown;
${text}
void main() { mainImage(shown, gl_FragCoord.xy); shown.a = 1.0; }`;

/** Rows from the top, as the canvas shows them. */
function drawWithWebGl(page: Page, fragment: string, time: number) {
  return page.evaluate(
    ([text, seconds, side]) => {
      const isSecond = text.startsWith('#version 300');
      const gl = new OffscreenCanvas(side, side).getContext(isSecond ? 'webgl2' : 'webgl') as WebGLRenderingContext;
      const head = isSecond ? '#version 300 es\nin vec2 p; out vec2 uv;' : 'attribute vec2 p; varying vec2 uv;';
      const vertex = `${head} void main() { uv = p; gl_Position = vec4(2.0 * p - 1.0, 0.0, 1.0); }`;
      const program = gl.createProgram();
      for (const source of [vertex, text]) {
        const shader = gl.createShader(source === text ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)!;
        gl.shaderSource(shader, source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      }
      gl.linkProgram(program);
      if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program)!);
      gl.useProgram(program);
      for (const name of ['time', 'iTime']) gl.uniform1f(gl.getUniformLocation(program, name), seconds);
      gl.uniform2f(gl.getUniformLocation(program, 'resolution'), side, side);
      gl.uniform3f(gl.getUniformLocation(program, 'iResolution'), side, side, 1);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, Float32Array.of(0, 0, 2, 0, 0, 2), gl.STATIC_DRAW);
      gl.enableVertexAttribArray(0);
      gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      const shown = new OffscreenCanvas(side, side).getContext('2d')!;
      shown.drawImage(gl.canvas, 0, 0);
      return [...shown.getImageData(0, 0, side, side).data];
    },
    [fragment, time, SIDE] as const,
  );
}

for (const [dialect, text, slider] of [
  ['WebGL 1', WEBGL_1, 'time'],
  ['WebGL 2', example('cells.frag.glsl'), 'time'],
  ['Shadertoy', example('beads.glsl'), 'iTime'],
]) {
  test(`a shader for ${dialect} draws what WebGL draws, at the time that is set`, async ({ app }) => {
    const theirs = await drawWithWebGl(app.page, dialect === 'Shadertoy' ? onShadertoy(text) : text, 2.25);
    await app.paste(text);
    await expect(app.status).toContainText(dialect);
    await app.page.getByLabel('Picture size').selectOption(`${SIDE} × ${SIDE}`);
    await app.page.getByRole('textbox', { name: slider }).fill('2.25');
    await app.page.keyboard.press('Enter');

    const shareThatDiffers = async () => {
      const download = app.page.waitForEvent('download');
      await app.button('Save as PNG').click();
      const { data } = decode(readFileSync(await (await download).path()));
      const differing = theirs.flatMap((value, at) => (Math.abs(value - data[at]) <= 3 ? [] : [at >> 2]));
      return new Set(differing).size / SIDE ** 2;
    };
    // A pixel on an edge may fall to either side of it.
    await expect.poll(shareThatDiffers, { timeout: 60_000 }).toBeLessThan(0.005);
  });
}
