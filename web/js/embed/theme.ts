// Sites switch themes in many ways, but each ends in the colour of the text, which an embed inherits.

const boxes = new Map<HTMLElement, HTMLElement>();
const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** A canvas reads any syntax of colour. */
function isLight(colour: string): boolean {
  if (!pixel) return false;
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return red * 0.3 + green * 0.59 + blue * 0.11 > 128;
}

function update(): void {
  for (const [host, box] of boxes) {
    const ofHost = isLight(getComputedStyle(host).color) ? "dark" : "light";
    const chosen = host.getAttribute("theme");
    box.style.colorScheme = chosen === "dark" || chosen === "light" ? chosen : ofHost;
  }
}

const changes = new MutationObserver(update);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
addEventListener("transitionend", ({ propertyName }) => {
  if (propertyName === "color") update();
});

export function followTheme(host: HTMLElement, box: HTMLElement): void {
  boxes.set(host, box);
  for (let outer: Element | null = host; outer; outer = outer.parentElement) {
    changes.observe(outer, { attributes: true });
  }
  update();
}

export function unfollowTheme(host: HTMLElement): void {
  boxes.delete(host);
}
