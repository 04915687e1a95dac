// Keeps the site at hand offline. Every asset's name changes with its content, and the page that is served
// offline is built into this script, so no mix of two releases can arise.

declare const self: ServiceWorkerGlobalScope;
/** What scripts/site/assemble.ts supplies. `needed` is all but the packs. */
declare const SITE: { page: string; needed: string[]; all: string[] };

const { scope } = self.registration;
const cache = caches.open(`planscope ${scope}`);
const absolute = (url: string): string => new URL(url, scope).href;

async function keep(urls: string[]): Promise<void> {
  const kept = new Set((await (await cache).keys()).map((request) => request.url));
  await (await cache).addAll(urls.filter((url) => !kept.has(absolute(url))));
}

async function forgetEarlierReleases(): Promise<void> {
  const current = new Set(SITE.all.map(absolute));
  const stale = (await (await cache).keys()).filter((request) => !current.has(request.url));
  await Promise.all(stale.map(async (request) => (await cache).delete(request)));
}

self.oninstall = (event): void => event.waitUntil(keep(SITE.needed));

// An update becomes active only once no tab runs the release before it.
self.onactivate = (event): void => event.waitUntil(forgetEarlierReleases().then(() => self.clients.claim()));

self.onmessage = (event): void => event.waitUntil(keep([String(event.data)]));

self.onfetch = (event): void => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (url === scope || url === absolute("index.html")) {
    const page = (): Response => new Response(SITE.page, { headers: { "content-type": "text/html" } });
    event.respondWith(fetch(request).catch(page));
  } else if (request.mode !== "navigate") {
    event.respondWith(
      cache.then(async (kept) => (await kept.match(request, { ignoreVary: true })) ?? fetch(request)),
    );
  }
};

export {};
