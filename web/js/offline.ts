// The page's side of the service worker, which browsers offer on HTTPS and on localhost only.

/** The worker's downloads must not compete with the first plan's. */
const REGISTER_AFTER_MS = 1000;

const serviceWorker = new Promise<ServiceWorkerRegistration>((resolve) => {
  if (!("serviceWorker" in navigator) || !location.protocol.startsWith("http")) return;
  new PerformanceObserver((_, observer) => {
    observer.disconnect();
    setTimeout(() => {
      // Where storage is blocked, the page still works online.
      const registered = navigator.serviceWorker.register("service-worker.js");
      void Promise.allSettled([registered.then(() => resolve(navigator.serviceWorker.ready))]);
    }, REGISTER_AFTER_MS);
  }).observe({ type: "measure" });
});

/** What the page has used once, such as a pack, stays at hand offline. */
export async function fetchAndKeep(url: string): Promise<Response> {
  const response = await fetch(url);
  if (response.ok) void serviceWorker.then(({ active }) => active?.postMessage(url));
  return response;
}
