// What a viewport has drawn, read from its canvas. The background has no alpha, so a model's outline is exact.

/** Opens a page whose canvases can be read at any time, and count their frames in `window.clears`. */
export async function visit(site, address, expectedErrors) {
  const page = await site.newPage(expectedErrors);
  await page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (type, options) {
      return getContext.call(this, type, { ...options, preserveDrawingBuffer: true });
    };
    const { clear } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.clear = function (mask) {
      window.clears = (window.clears ?? 0) + 1;
      clear.call(this, mask);
    };
  });
  await page.goto(site.url + address);
  return page;
}

export function nextFrames(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}

/** For each pane, its `width` and `pixels`: [red, green, blue], or null where nothing is drawn. */
export async function panes(page, count) {
  await nextFrames(page);
  const { width, height, text } = await page.locator(".viewport canvas").evaluate((canvas) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    return {
      width,
      height,
      text: new TextDecoder("utf-16le").decode(new Uint16Array(copy.getImageData(0, 0, width, height).data)),
    };
  });
  const bytes = Buffer.from(text, "latin1");
  const paneWidth = Math.floor(width / count);
  return Array.from({ length: count }, (_, pane) => ({
    width: paneWidth,
    pixels: Array.from({ length: paneWidth * height }, (_, i) => {
      const at = 4 * (Math.floor(i / paneWidth) * width + pane * paneWidth + (i % paneWidth));
      return bytes[at + 3] === 255 ? [bytes[at], bytes[at + 1], bytes[at + 2]] : null;
    }),
  }));
}

export function count({ pixels }, passes = () => true) {
  return pixels.filter((pixel, i) => pixel && passes(pixel, i)).length;
}

/** The share of the model's pixels that pass. */
export function share(pane, passes) {
  return count(pane, passes) / count(pane);
}

/** The share of the pixels that either covers which both do. */
export function overlap(a, b) {
  const both = count(a, (_, i) => b.pixels[i]);
  return both / (count(a) + count(b) - both);
}

export const isRed = ([red, green, blue]) => red > green + 60 && red > blue + 60;
export const isBlue = ([red, , blue]) => blue > red + 60;
export const isColourful = (pixel) => Math.max(...pixel) - Math.min(...pixel) > 40;
export const differsFrom = (pane) => (pixel, i) => !pane.pixels[i] || Math.abs(pixel[1] - pane.pixels[i][1]) > 5;

/** The sizes of the connected areas of pixels that pass. */
export function areas({ width, pixels }, passes) {
  const left = new Set([...pixels.keys()].filter((i) => pixels[i] && passes(pixels[i], i)));
  const sizes = [];
  for (const seed of left) {
    left.delete(seed);
    const area = [seed];
    for (const i of area) area.push(...[i - 1, i + 1, i - width, i + width].filter((next) => left.delete(next)));
    sizes.push(area.length);
  }
  return sizes;
}
